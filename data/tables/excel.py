"""The rows of an Excel workbook, with each cell as text."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any

from ...extras import require
from ..packed_files import check_unpacked_size, refusing_damage
from .text_rows import (
    Cells,
    TextRow,
    find_header,
    likely_header,
    no_column,
    read_below_header,
    split_head,
)

logger = logging.getLogger(__name__)


def read_excel(path: Path, wanted: str | None) -> Iterator[TextRow]:
    """Read each visible sheet that has the text column. Of several, rows say their `sheet`."""
    require("tables", purpose=f"{path}: an Excel workbook", modules=("openpyxl",))
    from openpyxl import load_workbook

    with refusing_damage(path, "an Excel workbook"):
        check_unpacked_size(path)
        with warnings.catch_warnings(action="ignore"):  # They are of styles that it cannot save.
            workbook = load_workbook(path, read_only=True, data_only=True, keep_links=False)
        with closing(workbook):
            visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
            sheets = {sheet.title: split_head(_rows(sheet, path)) for sheet in visible}
            chosen = {
                title: rows
                for title, (head, rows) in sheets.items()
                if find_header(head, wanted) is not None
            }
            if not chosen:
                heads = [cells for head, _ in sheets.values() for cells in head]
                raise no_column(str(path), likely_header(heads), wanted)
            for title, (head, _) in sheets.items():
                if head and title not in chosen:
                    logger.info(
                        "%s: passed over the sheet %r, which has no text column", path, title
                    )
            for title, rows in chosen.items():
                for row in read_below_header(rows, wanted, str(path)):
                    yield (
                        row._replace(cells={"sheet": title} | row.cells) if len(chosen) > 1 else row
                    )


def _rows(sheet: Any, path: Path) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some writers give a wrong size, which would cut the sheet short.
    width = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_text(cell) for cell in row]
        width = max(width, len(cells))
        yield f"{path}, sheet {sheet.title}, row {number}", cells + [""] * (width - len(cells))


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int) and re.fullmatch("0{2,40}", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # A code that shows as 007.
    return "" if value is None else str(value)
