"""Reads JSON lines and JSON documents that hold records, or another tool's form of them."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, groupby
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.language_codes import language_of
from ..core.languages.english.language import ENGLISH
from ..core.languages.registry import get_language
from ..core.schema import Located, Record
from ..core.storage.safe_writing import open_output
from ..core.text.language import Language
from . import ontonotes
from .allennlp import from_allennlp
from .doccano import from_doccano, is_doccano
from .formats import FORMATS, resolve
from .offsets import from_offsets, has_offsets
from .text_files import check_size, display_name, join_pieces, plain_name, read_pieces

MAX_DOCUMENT_BYTES = 250_000_000  # A JSON document is held in memory. JSON lines are not.
WRONG_EXPORT = (
    "this is one of Label Studio's short exports, such as JSON-MIN or CSV, which cannot be read. "
    "Export the project as JSON"
)
_DECODER = json.JSONDecoder()
_VALUE_OR_BRACKET = re.compile(r"[^\s,]")
# `json.dumps` does not escape these, but `str.splitlines` breaks a line at the first three, and
# UTF-8 cannot hold the others.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def read_jsonl(path: str | Path, language: Language = ENGLISH) -> Iterator[Located]:
    """Yield each sentence's location and its record, which the caller checks."""
    values = read_values(read_pieces(path), display_name(path))
    for are_tasks, group in groupby(values, lambda located: _is_task(located[1])):
        if are_tasks:
            yield from resolve(FORMATS["label-studio"].reader)(group)
        else:
            yield from chain.from_iterable(
                records_in(value, place, language) for place, value in group
            )


def _is_task(value: Any) -> bool:
    """Tell whether a JSON value is one of Label Studio's tasks."""
    has_data = isinstance(value, dict) and isinstance(value.get("data"), dict)
    return has_data and "words" not in value and bool({"annotations", "predictions"} & {*value})


def records_in(value: Any, location: str, language: Language = ENGLISH) -> Iterator[Located]:
    """Yield the sentences of one JSON value. A text without words is split by `language`."""
    if isinstance(value, dict) and "frames" not in value:
        if ontonotes.is_row(value):
            yield from ontonotes.read_row(value, location)
            return
        if value.get("verbs") == value.get("words") == []:
            return  # This is AllenNLP's answer to an empty input.
        if "annotation_id" in value or {"predicate", "meanings"} <= value.keys():
            raise InputError(f"{location}: {WRONG_EXPORT}")
    try:
        value = from_doccano(value) if is_doccano(value) else value
        if has_offsets(value):
            value = from_offsets(value, language=get_language(language_of(value, language.code)))
        elif isinstance(value, dict) and "verbs" in value and "frames" not in value:
            value = from_allennlp(value)
    except InputError as error:
        raise InputError(f"{location}: {error}") from None
    yield location, value


def format_jsonl(record: object) -> str:
    """Return one record as a line of JSON, with its newline."""
    line = json.dumps(record, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def write_jsonl(path: str | Path, records: Iterable[Record]) -> None:
    with open_output(path) as file:
        file.writelines(map(format_jsonl, records))


def read_values(pieces: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[str, Any]]:
    """Yield the location and value of each line, or of each item of a JSON document."""
    pieces = dropwhile(lambda item: not item[1].strip(), _without_comments(pieces))
    first = next(pieces, (1, ""))
    pieces, start = chain([first], pieces), first[1].strip()
    spans_lines = plain_name(name).endswith(".json") and not start.endswith("}")
    if spans_lines or start == "{" or start.startswith("["):
        yield from _read_document(_read_whole(pieces, name), name, first[0])
        return
    for number, line in join_pieces(pieces, name):
        if line := line.strip():
            location = f"{name}, line {number}"
            value, end = _decode(line, 0, name, number)
            if end < len(line):
                raise InputError(f"{location}: text follows the record; put one on each line")
            yield location, value


def _without_comments(pieces: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    previous, is_comment = 0, False
    for number, piece in pieces:
        if number != previous:
            piece = piece.lstrip("\ufeff")  # Files joined with `cat` keep their byte-order marks.
            previous, is_comment = number, piece.lstrip().startswith(("#", "//"))
        line_ending = "\n" if piece.endswith("\n") else ""
        yield number, line_ending if is_comment else piece


def _read_whole(pieces: Iterable[tuple[int, str]], name: str) -> str:
    text = bytearray()
    for _, piece in pieces:
        text += piece.encode()
        if len(text) > MAX_DOCUMENT_BYTES:
            raise InputError(
                f"{name}: a JSON document may have {MAX_DOCUMENT_BYTES:,} bytes; "
                "save it as JSON lines, which have no limit"
            )
    return text.decode()


def _read_document(text: str, name: str, line: int) -> Iterator[tuple[str, Any]]:
    """Read values that may span lines, whether they stand alone or in a list.

    `json.loads` does not say where a list's item is. So `json` decodes one item at a time, and a
    message about a record can name its line.
    """
    in_list, items, start, end = False, 0, 0, 0
    while token := _VALUE_OR_BRACKET.search(text, end):
        line += text.count("\n", start, token.start())
        start, end = token.span()
        if token[0] == ("]" if in_list else "["):
            in_list = not in_list
            continue
        items += 1
        value, end = _decode(text, start, name, line)
        check_size(end - start, location := f"{name}, line {line}")
        yield location + (f", item {items}" if in_list else ""), value
    if in_list:
        line += text.count("\n", start)
        raise InputError(f"{name}, line {line}: not valid JSON: the file ends inside its list")


def _decode(text: str, start: int, name: str, line: int) -> tuple[Any, int]:
    """Return the value that begins at `start`, which is on `line`, and where it ends."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        line += text.count("\n", start, error.pos)
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (RecursionError, ValueError):
        cause = "a number is too long or the nesting is too deep"
    raise InputError(f"{name}, line {line}: not valid JSON: {cause}")
