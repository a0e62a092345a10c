"""Write a table as CSV, TSV or Parquet, holding only a few rows in memory."""

import csv
import io
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, TextIO

from ...core.errors import InputError
from ...core.frames.display import escape_controls
from ...core.schema import Record
from ...events.rows import ORIGIN_COLUMNS, Layout, LongInteger, Row, cell_text, lay_out

_SEPARATORS = {"csv": ",", "tsv": "\t"}
# What a spreadsheet would take for a formula. A negative number is only a number.
_FORMULA = re.compile(r"(?!-\d[\d.,]*([eE][-+]?\d+)?\Z)(\s*[-=+@＝＋－＠]|[\t\r])")  # noqa: RUF001


@dataclass
class Table:
    """Rows that wait on disk until the last has shown which columns there are."""

    layout: Layout
    spool: TextIO
    roles: set[str]
    passed: dict[str, set[type]] = field(default_factory=lambda: defaultdict(set))
    is_ascii: bool = True

    def add(self, cells: Row, event: Row) -> None:
        self.roles.update(event)
        for name, value in cells.items():
            self.passed[name] |= set() if value is None else {_kind(value)}
        line = json.dumps([cells, event], ensure_ascii=False)
        self.is_ascii &= line.isascii()
        self.spool.write(line + "\n")

    def write_text(self, file: TextIO, kind: str, *, mark: bool) -> None:
        """With `mark`, begin with the byte-order mark by which Excel knows UTF-8, if needed."""
        file.write("\ufeff" * (mark and not self.is_ascii))
        write_line(file, self.layout.header(self.passed, self.roles), kind)
        for row in self._rows():
            write_line(file, row.values(), kind)

    def write_parquet(self, file: BinaryIO, inputs: Sequence[str | Path]) -> None:
        from .parquet import input_types, write_parquet

        passed, own = self.passed | input_types(inputs), self.layout.own_columns(self.roles)
        types = {
            name: {own[key]} if half else passed[key]
            for name, (half, key) in self.layout.header(self.passed, self.roles).items()
        }
        write_parquet(file, self._rows(), types)

    def _rows(self) -> Iterator[Row]:
        header = self.layout.header(self.passed, self.roles)
        self.spool.seek(0)
        return (lay_out(header, json.loads(line)) for line in self.spool)


@contextmanager
def spooled_table(
    layout: Layout, records: Iterable[Record], roles: Iterable[str], folder: Path | None
) -> Iterator[Table]:
    """Gather the rows in a nameless file in `folder`, or else with the temporary files."""
    with tempfile.TemporaryFile(
        "w+", encoding="utf-8", errors="backslashreplace", newline="\n", dir=folder
    ) as spool:
        table = Table(layout, spool, set(roles))
        for row in layout.stream(records):
            table.add(*row)
        yield table


def stream_table(
    file: TextIO, layout: Layout, records: Iterable[Record], roles: Sequence[str], kind: str
) -> None:
    """Write each row at once, under a header that the first row and the roles decide."""
    header, passed = None, set()
    for row in layout.stream(records):
        if header is None:
            header = layout.header(row[0], {*roles, *row[1]})
            passed = {*row[0], *row[1]}
            write_line(file, header, kind)
        if late := (row[0].keys() | row[1].keys() & ORIGIN_COLUMNS.keys()) - passed:
            raise InputError(
                f"the column {min(late)!r} is not in the first row, so the header lacks it; "
                "write the table to a file, with --output"
            )
        write_line(file, lay_out(header, row).values(), kind)
    if header is None:
        write_line(file, layout.header((), {*roles}), kind)


def without_guard(cell: str) -> str:
    """Take off the apostrophe that kept a cell from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def _kind(value: object) -> type:
    if not isinstance(value, int) or abs(value) <= 2**53:
        return type(value)
    return LongInteger if abs(value) < 2**63 else str


def write_line(file: TextIO, values: Iterable[object], kind: str) -> None:
    cells = (f"'{text}" if _FORMULA.match(text) else text for text in map(cell_text, values))
    line = io.StringIO()
    # Only if lines end in CRLF does the writer quote a cell that holds a lone CR.
    csv.writer(line, delimiter=_SEPARATORS[kind]).writerow(cells)
    text = line.getvalue().removesuffix("\r\n") + "\n"
    file.write(escape_controls(text) if file.isatty() else text)
