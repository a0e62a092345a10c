"""Choose the subcommand, run it, and turn a user's mistake into one message."""

import argparse
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from .. import __version__
from ..core.errors import InputError
from ..core.frames.display import escape_controls

# Each is a module beside this one, with `add_arguments(parser)` and `run(args)`. The help lines are
# here so that only the chosen module is imported: some of them bring in torch.
COMMANDS = {
    "predict": "Label text or a corpus.",
    "review": "Pick sentences for a person to correct, in a workbook or in Label Studio.",
    "score": "Score predictions against gold labels, as the official CoNLL scorers do.",
    "convert": "Convert corpora between formats, and add heads from a parser.",
    "analyze": "Write an HTML report on the errors of one or more systems.",
    "export": "Export a saved model to ONNX.",
    "serve": "Answer HTTP requests.",
    "demo": "Try a model in the browser.",
}

# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_BROKEN_PIPE = 141


class _EscapingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return escape_controls(super().format(record))


class _EscapingParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(escape_controls(message))


def main(argv: Sequence[str] | None = None) -> int:
    """Run the `sgsrl` command and return its exit status."""
    return report_mistakes(lambda: _run(sys.argv[1:] if argv is None else argv))


def report_mistakes(command: Callable[[], None]) -> int:
    """Run a command, with its notes and any mistake on standard error. Return the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with _notes_on_standard_error():
            command()
            sys.stdout.flush()
    except BrokenPipeError:
        _flush_or_discard_output()
        return _BROKEN_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (InputError, OSError) as error:
        print(escape_controls(f"sgsrl: error: {_describe(error)}"), file=sys.stderr)
        _flush_or_discard_output()
        return 1
    return 0


def _run(argv: Sequence[str]) -> None:
    parser = _EscapingParser(
        prog="sgsrl",
        description="Syntax-guided semantic role labelling.",
        epilog="To train a model: accelerate launch -m sgsrl.run_srl [RECIPE]",
    )
    parser.add_argument("--version", action="version", version=f"sgsrl {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    chosen = next((argument for argument in argv if not argument.startswith("-")), None)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f".{name}", __package__)
            module.add_arguments(command)
            command.set_defaults(run_command=module.run)
    args = parser.parse_args(argv)
    # Records are many small objects without cycles. Looking for cycles often would only cost time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    args.run_command(args)


@contextmanager
def _notes_on_standard_error() -> Iterator[None]:
    logger, handler = logging.getLogger("sgsrl"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(_EscapingFormatter())
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def _flush_or_discard_output() -> None:
    """Discard what cannot be written, or Python would report the same error again when it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error)
