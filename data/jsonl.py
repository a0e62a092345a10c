"""JSON lines, and JSON documents, of records, AllenNLP's predictions or the Hub's rows."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ..records_sgsrl import InputError, Record
from . import ontonotes
from .allennlp import from_allennlp
from .files import atomic_output, display_name, plain_name, read_lines

_DECODER = json.JSONDecoder()
_BETWEEN_VALUES = re.compile(r"[\s,]*")
# `json.dumps` leaves these as they are: line breaks to `str.splitlines`, and what UTF-8 lacks.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def read_jsonl(path: str | Path) -> Iterator[tuple[str, Record]]:
    """Yield each sentence's location and its record, which the caller checks."""
    for location, value in _read_values(path):
        if isinstance(value, dict) and "frames" not in value:
            if ontonotes.is_row(value):
                yield from ontonotes.read_row(value, location)
                continue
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
    with atomic_output(path) as file:
        file.writelines(map(format_jsonl, records))


def _read_values(path: str | Path) -> Iterator[tuple[str, Any]]:
    name = display_name(path)
    lines = ((number, _content(line)) for number, line in read_lines(path))
    first = True
    for number, line in lines:
        if not line:
            continue
        if first and _begins_document(line, path):
            text = "\n".join(chain([line], (rest for _, rest in lines)))
            yield from _read_document(text, name, number)
            return
        first = False
        value, end = _decode(line, 0, name, number)
        if end < len(line):
            raise InputError(
                f"{name}, line {number}: text follows the record; put one on each line"
            )
        yield f"{name}, line {number}", value


def _begins_document(line: str, path: str | Path) -> bool:
    runs_on = plain_name(path).endswith(".json") and not line.endswith("}")
    return runs_on or line == "{" or line.startswith("[")


def _content(line: str) -> str:
    # Files joined with `cat` keep their byte-order marks.
    line = line.lstrip("\ufeff").strip()
    return "" if line.startswith(("#", "//")) else line


def _read_document(text: str, name: str, first_line: int) -> Iterator[tuple[str, Any]]:
    """Read objects that span lines, alone or in lists, one by one so that each has its line."""
    position = counted = in_list = items = 0
    line = first_line
    while (position := _skip(text, position)) < len(text):
        line += text.count("\n", counted, position)
        counted = position
        if text[position] == "[]"[in_list]:
            in_list = 1 - in_list
            position += 1
            continue
        value, position = _decode(text, position, name, first_line)
        items += 1
        yield f"{name}, line {line}" + (f", item {items}" if in_list else ""), value
    if in_list:
        raise InputError(f"{name}, line {line}: not valid JSON: the file ends inside its list")


def _skip(text: str, position: int) -> int:
    match = _BETWEEN_VALUES.match(text, position)
    return match.end() if match else position


def _decode(text: str, position: int, name: str, first_line: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, position)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (RecursionError, ValueError):
        line = first_line + text.count("\n", 0, position)
        cause = "a number is too long or the nesting is too deep"
    raise InputError(f"{name}, line {line}: not valid JSON: {cause}")
