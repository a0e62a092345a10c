"""What `predict` and `review` share: a model, its inputs, and the job that labels them."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.schema import Located
from ..core.storage.model_files import CONFIG, PROCESSOR_FILES
from ..core.storage.safe_writing import check_output
from ..core.text.language import Language
from ..data.documents import UnreadableDocument
from ..data.sources import input_files
from ..data.text_files import STANDARD_INPUT
from ..inference.batch.inputs import INPUT_FORMATS, kind_by_name, list_inputs
from ..inference.batch.outputs import choose_output
from ..inference.batch.reading import Reading, is_typed, read_documents
from ..inference.finding import READY_MODELS
from .shared_flags import add_data_dir, add_model, add_trees

# A folder that has one of these files, itself or one level down, holds a model or a run.
_MODEL_FILES = (CONFIG, PROCESSOR_FILES[0], "*.safetensors", ".run-*")


def add_model_and_inputs(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "files",
        nargs="*",
        default=[],
        metavar="FILE",
        help="text, a table, a document, a corpus, a folder of them, or ewt:dev "
        "(default: standard input)",
    )
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: a GPU if there is one)")

    reading = parser.add_argument_group("input")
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
        "--language",
        metavar="CODE",
        help="of any input that names none, such as pt (default: the model's)",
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


def label_inputs(args: argparse.Namespace, options: dict[str, Any], **job: Any) -> None:
    """Label the inputs into `args.output`. For an option that is None, the model's own is used."""
    from ..inference.batch.job import run_job  # It imports numpy, which would slow down --help.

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

    def read(trees: str, language: Language) -> Iterator[Iterable[Located]]:
        for file in files:
            try:
                yield from read_documents(file, replace(reading, trees=trees, language=language))
            except UnreadableDocument as error:
                if len(files) == 1:
                    raise
                unread.append(str(error))

    options = options | {
        "heads": args.heads,
        "predicates": args.predicates,
        "language": args.language,
    }
    run_job(
        read,
        model=args.model,
        options={name: value for name, value in options.items() if value is not None},
        output=output,
        device=args.device,
        trees=args.trees,
        block_words=1 if typed else args.block_words,
        **job,
    )
    if unread:
        raise InputError("\n".join(["the other files are labelled, but not these:", *unread]))


def _is_input(first: str) -> bool:
    """Tell whether the command's first argument is an input, rather than a model."""
    path = Path(first).expanduser()
    if first in READY_MODELS:
        return False
    if path.is_dir():
        return not any(
            any(path.glob(below + name)) for below in ("", "*/") for name in _MODEL_FILES
        )
    return first == STANDARD_INPUT or path.exists() or kind_by_name(first) is not None
