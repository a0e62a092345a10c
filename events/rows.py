"""What all tables of events share: each row has the input's cells, beside those of one event."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from ..core.errors import InputError
from ..core.schema import Record

Row: TypeAlias = dict[str, Any]
Results: TypeAlias = Iterable[Record] | Iterable[Iterable[Record]]

# Where a row of an input table was: its file, any sheet, and its number there.
ORIGIN_COLUMNS: dict[str, type] = {"table": str, "sheet": str, "row": int}
# Any other key of a record is one of the input's cells, and becomes a column of the table.
_RECORD_KEYS = frozenset(
    {"words", "frames", "heads", "constituents", "text", "char_start", "char_end", "table", "row"}
    | {"relations", "sheet", "partial", "predicted", "fragment", "paragraph_start", "wordless"}
)
# An input column may have the name of one of those keys. Its key in the record gets this prefix.
_ESCAPE = "column:"


class LongInteger:
    """Stands for the type of an integer that fits in 64 bits, but not exactly in a float."""


class Layout(NamedTuple):
    """One kind of table."""

    events: Callable[[Record], Iterable[Row]]
    # Gives the event's columns with their types, from the roles and other keys that have occurred.
    columns: Callable[[set[str]], dict[str, type]]
    keeps_empty: bool  # An input row without events still gets a row.

    def table(self, records: Results, roles: Iterable[str] = ()) -> list[Row]:
        """Return all the rows of one input's result, or of a list of such results."""
        items: list[Any] = [records] if isinstance(records, Mapping) else list(records)
        results = [items] if items and isinstance(items[0], Mapping) else items
        empty: list[tuple[Row, Row]] = [({}, {})] * self.keeps_empty
        rows = [row for result in results for row in list(self.stream(result)) or empty]
        passed = dict.fromkeys(name for cells, _ in rows for name in cells)
        header = self.header(passed, {*roles, *(name for _, event in rows for name in event)})
        return [lay_out(header, row) for row in rows]

    def stream(self, records: Iterable[Record]) -> Iterator[tuple[Row, Row]]:
        """Yield the input's cells and the event's, for each row of the table.

        Records that follow each other with the same cells are the sentences of one input row.
        """
        for (origin, cells), sentences in groupby(records, key=_origin):
            found = False
            for record in sentences:
                for event in self.events(record):
                    found = True
                    yield cells, event | origin
            if self.keeps_empty and not found:
                yield cells, origin

    def own_columns(self, found: set[str]) -> dict[str, type]:
        origin = {name: kind for name, kind in ORIGIN_COLUMNS.items() if name in found}
        return self.columns(found - origin.keys()) | origin

    def header(self, passed: Iterable[str], found: set[str]) -> dict[str, tuple[int, str]]:
        """Map each column's name to its key in the input's cells (0) or in the event's (1).

        An input column that has the name of an event's column gets the prefix `input_`.
        """
        event_columns, keys = self.own_columns(found), dict.fromkeys(passed)
        header: dict[str, tuple[int, str]] = {}
        for key in keys:
            name = key
            while name in event_columns or name in header or (name != key and name in keys):
                name = f"input_{name}"
            header[name] = (0, key)
        return header | {name: (1, name) for name in event_columns}


def as_keys(cells: Mapping[str, Any]) -> dict[str, Any]:
    """Make an input row's cells into keys that a record can carry."""
    return {
        _ESCAPE + name if name in _RECORD_KEYS or name.startswith(_ESCAPE) else name: value
        for name, value in cells.items()
    }


def carried_size(record: Record) -> int:
    """Count the characters of the input's other cells, which each of its sentences carries."""
    return sum(len(str(value)) for key, value in record.items() if key not in _RECORD_KEYS)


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
