"""Writes a table of rows as CSV or TSV, and holds only a few rows in memory."""

import csv
import io
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple, TextIO, cast

from ...core.errors import InputError
from ...core.frames.display import escape_controls
from ...core.schema import Located
from ...core.storage.folder_swap import naming_errors
from ...events.rows import ORIGIN_COLUMNS, Layout, LongInteger, Row, cell_text, lay_out
from ..formats import FORMATS, resolve
from ..output import Output

# What a spreadsheet would take for a formula. A negative number is only a number.
_FORMULA = re.compile(r"(?!-\d[\d.,]*([eE][-+]?\d+)?\Z)(\s*[-=+@＝＋－＠]|[\t\r])")  # noqa: RUF001


class Table(NamedTuple):
    """A table whose columns are all known. Its rows can be read once."""

    column_types: dict[str, set[type]]  # The types of the values in each column, in order.
    input_names: dict[str, str]  # For each column that came from the input, its name there.
    rows: Iterator[Row]
    is_ascii: bool


def write_text_table(output: Output, sentences: Iterable[Located]) -> None:
    """Write CSV or TSV. If the roles are known, a stream gets each row as soon as it is made."""
    if output.roles is not None and not output.is_file:
        _stream_table(output, sentences, {*output.roles})
    else:
        with spooled_table(output, sentences) as table:
            rows = chain([table.column_types], (row.values() for row in table.rows))
            write_rows(output, rows, is_ascii=table.is_ascii)


def write_rows(output: Output, rows: Iterable[Iterable[object]], *, is_ascii: bool) -> None:
    """Write a header and the rows under it."""
    with output.open() as file:
        if output.is_file and not is_ascii:
            file.write("\ufeff")  # Excel knows UTF-8 only by this byte-order mark.
        for row in rows:
            _write_line(file, row, output.format)


@contextmanager
def spooled_table(output: Output, sentences: Iterable[Located]) -> Iterator[Table]:
    """Keep the rows in a nameless file until the last one has shown which columns there are.

    The file lies beside the output, or with the temporary files if the output is a stream.
    """
    layout = _layout(output)
    if folder := output.file_path.resolve().parent if output.is_file else None:
        folder.mkdir(parents=True, exist_ok=True)
    event_keys, is_ascii = {*(output.roles or ())}, True
    input_types: dict[str, set[type]] = defaultdict(set)
    with (
        naming_errors(output.path or "standard output"),
        tempfile.TemporaryFile(
            "w+", encoding="utf-8", errors="backslashreplace", newline="\n", dir=folder
        ) as spool,
    ):
        for cells, event in layout.stream(record for _, record in sentences):
            event_keys.update(event)
            for name, value in cells.items():
                input_types[name] |= set() if value is None else {_type_of(value)}
            line = json.dumps([cells, event], ensure_ascii=False)
            is_ascii &= line.isascii()
            spool.write(line + "\n")
        spool.seek(0)
        header, event_types = layout.header(input_types, event_keys), layout.own_columns(event_keys)
        yield Table(
            column_types={
                name: {event_types[key]} if is_event else input_types[key]
                for name, (is_event, key) in header.items()
            },
            input_names={name: key for name, (is_event, key) in header.items() if not is_event},
            rows=(lay_out(header, json.loads(line)) for line in spool),
            is_ascii=is_ascii,
        )


def without_guard(cell: str) -> str:
    """Remove the apostrophe that kept a spreadsheet from taking a cell for a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def _stream_table(output: Output, sentences: Iterable[Located], roles: set[str]) -> None:
    """Write each row at once, under a header that the first row and the roles decide."""
    layout, header, first_keys = _layout(output), None, set()
    with output.open() as file:
        for cells, event in layout.stream(record for _, record in output.flushing(sentences, file)):
            if header is None:
                header, first_keys = layout.header(cells, {*roles, *event}), {*cells, *event}
                _write_line(file, header, output.format)
            if new_keys := (cells.keys() | (event.keys() & ORIGIN_COLUMNS.keys())) - first_keys:
                raise InputError(
                    f"the column {min(new_keys)!r} is not in the first row, so the header lacks "
                    "it; write the table to a file, with --output"
                )
            _write_line(file, lay_out(header, (cells, event)).values(), output.format)
        if header is None:
            _write_line(file, layout.header((), roles), output.format)


def _layout(output: Output) -> Layout:
    return cast(Layout, resolve(FORMATS[output.rows or output.format].layout))


def _type_of(value: object) -> type:
    """Return a value's type. A whole number that a float cannot hold exactly is set apart."""
    if not isinstance(value, int) or abs(value) <= 2**53:
        return type(value)
    return LongInteger if abs(value) < 2**63 else str


def _write_line(file: TextIO, values: Iterable[object], format_name: str) -> None:
    cells = (f"'{text}" if _FORMULA.match(text) else text for text in map(cell_text, values))
    line = io.StringIO()
    # The writer quotes a cell that holds a lone CR only if its lines end in CRLF. So we let them
    # end so, and change the ending afterwards.
    csv.writer(line, delimiter=FORMATS[format_name].separator).writerow(cells)
    text = line.getvalue().removesuffix("\r\n") + "\n"
    file.write(escape_controls(text) if file.isatty() else text)
