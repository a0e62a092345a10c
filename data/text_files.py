"""Reads a text file a line at a time. It may be gzipped, and is UTF-8 unless the user says not."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from ..core.errors import InputError

# The lines of a file, each with its number. A long line comes in several pieces.
Pieces: TypeAlias = Iterator[tuple[int, str]]

STANDARD_INPUT = "-"
PIECE_CHARACTERS = 65_536
# The limit on a record, a table's row or a corpus's line. A whole book takes a third of it.
MAX_RECORD_CHARACTERS = 16_000_000

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def display_name(path: str | Path) -> str:
    """Return the name that messages use for a source."""
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def plain_name(path: str | Path) -> str:
    """Return a file's name in lower case and without `.gz`. This is what decides its format."""
    return Path(path).name.lower().removesuffix(".gz")


def suffix_of(path: str | Path) -> str:
    """Return the ending of a file's plain name, such as `.csv`."""
    return Path(plain_name(path)).suffix


def read_pieces(
    path: str | Path, *, newline: str | None = None, encoding: str | None = None
) -> Pieces:
    """Yield each line of a file or of "-", with its number and ending. A long one comes in pieces.

    A byte-order mark is dropped. Line endings become LF unless `newline=""`, as with `open`.
    Pass an `encoding` only if the user can choose it, because an error then suggests `--encoding`.
    """
    name = display_name(path)
    with ExitStack() as stack:
        binary: Any
        if str(path) == STANDARD_INPUT:
            binary = sys.stdin.buffer
        elif not Path(path).exists():
            raise InputError(f"{name}: there is no such file")
        else:
            open_file = gzip.open if Path(path).suffix.lower() == ".gz" else open
            binary = stack.enter_context(open_file(path, "rb"))
        # Bad bytes are escaped here and refused below, where their line is known.
        text = io.TextIOWrapper(binary, encoding or "utf-8", "surrogateescape", newline)
        try:
            yield from _checked_pieces(text, name, encoding)
        finally:
            if not text.closed:
                text.detach()  # Standard input stays open.


def join_pieces(pieces: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[int, str]]:
    """Join pieces into whole lines. A line that is too long is refused before all of it is read."""
    held: list[str] = []
    number = 0
    for number, piece in pieces:
        if piece.endswith(("\n", "\r")):
            yield number, "".join([*held, piece]) if held else piece
            held.clear()
        else:
            held.append(piece)
            check_size(sum(map(len, held)), f"{name}, line {number}")
    if held:
        yield number, "".join(held)


def read_whole(pieces: Pieces, limit: int, what: str) -> bytes:
    """Join a document's pieces, as UTF-8. It is refused as soon as it passes `limit` characters."""
    whole, characters = io.BytesIO(), 0
    for _, piece in pieces:
        whole.write(piece.encode())
        if (characters := characters + len(piece)) > limit:
            raise InputError(f"{what} may have {limit:,} characters")
    return whole.getvalue()


def read_lines(path: str | Path) -> Iterator[tuple[int, str]]:
    """Yield each line's number, from 1, and its text without the ending."""
    for number, line in join_pieces(read_pieces(path), display_name(path)):
        yield number, line.rstrip("\n")


def check_size(characters: int, location: str) -> None:
    if characters > MAX_RECORD_CHARACTERS:
        raise InputError(
            f"{location}: a record or row may have {MAX_RECORD_CHARACTERS:,} characters, "
            "and this one has more"
        )


def _checked_pieces(text: TextIO, name: str, encoding: str | None) -> Iterator[tuple[int, str]]:
    hint = (
        ", or name its encoding, such as --encoding cp1252 or --encoding utf-16" if encoding else ""
    )
    not_text = f"not {(encoding or 'utf-8').upper()} text; save the file as UTF-8{hint}"
    number, last = 1, ""
    try:
        while piece := text.readline(PIECE_CHARACTERS):
            if not piece.isascii() and _UNDECODED_BYTE.search(piece):
                raise InputError(f"{name}, line {number}: these bytes are {not_text}")
            if "\0" in piece:
                raise InputError(f"{name}, line {number}: with a NUL byte, this is {not_text}")
            if piece == "\n" and last.endswith("\r"):
                number -= 1  # The last piece ended in the middle of a CRLF.
            yield number, piece if last else piece.removeprefix("\ufeff")
            number += piece.endswith(("\n", "\r"))
            last = piece
    except UnicodeError:
        raise InputError(f"{name}: these bytes are {not_text}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{name}, line {number}: the file is damaged or not gzip ({error})"
        ) from None
