"""Label text or a corpus with a saved model."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ..data.files import STANDARD_INPUT, plain_name
from ..inference.formats import FORMATS
from ..records_sgsrl import AGREEMENT_TESTS, InputError

_FORMAT_BY_SUFFIX = {".html": "html", ".htm": "html", ".props": "props"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model's folder, its export, or a Hub name"
    )
    parser.add_argument(
        "files",
        nargs="*",
        default=[],
        metavar="FILE",
        help="UTF-8 text, a corpus file or folder, or ewt:dev (default: standard input)",
    )
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")

    reading = parser.add_argument_group("input")
    reading.add_argument(
        "--lines", action="store_true", help="take each line of text as a document of its own"
    )
    reading.add_argument(
        "--input_format",
        choices=("text", "corpus"),
        help="default: by the file's name, or else by its first lines",
    )
    reading.add_argument(
        "--data_dir",
        type=Path,
        metavar="DIR",
        help="the folder of EWT's files; missing ones are downloaded into it",
    )
    for name in ("heads", "predicates"):
        reading.add_argument(
            f"--{name}",
            choices=("given", "predicted"),
            help="default: as the input gives them, and predicted where it does not",
        )
    reading.add_argument(
        "--block_words",
        type=int,
        metavar="N",
        help="how many words are read, labelled and written at a time (default: 8192)",
    )

    writing = parser.add_argument_group("output")
    writing.add_argument(
        "--format",
        choices=FORMATS,
        help="default: text on a terminal, html or props for an output so named, else jsonl",
    )
    writing.add_argument(
        "--output",
        metavar="FILE",
        help="write here, whole or not at all; run an interrupted command again to resume it",
    )
    writing.add_argument(
        "--no-auxiliaries",
        dest="auxiliaries",
        action="store_false",
        help="leave out found frames such as be.03 and have.01",
    )

    decoding = parser.add_argument_group("decoding")
    decoding.add_argument(
        "--repeat_core_roles", action="store_true", help="let a frame hold a core role twice"
    )
    decoding.add_argument(
        "--dependent_roles", action="store_true", help="allow R-X and C-X only with an X"
    )
    decoding.add_argument(
        "--parse_penalty",
        type=float,
        default=0.0,
        metavar="X",
        help="the cost of a span that disagrees with the parse; inf forbids it (default: 0)",
    )
    decoding.add_argument(
        "--parse_test",
        choices=AGREEMENT_TESTS,
        default="heads",
        help="when a span agrees with the parse (default: heads)",
    )
    decoding.add_argument(
        "--raw_tags", action="store_true", help="add each frame's best tags under no constraint"
    )


def run(args: argparse.Namespace) -> None:
    from ..inference.reading import check_exists, is_typed, read_sentences

    sources = args.files or [STANDARD_INPUT]
    for source in sources:
        check_exists(source)
    if args.block_words is not None and args.block_words < 1:
        raise InputError(f"--block_words must be 1 or more, got {args.block_words}")
    output = None if args.output in (None, "-") else Path(args.output)
    typed = any(map(is_typed, sources))

    from ..decoding_sgsrl import Decoding
    from ..inference.job import Job
    from ..pipeline_sgsrl import LabellingOptions

    decoding = Decoding(
        unique_core_roles=not args.repeat_core_roles,
        dependent_roles=args.dependent_roles,
        parse_penalty=args.parse_penalty,
        parse_test=args.parse_test,
        raw_tags=args.raw_tags,
    )
    job = Job(
        model=args.model,
        options=LabellingOptions(args.heads, args.predicates, args.auxiliaries, decoding),
        format=args.format or _default_format(output),
        output=output,
        device=args.device,
        block_words=1 if typed else args.block_words,
    )
    if typed:
        print("Type text, and end it with Ctrl-D.", file=sys.stderr)
    job.run(
        located
        for source in sources
        for located in read_sentences(
            source, input_format=args.input_format, lines=args.lines, data_dir=args.data_dir
        )
    )


def _default_format(output: Path | None) -> str:
    if output is None:
        return "text" if sys.stdout.isatty() else "jsonl"
    return _FORMAT_BY_SUFFIX.get(Path(plain_name(output)).suffix, "jsonl")
