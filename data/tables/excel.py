"""The rows of an Excel workbook, with each cell as text."""

import logging
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from ...core.errors import InputError
from ..packed_files import refusing_damage
from .text_rows import (
    Cells,
    FlawCounter,
    Place,
    TextRow,
    choose_column,
    find_header,
    likely_header,
    no_column,
    read_below_header,
    split_head,
)
from .workbook_survey import Survey, survey_workbook

logger = logging.getLogger(__name__)

INSTRUCTIONS = "instructions"  # The sheet that explains a review.
# This stands for a formula without a saved value. No workbook can hold the character itself.
_UNSAVED = "\uffff"


def read_excel(path: Path, text_column: str | None, *, strict: bool = False) -> Iterator[TextRow]:
    """Read each visible sheet that has the text column. With `strict`, every cell needs a value."""
    with refusing_damage(path, "an Excel workbook"):
        surveys = survey_workbook(path)
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles that it drops.
            workbook = load_workbook(path, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            surveyed = {sheet.title: surveys[sheet._worksheet_path] for sheet in visible}
            sheets = {
                sheet.title: split_head(_rows(sheet, surveyed[sheet.title], path))
                for sheet in visible
            }
            chosen = {
                title: rows
                for title, (head, rows) in sheets.items()
                if find_header(head, text_column) is not None
            }
            if not chosen:
                heads = [cells for head, _ in sheets.values() for cells in head]
                raise no_column(str(path), likely_header(heads), text_column)
            for title, (head, _) in sheets.items():
                if head and title not in (*chosen, INSTRUCTIONS):
                    logger.info(
                        "%s: passed over the sheet %r, which has no text column", path, title
                    )
            for title, rows in chosen.items():
                filled = _fill_merged(rows, surveyed[title], text_column)
                text_rows = read_below_header(filled, text_column, str(path))
                yield from _without_unsaved(text_rows, strict)


def _rows(sheet: Any, survey: Survey, path: Path) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some writers give a wrong size, which would cut the sheet short.
    width = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [
            _UNSAVED if (number, column) in survey.unsaved else _text(cell)
            for column, cell in enumerate(row, 1)
        ]
        width = max(width, len(cells))
        place = Place(f"{path}, sheet {sheet.title}, row {number}", number, sheet.title)
        yield place, cells + [""] * (width - len(cells))


def _fill_merged(rows: Iterator[Cells], survey: Survey, text_column: str | None) -> Iterator[Cells]:
    """Give a merged cell's value to each of its rows. A merged text is still labelled once."""
    head, rows = split_head(rows)
    index = find_header(head, text_column) or 0
    text_index = 1 + head[index].index(str(choose_column(head[index], text_column)))
    starting = defaultdict(list)
    for first, last, column in survey.merged:
        if first > index + 1 and column != text_index:
            starting[first].append((column - 1, last))
    held: dict[int, tuple[str, int]] = {}  # A column's value, and the last row that has it.
    for place, cells in rows:
        held |= {
            column: (cells[column], last)
            for column, last in starting.pop(place.row, [])
            if column < len(cells)
        }
        for column, (value, last) in held.items():
            cells[column] = value if place.row <= last else cells[column]
        yield place, cells


def _without_unsaved(rows: Iterable[TextRow], strict: bool) -> Iterator[TextRow]:
    """Refuse a text that is a formula without a saved value, and empty any other such cell."""
    advice = "a formula without a saved value: open the workbook in a spreadsheet, and save it"
    unsaved_rows = FlawCounter(advice)
    for row in rows:
        if row.text == _UNSAVED:
            raise InputError(f"{row.place.location}: the text is {advice}")
        if unsaved := [name for name, cell in row.cells.items() if cell == _UNSAVED]:
            if strict:
                raise InputError(f"{row.place.location}: {unsaved[0]!r:.40} is {advice}")
            unsaved_rows.add(row.place)
        yield row._replace(cells=row.cells | dict.fromkeys(unsaved, ""))
    unsaved_rows.report()


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int) and re.fullmatch("0{2,40}", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # A code that shows as 007.
    return "" if value is None else str(unescape(str(value)))  # A carriage return is `_x000D_`.
