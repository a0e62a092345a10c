"""Records as the rows of a table: one for each frame, with a column for each role."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, TypeAlias

from ...core.errors import InputError
from ...core.schema import AUXILIARY_SENSES, Frame, Record, Span
from ...core.tags import base_role, core_number, is_continuation, is_core_role, is_predicate_role
from ...core.text.tokenizing import Bounds
from ...words_sgsrl import locate_words

Row: TypeAlias = dict[str, Any]

# Each column that describes the frame, with its type.
FRAME_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("sentence", "predicate", "lemma", "pos", "sense"), str),
    "negated": bool,
    **dict.fromkeys(("char_start", "char_end"), int),
}

# Where a row of an input table was: its file, any sheet, and its number there.
ORIGIN_COLUMNS: dict[str, type] = {"table": str, "sheet": str, "row": int}
_CORE_ROLES = tuple(f"ARG{number}" for number in range(6))
# A record's keys that say nothing of where it came from, so that a table has no column for them.
_RECORD_KEYS = frozenset(
    {"words", "frames", "heads", "constituents", "text", "char_start", "char_end", "table", "row"}
    | {"relations", "sheet", "partial", "predicted", "fragment", "paragraph_start", "wordless"}
)
# In a record, this goes before an input column that has the name of such a key.
_ESCAPE = "column:"


class LongInteger:
    """Stands for the type of a whole number that 64 bits hold as such, but not as a float."""


def to_rows(
    records: Iterable[Record] | Iterable[Iterable[Record]], *, roles: Iterable[str] = ()
) -> list[Row]:
    """Give a row for each frame but the auxiliaries', as `sgsrl predict` writes to a CSV file.

    `records` is the result for one input, or a list of such results. An input without frames keeps
    one row of `None`. There is a column for each role that occurs, and for each of `roles`; give
    `labeller.settings.roles` to have the same columns whatever the text.
    """
    items: list[Any] = [records] if isinstance(records, Mapping) else list(records)
    results = [items] if items and isinstance(items[0], Mapping) else items
    rows = [row for result in results for row in list(stream_rows(result)) or [({}, {})]]
    passed = dict.fromkeys(name for cells, _ in rows for name in cells)
    found = {name for _, event in rows for name in event}
    header = name_columns(passed, found | {*roles})
    return [lay_out(header, row) for row in rows]


def as_keys(cells: Mapping[str, Any]) -> dict[str, Any]:
    """Make an input row's cells into keys that a record can carry."""
    return {
        _ESCAPE + name if name in _RECORD_KEYS or name.startswith(_ESCAPE) else name: value
        for name, value in cells.items()
    }


def carried_size(record: Record) -> int:
    """Count the characters of the input's other cells, which each of its sentences carries."""
    return sum(len(str(value)) for key, value in record.items() if key not in _RECORD_KEYS)


def stream_rows(records: Iterable[Record]) -> Iterator[tuple[Row, Row]]:
    """Yield the input's cells and the frame's, for each row of the table.

    Records that follow each other with the same cells are the sentences of one input row.
    """
    for (origin, cells), sentences in groupby(records, key=_origin):
        found = False
        for record in sentences:
            for event in _events(record):
                found = True
                yield cells, event | origin
        if not found:
            yield cells, origin


def name_columns(passed: Iterable[str], roles: Iterable[str]) -> dict[str, tuple[int, str]]:
    """Give the header: each column's name, with its half of a row (0 or 1) and its key there."""
    heads = [f"{role}_head" for role in _CORE_ROLES]
    bases = {base_role(role) for role in roles if _has_column(role)}
    origin = [name for name in ORIGIN_COLUMNS if name in bases]
    bases -= {*FRAME_COLUMNS, *heads, *origin}
    if all(role in _CORE_ROLES for role in filter(is_core_role, bases)):
        bases |= set(_CORE_ROLES)
    own = [*FRAME_COLUMNS, *sorted(bases, key=lambda role: (not is_core_role(role), role)), *heads]
    own += origin
    header: dict[str, tuple[int, str]] = {}
    keys = dict.fromkeys(passed)
    for key in keys:
        name = key
        while name in own or name in header or (name != key and name in keys):
            name = f"input_{name}"
        header[name] = (0, key)
    return header | {name: (1, name) for name in own}


def lay_out(header: Mapping[str, tuple[int, str]], row: tuple[Row, Row]) -> Row:
    return {name: row[half].get(key) for name, (half, key) in header.items()}


def cell_text(value: object) -> str:
    """Write a cell as text: a string as it is, nothing for `None`, and all else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _origin(record: Record) -> tuple[Row, Row]:
    if not isinstance(record, Mapping) or "words" not in record:
        raise InputError(f"rows are made from labelled records, got {repr(record)[:80]}")
    cells = {k.removeprefix(_ESCAPE): v for k, v in record.items() if k not in _RECORD_KEYS}
    return {key: record.get(key) for key in ORIGIN_COLUMNS if key in record}, cells


def _events(record: Record) -> Iterator[Row]:
    frames = [f for f in record.get("frames") or [] if f.get("sense") not in AUXILIARY_SENSES]
    if not frames:
        return
    text, words = record.get("text"), record["words"]
    bounds = locate_words(text, words) if isinstance(text, str) else None
    offset = record.get("char_start")
    for frame in sorted(frames, key=lambda frame: frame["predicate"]):
        event = {
            "sentence": text if isinstance(text, str) else " ".join(words),
            "predicate": words[frame["predicate"]],
            **{key: frame.get(key) for key in ("lemma", "pos", "sense", "negated")},
        }
        if bounds and isinstance(offset, int):
            start, end = bounds[frame["predicate"]]
            event |= {"char_start": offset + start, "char_end": offset + end}
        yield _arguments(frame, words, bounds) | event


def _arguments(frame: Frame, words: list[str], bounds: list[Bounds] | None) -> Row:
    """Join a `C-X` to its `X` with a space, and two arguments of one role with a semicolon."""
    cells: Row = {}
    for span in sorted(frame.get("spans") or [], key=lambda span: span["start"]):
        if not _has_column(span["role"]):
            continue
        role, phrase = base_role(span["role"]), _phrase(span, words, bounds)
        if role in cells:
            cells[role] += (" " if is_continuation(span["role"]) else "; ") + phrase
            continue
        cells[role] = phrase
        if is_core_role(role) and span.get("head") is not None:
            cells[f"ARG{core_number(role)}_head"] = words[span["head"]]
    return cells


def _has_column(role: str) -> bool:
    """Tell an argument and its continuations from the predicate and from a reference, `R-X`."""
    return not is_predicate_role(role) and (role == base_role(role) or is_continuation(role))


def _phrase(span: Span, words: list[str], bounds: list[Bounds] | None) -> str:
    """Write the words as they read, with one space wherever the text has any."""
    start, end = span["start"], span["end"]
    return words[start] + "".join(
        (" " if not bounds or bounds[word - 1][1] < bounds[word][0] else "") + words[word]
        for word in range(start + 1, end)
    )
