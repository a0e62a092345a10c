"""JSON lines, and JSON documents, of records, AllenNLP's predictions or the Hub's rows."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any

from ..records_sgsrl import InputError, Located, Record
from ..writing_sgsrl import open_output
from . import ontonotes
from .allennlp import from_allennlp
from .files import PIECE_CHARACTERS, check_size, display_name, join_pieces, plain_name, read_pieces

_DECODER = json.JSONDecoder()
_VALUE_OR_BRACKET = re.compile(r"[^\s,]")
# `json.dumps` leaves these as they are: line breaks to `str.splitlines`, and what UTF-8 lacks.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def read_jsonl(path: str | Path) -> Iterator[Located]:
    """Yield each sentence's location and its record, which the caller checks."""
    for location, value in read_values(read_pieces(path), display_name(path)):
        yield from records_in(value, location)


def records_in(value: Any, location: str) -> Iterator[Located]:
    """Yield the sentences that one JSON value holds."""
    if isinstance(value, dict) and "frames" not in value:
        if ontonotes.is_row(value):
            yield from ontonotes.read_row(value, location)
            return
        if "verbs" in value:
            try:
                value = from_allennlp(value)
            except InputError as error:
                raise InputError(f"{location}: {error}") from None
    yield location, value


def format_jsonl(record: Record) -> str:
    """Write one record as a line, with its newline."""
    line = json.dumps(record, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def write_jsonl(path: str | Path, records: Iterable[Record]) -> None:
    with open_output(path) as file:
        file.writelines(map(format_jsonl, records))


def read_values(pieces: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[str, Any]]:
    """Yield the location and value of each line, or of each item of a JSON document."""
    pieces = dropwhile(lambda item: not item[1].strip(), _without_comments(pieces))
    if (first := next(pieces, None)) is None:
        return
    pieces, start = chain([first], pieces), first[1].strip()
    runs_on = plain_name(name).endswith(".json") and not start.endswith("}")
    if runs_on or start == "{" or start.startswith("["):
        yield from _read_document(_Text((piece for _, piece in pieces), name, first[0]))
        return
    for number, line in join_pieces(pieces, name):
        if line := line.strip():
            text = _Text(iter(()), name, number, line)
            value = text.decode()
            if text.position < len(line):
                raise InputError(
                    f"{text.location()}: text follows the record; put one on each line"
                )
            yield text.location(), value


def _without_comments(pieces: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    previous, is_comment = 0, False
    for number, piece in pieces:
        if number != previous:
            piece = piece.lstrip("\ufeff")  # Files joined with `cat` keep their byte-order marks.
            previous, is_comment = number, piece.lstrip().startswith(("#", "//"))
        yield number, "\n" * piece.endswith("\n") if is_comment else piece


@dataclass
class _Text:
    """A window on JSON text that holds the value at `position`, and little more."""

    pieces: Iterator[str]
    name: str
    line: int  # That of `position`.
    held: str = ""
    position: int = 0
    column: int = 0  # How much of its first line `held` has lost.

    def location(self) -> str:
        return f"{self.name}, line {self.line}"

    def move(self, position: int) -> None:
        self.line += self.held.count("\n", self.position, position)
        self.position = position

    def peek(self) -> str:
        """Go to the next value or bracket, and give its first character, or "" at the end."""
        while not (found := _VALUE_OR_BRACKET.search(self.held, self.position)):
            self.move(len(self.held))
            if not self._read_on():
                return ""
        self.move(found.start())
        return found[0]

    def decode(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.held, self.position)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self.held) - 16
                if is_cut and self._read_on():
                    continue
                self.move(error.pos)
                column = error.colno + self.column * (error.lineno == 1)
                cause = f"{error.msg.removesuffix(' at')} at column {column}"
            except (RecursionError, ValueError):
                cause = "a number is too long or the nesting is too deep"
            else:
                self.move(end)
                return value
            raise InputError(f"{self.location()}: not valid JSON: {cause}")

    def _read_on(self) -> bool:
        """Drop what has been read and double the rest, so that decoding again stays linear."""
        kept = self.held[self.position :]
        check_size(len(kept), self.location())
        added, size = [], 0
        while (
            size < max(len(kept), PIECE_CHARACTERS)
            and (piece := next(self.pieces, None)) is not None
        ):
            added.append(piece)
            size += len(piece)
        if size:
            line_start = self.held.rfind("\n", 0, self.position) + 1
            self.column = self.position - line_start + (0 if line_start else self.column)
            self.held, self.position = "".join([kept, *added]), 0
        return size > 0


def _read_document(text: _Text) -> Iterator[tuple[str, Any]]:
    """Read values that span lines, alone or in lists, one by one so that each has its line."""
    in_list, items = False, 0
    while character := text.peek():
        if character == "[]"[in_list]:
            in_list = not in_list
            text.move(text.position + 1)
            continue
        items += 1
        yield text.location() + (f", item {items}" if in_list else ""), text.decode()
    if in_list:
        raise InputError(f"{text.location()}: not valid JSON: the file ends inside its list")
