"""What all tables of events share: each row has the input's cells, beside those of one event."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from ..core.documents import document_name
from ..core.errors import InputError
from ..core.language_codes import is_english, language_of
from ..core.schema import COLUMN_PREFIX, Record, argument_kind

Row: TypeAlias = dict[str, Any]
Results: TypeAlias = Iterable[Record] | Iterable[Iterable[Record]]

# Where a row of an input table was: its file, any sheet, and its number there.
ORIGIN_COLUMNS: dict[str, type] = {"table": str, "sheet": str, "row": int}
# Any other key of a record is one of the input's cells, and becomes a column of the table.
_RECORD_KEYS = frozenset(
    {"words", "frames", "heads", "constituents", "text", "char_start", "char_end", "table", "row"}
    | {"relations", "sheet", "partial", "predicted", "fragment", "paragraph_start", "wordless"}
    | {"mentions", "labelled_types", "multiword_tokens", "argument_kind", "language"}
)


class LongInteger:
    """Stands for the type of an integer that fits in 64 bits, but not exactly in a float."""


class Layout(NamedTuple):
    """One kind of table."""

    # Reads the sentences of one document as a stream. It yields each row with the sentence whose
    # other cells, such as an `id`, the row should have.
    events: Callable[[Iterable[Record]], Iterable[tuple[Record, Row]]]
    # Gives the event's columns with their types, from the roles and other keys that have occurred.
    columns: Callable[[set[str]], dict[str, type]]
    # An input without events still gets a row. In any other table, `input` numbers the inputs.
    keeps_empty: bool

    def table(self, records: Results, roles: Iterable[str] = ()) -> list[Row]:
        """Return all the rows of one input's result, or of a list of such results."""
        items: list[Any] = [records] if isinstance(records, Mapping) else list(records)
        if items and isinstance(items[0], Mapping):
            rows = list(self.stream(items))
        elif self.keeps_empty:
            rows = [row for result in items for row in list(self.stream(result)) or [({}, {})]]
        else:
            rows = [
                (cells, event | {"input": number})
                for number, result in enumerate(items)
                for cells, event in self.stream(result)
            ]
        passed = dict.fromkeys(name for cells, _ in rows for name in cells)
        header = self.header(passed, {*roles, *(name for _, event in rows for name in event)})
        return [lay_out(header, row) for row in rows]

    def stream(self, records: Iterable[Record]) -> Iterator[tuple[Row, Row]]:
        """Yield the input's cells and the event's, for each row of the table.

        Records that follow each other with the same cells are the sentences of one input row.
        """
        for key, sentences in groupby(records, key=_origin if self.keeps_empty else _document):
            found = False
            for record, event in self.events(sentences):
                found = True
                origin, cells = _origin(record)
                yield cells, event | origin
            if self.keeps_empty and not found:
                yield key[1], key[0]

    def own_columns(self, found: set[str]) -> dict[str, type]:
        known = ORIGIN_COLUMNS | {"input": int}
        origin = {name: kind for name, kind in known.items() if name in found}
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


def by_sentence(
    events: Callable[[Record], Iterable[Row]],
) -> Callable[[Iterable[Record]], Iterable[tuple[Record, Row]]]:
    """Make a layout's `events` from a function that needs only one sentence at a time."""
    return lambda document: ((record, row) for record in document for row in events(record))


def checked_for_events(record: Record) -> Record:
    """Return the record, unless a table of events would misreport who did what in it."""
    if not is_english(record):
        raise InputError(
            f"{' '.join(record['words'][:8])!r} has the language {language_of(record)}. "
            "Statements, triples, quotes, rankings and graphs need English rules to tell what "
            "happened. The records and the table of frames work in any language"
        )
    if argument_kind(record) == "heads":
        raise InputError(
            "these roles are on head words, and statements, triples, quotes, rankings and graphs "
            "need whole phrases: use a model of spans, or write the table of frames"
        )
    return record


def as_keys(cells: Mapping[str, Any]) -> dict[str, Any]:
    """Make an input row's cells into keys that a record can carry."""
    return {_key_of(name): value for name, value in cells.items()}


def _key_of(column: str) -> str:
    is_taken = column in _RECORD_KEYS or column.startswith(COLUMN_PREFIX)
    return COLUMN_PREFIX + column if is_taken else column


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


def _document(record: Record) -> tuple[Any, ...]:
    """Tell documents apart by their names or, as a text's sentences have none, by their cells."""
    cells = _origin(record)
    return document_name(record) or cells


def _origin(record: Record) -> tuple[Row, Row]:
    if not isinstance(record, Mapping) or "words" not in record:
        raise InputError(f"rows are made from labelled records, got {repr(record)[:80]}")
    cells = {k.removeprefix(COLUMN_PREFIX): v for k, v in record.items() if k not in _RECORD_KEYS}
    return {key: record.get(key) for key in ORIGIN_COLUMNS if key in record}, cells
