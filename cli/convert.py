"""Convert corpora between formats, and add heads from a parser."""

import argparse
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from ..core.errors import InputError
from ..core.schema import Located
from ..core.storage.safe_writing import lock_output
from ..data.added_heads import heads_from_file, heads_from_parser
from ..data.allennlp import is_verbal
from ..data.detection import has_corpus_name, has_json_name
from ..data.formats import FORMATS, OUTPUT_FORMATS
from ..data.label_errors import checked_labels
from ..data.output import Output
from ..data.sources import check_corpus_output, input_files, read_located
from ..inference.batch.outputs import choose_output
from ..inference.finding import READY_MODELS
from .shared_flags import add_data_dir, add_trees

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="a corpus file or folder, ewt:train|dev|test, or - for JSONL on standard input",
    )
    parser.add_argument(
        "--output",
        default="-",
        metavar="FILE",
        help="a file such as .jsonl or .csv, with .gz if wanted (default: - for standard output)",
    )
    parser.add_argument(
        "--format", choices=OUTPUT_FORMATS, help="the output's format (default: by its extension)"
    )
    add_data_dir(parser)
    add_trees(parser, default=None)
    parser.add_argument(
        "--heads_from",
        metavar="FILE.conllu|MODEL",
        help="take the heads from a CoNLL-U file with the same words, or from a saved sgsrl model",
    )


def run(args: argparse.Namespace) -> None:
    check_corpus_output(args.output, args.sources, data_dir=args.data_dir)
    output = choose_output(args.output, args.format, args.sources)
    counts: Counter[str] = Counter()

    def read() -> Iterator[Located]:
        for source in args.sources:
            for located in read_located(source, data_dir=args.data_dir, trees=args.trees or "ud"):
                frames = located[1].get("frames") or []
                counts.update(sentences=1, frames=len(frames), verbs=sum(map(is_verbal, frames)))
                yield located

    located = checked_labels(read(), as_conll2009=True)
    if args.heads_from is None:
        _check_trees_convertible(args.sources, args.trees)
    else:
        located = _with_heads(located, args, output)
    with lock_output(args.output) if output.is_file else nullcontext():
        output.write(located)
    written = counts["verbs" if FORMATS[output.format].holds_only_verbs else "frames"]
    if left_out := counts["frames"] - written:
        logger.warning(f"Left out {left_out} noun(s) and adjective(s): {output.format} holds verbs")
    if output.path:
        logger.info(
            f"Wrote {counts['sentences']:,} sentence(s) with {written:,} predicate(s) "
            f"to {args.output}"
        )


def _with_heads(
    located: Iterator[Located], args: argparse.Namespace, output: Output
) -> Iterator[Located]:
    name = args.heads_from
    if not FORMATS[output.format].holds_heads:
        raise InputError(f"the {output.format} format holds no heads; use --heads_from with .jsonl")
    if name not in READY_MODELS and (has_corpus_name(name) or Path(name).is_file()):
        check_corpus_output(args.output, [name])
        _check_trees_convertible([name], args.trees)
        return heads_from_file(located, name, args.trees or "ud")
    from ..inference.batch.job import choose_trees, open_model  # These bring in numpy.

    _, labeller = open_model(name, output, heads="predicted")
    choose_trees(labeller, args.trees)
    return heads_from_parser(located, labeller.label)


def _check_trees_convertible(sources: list[str], trees: str | None) -> None:
    """Refuse `--trees thesis` for records, which lack the tags that the conversion needs."""
    if trees != "thesis":
        return
    for file in (file for source in sources for file in input_files(source)):
        if file == "-" or has_json_name(file):
            raise InputError(
                f"{file}: --trees thesis cannot turn the heads of records, which keep no "
                "tags; convert from the CoNLL-U file"
            )
