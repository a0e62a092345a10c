"""Convert corpora between formats, and add heads from a parser."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from ..data.files import atomic_output
from ..data.formats import format_by_name
from ..data.trees import TREES
from ..data.writing import OUTPUT_FORMATS, format_records
from ..records_sgsrl import InputError, Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="a corpus file or folder, ewt:train|dev|test, or - for JSONL on standard input",
    )
    parser.add_argument(
        "--output",
        required=True,
        metavar="FILE",
        help="a .jsonl, .props, .conllu, .conll05 or .gold_conll file, each with .gz if wanted, "
        "or - for standard output",
    )
    parser.add_argument(
        "--format", choices=OUTPUT_FORMATS, help="the output's format (default: by its extension)"
    )
    parser.add_argument(
        "--data_dir",
        type=Path,
        metavar="DIR",
        help="the folder of EWT's files; missing ones are downloaded into it "
        "(default: in the Hugging Face cache)",
    )
    parser.add_argument(
        "--trees",
        choices=TREES,
        default="ud",
        help="for EWT and CoNLL-U: keep UD's heads (the default), or make copulas and "
        "prepositions heads, as in the thesis",
    )
    parser.add_argument(
        "--heads_from",
        metavar="FILE.conllu|MODEL",
        help="take the heads from a CoNLL-U file with the same words, or from a saved sgsrl model",
    )


def run(args: argparse.Namespace) -> None:
    from ..data.heads import heads_from_file, heads_from_model
    from ..data.sources import read_located

    kind = args.format or _output_format(args.output)
    sentences = predicates = 0

    def read() -> Iterator[tuple[str, Record]]:
        nonlocal sentences, predicates
        for source in args.sources:
            for location, record in read_located(source, data_dir=args.data_dir, trees=args.trees):
                sentences += 1
                predicates += len(record.get("frames") or [])
                yield location, record

    located = read()
    if args.heads_from is not None:
        if kind not in ("jsonl", "conllu"):
            raise InputError(f"the {kind} format holds no heads; use --heads_from with .jsonl")
        if format_by_name(args.heads_from) or Path(args.heads_from).is_file():
            located = heads_from_file(located, args.heads_from, args.trees)
        else:
            located = heads_from_model(located, args.heads_from)

    with nullcontext(sys.stdout) if args.output == "-" else atomic_output(args.output) as file:
        file.writelines(format_records(located, kind))
    if args.output != "-":
        counts = f"{sentences:,} sentence(s) with {predicates:,} predicate(s)"
        print(f"Wrote {counts} to {args.output}", file=sys.stderr)


def _output_format(output: str) -> str:
    kind = "jsonl" if output == "-" else format_by_name(output)
    if kind is None or kind not in OUTPUT_FORMATS:
        raise InputError(
            f"{output}: the name does not say which format to write; end it in .jsonl, .props, "
            ".conllu, .conll05 or .gold_conll, or give --format"
        )
    return kind
