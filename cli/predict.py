"""Label text or a corpus."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..core.errors import InputError
from ..core.options import AGREEMENT_TESTS
from ..core.schema import Located
from ..core.storage.model_files import CONFIG, PROCESSOR_FILES
from ..core.storage.safe_writing import check_output
from ..data.documents import UnreadableDocument
from ..data.sources import input_files
from ..data.text_files import STANDARD_INPUT
from ..inference.batch.inputs import INPUT_FORMATS, kind_by_name, list_inputs
from ..inference.batch.outputs import FORMATS, choose_output
from ..inference.batch.reading import Reading, is_typed, read_file
from ..inference.finding import READY_MODELS
from .shared_flags import add_data_dir, add_trees

# The arguments that are the labeller's options. One that is left out is the model's own.
_OPTIONS = (
    *("heads", "predicates", "auxiliaries", "unique_core_roles", "dependent_roles"),
    *("follow_roleset", "min_span_score", "parse_penalty", "parse_test", "raw_tags"),
)


_SIGNS = (CONFIG, PROCESSOR_FILES[0], "*.safetensors", ".run-*")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", nargs="?", metavar="MODEL", help="a model's folder or name (default: english)"
    )
    parser.add_argument(
        "files",
        nargs="*",
        default=[],
        metavar="FILE",
        help="text, a table, a document, a corpus, a folder of them, or ewt:dev "
        "(default: standard input)",
    )
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")

    _add_input_arguments(parser.add_argument_group("input"))
    _add_output_arguments(parser.add_argument_group("output"))
    _add_decoding_arguments(parser.add_argument_group("decoding (default: as the model was saved)"))


def _add_input_arguments(reading: argparse._ArgumentGroup) -> None:
    reading.add_argument(
        "--text_column",
        metavar="NAME",
        help="the column or JSON key that holds a table's text (default: text or sentence)",
    )
    reading.add_argument(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="of text, CSV, JSON and HTML, such as cp1252 (default: utf-8)",
    )
    reading.add_argument(
        "--lines", action="store_true", help="take each line of text as a document of its own"
    )
    reading.add_argument(
        "--input_format",
        choices=INPUT_FORMATS,
        help="default: by the file's name, or else by its first lines",
    )
    add_data_dir(reading)
    add_trees(reading, default=None, fallback="the model's own")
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


def _add_output_arguments(writing: argparse._ArgumentGroup) -> None:
    writing.add_argument(
        "--format",
        choices=FORMATS,
        help="default: by the output's name; without one, text on a terminal and else jsonl",
    )
    writing.add_argument(
        "--output",
        metavar="FILE",
        help="write here, whole or not at all; run an interrupted command again to resume it",
    )
    writing.add_argument(
        "--auxiliaries",
        action=argparse.BooleanOptionalAction,
        help="keep, or leave out, found frames such as be.03 and have.01 (default: keep)",
    )


def _add_decoding_arguments(decoding: argparse._ArgumentGroup) -> None:
    for flag, text in [
        ("--repeat_core_roles", "let a frame hold a core role twice"),
        ("--dependent_roles", "allow R-X and C-X only with an X"),
        ("--follow_roleset", "allow only the sense's core roles, and keep its particle in V"),
    ]:
        decoding.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
    for flag, text in [
        ("--min_span_score", "leave out an argument whose probability is below this"),
        ("--parse_penalty", "the cost of a span that disagrees with the parse; inf forbids it"),
    ]:
        decoding.add_argument(flag, type=float, metavar="X", help=text)
    decoding.add_argument(
        "--parse_test", choices=AGREEMENT_TESTS, help="when a span agrees with the parse"
    )
    decoding.add_argument(
        "--raw_tags", action="store_true", help="add each frame's best tags under no constraint"
    )


def run(args: argparse.Namespace) -> None:
    from ..inference.batch.job import Job  # This brings in numpy, which --help can spare.

    if args.block_words is not None and args.block_words < 1:
        raise InputError(f"--block_words must be 1 or more, got {args.block_words}")
    if args.model is not None and _is_input(args.model):
        args.model, args.files = None, [args.model, *args.files]
    files = [
        file
        for source in args.files or [STANDARD_INPUT]
        for file in list_inputs(source, args.input_format, output=args.output)
    ]
    names = [file.name for file in files]
    opened = [path for name in names for path in input_files(name, data_dir=args.data_dir)]
    check_output(args.output or "-", opened)
    output = choose_output(args.output, args.format, names, on_terminal="text")
    reading = Reading(
        input_format=args.input_format,
        lines=args.lines,
        text_column=args.text_column,
        encoding=args.encoding,
        data_dir=args.data_dir,
    )
    if typed := any(map(is_typed, names)):
        print("Type text, and end it with Ctrl-D.", file=sys.stderr)

    unread: list[str] = []

    def read(trees: str) -> Iterator[Located]:
        for file in files:
            try:
                yield from read_file(file, replace(reading, trees=trees))
            except UnreadableDocument as error:
                if len(files) == 1:
                    raise
                unread.append(str(error))

    args.unique_core_roles = None if args.repeat_core_roles is None else not args.repeat_core_roles
    Job(
        model=args.model,
        options={name: value for name in _OPTIONS if (value := getattr(args, name)) is not None},
        output=output,
        device=args.device,
        trees=args.trees,
        block_words=1 if typed else args.block_words,
    ).run(read)
    if unread:
        raise InputError("\n".join(["the other files are labelled, but not these:", *unread]))


def _is_input(first: str) -> bool:
    """Tell an input from a model. A folder with any sign of a model or a run is taken for one."""
    path = Path(first).expanduser()
    if first in READY_MODELS:
        return False
    if path.is_dir():
        return not any(any(path.glob(f"{below}{sign}")) for below in ("", "*/") for sign in _SIGNS)
    return first == STANDARD_INPUT or path.exists() or kind_by_name(first) is not None
