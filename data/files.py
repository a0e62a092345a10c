"""Text files in and out: UTF-8, gzip by extension, and output that is whole or absent."""

from __future__ import annotations

import gzip
import io
import re
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from ..records_sgsrl import InputError

STANDARD_INPUT = "-"

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def display_name(path: str | Path) -> str:
    """Name a source as messages do."""
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def plain_name(path: str | Path) -> str:
    """Give a file's name in lower case and without `.gz`: what decides its format."""
    return Path(path).name.lower().removesuffix(".gz")


@contextmanager
def open_text(path: str | Path, *, newline: str | None = None) -> Iterator[Iterator[str]]:
    """Open a UTF-8 file, a gzipped one or "-", and give its lines with their endings.

    A byte-order mark is dropped. Line endings become LF unless `newline=""`, as with `open`.
    """
    name = display_name(path)
    with ExitStack() as stack:
        binary: Any
        if str(path) == STANDARD_INPUT:
            binary = sys.stdin.buffer
        elif not Path(path).exists():
            raise InputError(f"{name}: there is no such file")
        elif Path(path).is_dir():
            raise InputError(f"{name}: this is a folder, where a file is needed")
        elif _is_gzip(path):
            binary = stack.enter_context(gzip.open(path))
        else:
            binary = stack.enter_context(Path(path).open("rb"))
        # Bad bytes are escaped here and refused below, where their line is known.
        text = io.TextIOWrapper(binary, "utf-8-sig", "surrogateescape", newline)
        try:
            yield _checked_lines(text, name)
        finally:
            if not text.closed:
                text.detach()  # Standard input stays open.


def read_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """Yield each line's number, from 1, and its text without the ending."""
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            yield number, line.rstrip("\n")


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """Give a path to write to, which replaces `path` if the block ends without an error."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: this is a folder, where a file name is needed")
    if path.exists() and not path.is_file():
        yield path  # A pipe or a device such as /dev/stdout must not be replaced.
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:50]}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.filename == str(partial):
            error.filename = str(path)
        raise
    finally:
        if partial.exists():
            partial.unlink()


@contextmanager
def atomic_output(path: str | Path) -> Iterator[TextIO]:
    """Give a UTF-8 text file, gzipped if it ends in `.gz`, that appears whole or not at all."""
    with atomic_path(path) as partial, ExitStack() as stack:
        binary: Any = stack.enter_context(partial.open("wb"))
        if _is_gzip(path):
            binary = stack.enter_context(gzip.GzipFile("", "wb", fileobj=binary, mtime=0))
        # The only text that UTF-8 cannot hold is a lone surrogate; its escape is valid JSON.
        yield stack.enter_context(io.TextIOWrapper(binary, "utf-8", "backslashreplace", "\n"))


def _is_gzip(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".gz"


def _checked_lines(text: TextIO, name: str) -> Iterator[str]:
    number = 0
    try:
        for number, line in enumerate(text, 1):
            if not line.isascii() and _UNDECODED_BYTE.search(line):
                raise InputError(
                    f"{name}, line {number}: these bytes are not UTF-8 text; save the file as UTF-8"
                )
            if "\0" in line:
                raise InputError(
                    f"{name}, line {number}: there is a NUL byte, so this is not UTF-8 text; "
                    "it may be UTF-16 or a binary file"
                )
            yield line
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{name}, line {number + 1}: the file is damaged or not gzip ({error})"
        ) from None
