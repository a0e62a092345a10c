"""The rows of a table of texts: its header, its text column, and CSV as spreadsheets save it."""

import csv
import logging
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count, islice, takewhile
from operator import not_
from typing import Any, NamedTuple, TypeAlias

from ...core.errors import InputError
from ..detection import format_by_name
from ..text_files import MAX_RECORD_CHARACTERS, check_size, join_pieces


class Place(NamedTuple):
    """Where a row is. `location` is for messages, and `row` is its number in a spreadsheet."""

    location: str
    row: int
    sheet: str | None = None


Cells: TypeAlias = tuple[Place, list[str]]

logger = logging.getLogger(__name__)

HEAD_ROWS = 30  # The header is among this many rows.

_TEXT_COLUMNS = ("text", "sentence")
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\ud800"  # For a table of one column. Decoded text never holds this character.
_SEPARATOR_LINE = re.compile(r"sep=([^\w\s\"]|\t)\s*")  # A first line that Excel obeys.


class TextRow(NamedTuple):
    """One row of a table: the text to label, and the other cells by their columns."""

    place: Place
    text: str
    cells: dict[str, Any]


@dataclass
class FlawCounter:
    """Counts the rows that have one kind of flaw, for one note when the table ends."""

    flaw: str
    rows: int = 0
    first: str = ""

    def add(self, place: Place) -> None:
        self.rows, self.first = self.rows + 1, self.first or place.location

    def report(self) -> None:
        if self.rows:
            logger.warning(
                "%s row(s) have %s; the first is %s", f"{self.rows:,}", self.flaw, self.first
            )


def choose_column(names: Collection[str], text_column: str | None) -> str | None:
    """Return the text column's name as the table spells it, if there is one."""
    by_spelling = {name.strip().casefold(): name for name in names} | {name: name for name in names}
    choices = (
        _TEXT_COLUMNS if text_column is None else (text_column, text_column.strip().casefold())
    )
    return next((by_spelling[choice] for choice in choices if choice in by_spelling), None)


def no_column(location: str, names: Sequence[str], text_column: str | None) -> InputError:
    missing = "'text' or 'sentence'" if text_column is None else repr(text_column)
    listed = ", ".join(repr(name[:40]) for name in names[:40]) or "nothing"
    return InputError(
        f"{location}: there is no column {missing}; the header has {listed}. "
        "Name the one to label with --text_column"
    )


def text_row(place: Place, cells: dict[str, Any], column: str) -> TextRow:
    """Take the text out of a row's cells. A missing one is empty."""
    text = cells.pop(column, None)
    if isinstance(text, list | dict):
        raise InputError(f"{place.location}: {column!r} must be text, got {repr(text)[:80]}")
    text = "" if text is None or text != text else str(text)
    check_size(len(text), place.location)
    return TextRow(place, text, cells)


def find_header(rows: Sequence[list[str]], text_column: str | None) -> int | None:
    """Return the index of the header, or None if there is none.

    The header is the first row that names the text column and is too wide to be a title. If the
    row above it is as wide, the name is only a cell of the data, and there is no header.
    """
    naming = [
        index for index, cells in enumerate(rows) if choose_column(cells, text_column) is not None
    ]
    if not naming:
        return None
    widest = max(_width(rows[index]) for index in naming)
    index = next(index for index in naming if 2 * _width(rows[index]) > widest)
    above = _width(rows[index - 1]) if index else 0
    return index if above < max(_width(rows[index]), 2) else None


def likely_header(rows: Sequence[list[str]]) -> list[str]:
    """Guess the header of a table that lacks the text column, so that a message can list it."""
    return max(rows, key=_count_filled, default=[])


def split_head(rows: Iterator[Cells]) -> tuple[list[list[str]], Iterator[Cells]]:
    """Return the first rows, among which the header is, and then all the rows from the start."""
    head = list(islice(rows, HEAD_ROWS))
    return [cells for _, cells in head], chain(head, rows)


def read_below_header(
    rows: Iterator[Cells], text_column: str | None, name: str
) -> Iterator[TextRow]:
    """Yield the rows under the header, except empty ones and repeats of the header."""
    head, rows = split_head(rows)
    if (index := find_header(head, text_column)) is None:
        raise no_column(name, likely_header(head), text_column)
    header = head[index]
    names = _unique_names(header)
    column = names[header.index(str(choose_column(header, text_column)))]
    # Spreadsheets save empty columns after the last real one.
    named = max(position for position, cell in enumerate(header, 1) if cell.strip())
    short = FlawCounter(
        f"fewer cells than the header's {named}, so cells may be in the wrong column"
    )
    text_position, footer = names.index(column), None
    for place, cells in islice(rows, index + 1, None):
        if not _count_filled(cells) or cells == header:
            continue
        # Words before a missing text cell may be the text, which would go unlabelled. Only a last
        # row of one cell, such as `(3 rows)`, is taken for a footer.
        loses_text = len(cells) <= text_position and any(" " in cell.strip() for cell in cells)
        if footer or (loses_text and len(cells) > 1):
            raise InputError(
                f"{(footer or place).location}: this row ends before the column {column!r}; add "
                "the missing cells, and put a cell that holds a line break in double quotes"
            )
        footer = place if loses_text else None
        if _count_filled(cells[len(header) :]):
            raise InputError(
                f"{place.location}: this row has {len(cells)} cells, and the header {len(header)}; "
                + (
                    "rows from a table with other columns need a sheet of their own"
                    if place.sheet
                    else "a cell that holds the separator must be in double quotes"
                )
            )
        if len(cells) < named:
            short.add(place)
        padded = enumerate(zip(names, chain(cells, [""] * len(names)), strict=False))
        row = {name: cell for position, (name, cell) in padded if cell or position < named}
        yield text_row(place, row, column)
    short.report()


def read_csv(
    pieces: Iterable[tuple[int, str]], name: str, text_column: str | None
) -> Iterator[TextRow]:
    """Read a table whose separator is the one that gives the widest header with the text column."""
    lines = join_pieces(pieces, name)
    head = list(islice(lines, HEAD_ROWS))
    separators = "\t,;|" if format_by_name(name).separator == "\t" else _SEPARATORS
    if head and (declared := _SEPARATOR_LINE.fullmatch(head[0][1])):
        separators, head = declared[1], head[1:]
    trials = {separator: _try_separator(head, separator) for separator in separators}
    headers = {
        separator: rows[index]
        for separator, rows in trials.items()
        if (index := find_header(rows, text_column)) is not None
    }
    if not headers:
        # The true separator is the one that most rows have.
        rows = max(trials.values(), key=lambda rows: sum(len(cells) > 1 for cells in rows))
        raise no_column(name, likely_header(rows), text_column)
    separator = max(headers, key=lambda separator: len(headers[separator]))
    split = _split_rows(chain(head, lines), name, separator, headers[separator])
    return read_below_header(split, text_column, name)


def _try_separator(lines: list[tuple[int, str]], separator: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    with suppress(csv.Error):
        return list(csv.reader((line for _, line in lines), delimiter=separator))
    return []


def _split_rows(
    lines: Iterator[tuple[int, str]], name: str, separator: str, header: list[str]
) -> Iterator[Cells]:
    """Split strictly, since one stray quotation mark would swallow the rows after it."""
    separator = separator if len(header) > 1 else _NO_SEPARATOR
    # A table that was typed may have a space after each separator, even before a quoted cell.
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    taken: list[tuple[int, str]] = []
    returned: deque[tuple[int, str]] = deque()

    def take() -> Iterator[str]:
        size = 0
        while line := (returned.popleft() if returned else next(lines, None)):
            taken.append(line)
            check_size(size := size + len(line[1]), f"{name}, line {taken[0][0]}")
            yield line[1]

    for number in count(1):
        try:
            rows = csv.reader(take(), delimiter=separator, skipinitialspace=spaced, strict=True)
            cells = next(rows, None)
        except csv.Error:
            # Tab-separated files and plain lists are often written with no quoting at all.
            cells = taken[0][1].rstrip("\r\n").split(separator)
            if separator not in ("\t", _NO_SEPARATOR) or len(cells) != len(header):
                raise InputError(
                    f"{name}, line {taken[0][0]}: a quoted cell is not closed, or goes on after "
                    'its closing mark; inside a cell, write " as ""'
                ) from None
            returned.extendleft(reversed(taken[1:]))
        if cells is None:
            return
        yield Place(f"{name}, line {taken[0][0]}", number), cells
        taken.clear()


def _unique_names(header: Sequence[str]) -> list[str]:
    """Name empty and repeated columns as pandas does."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header):
        stem = cell.strip() or f"Unnamed: {position}"
        choices = chain([stem], (f"{stem}.{repeats}" for repeats in count(1)))
        names[next(name for name in choices if name not in names)] = None
    return list(names)


def _width(cells: Sequence[str]) -> int:
    """Count the filled cells. Leading empty ones count too, as pandas leaves its index unnamed."""
    filled, leading = _count_filled(cells), len(list(takewhile(not_, map(str.strip, cells))))
    return filled + (leading if leading <= filled else 0)


def _count_filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
