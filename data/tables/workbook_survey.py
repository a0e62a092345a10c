"""Looks through a workbook's XML for what openpyxl does not tell as it streams the cells."""

import re
import zipfile
from pathlib import Path
from typing import IO
from xml.parsers import expat

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from ..packed_files import check_unpacked_size
from ..text_files import check_size

MAX_SHEET_BYTES = 2_000_000_000  # All the sheets together, unpacked. They are streamed.
MAX_HELD_BYTES = 250_000_000  # The other XML, mostly strings, which is held in memory.


class Survey:
    """The merged cells and unsaved formulas of one XML part. Rows and columns count from 1."""

    def __init__(self, part: IO[bytes], name: str) -> None:
        self.merged: list[tuple[int, int, int]] = []  # The first row, the last and the column.
        self.unsaved: set[tuple[int, int]] = set()  # Formulas without a value, by row and column.
        self._name, self._size = name, 0
        self._cell: dict[str, str] = {}
        self._has_formula = False
        self._value_start: int | None = None
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._count
        parser.ParseFile(part)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        if tag in ("c", "si"):  # A cell, or a shared string.
            self._cell, self._size = attributes, 0
            self._has_formula, self._value_start = False, None
        elif tag == "f":  # A formula.
            self._has_formula = True
        elif tag in ("v", "is"):  # A value, or an inline string.
            self._value_start = self._size
        elif tag == "mergeCell":
            column, first, _, last = range_boundaries(attributes["ref"])
            self.merged.append((first, last, column))

    def _end(self, name: str) -> None:
        if self._has_formula and name.endswith(" c"):
            # A formula's empty text is saved as an empty value too, but has the type `str`.
            is_empty = self._value_start == self._size and self._cell.get("t") != "str"
            if "r" in self._cell and (is_empty or self._value_start is None):
                self.unsaved.add(coordinate_to_tuple(self._cell["r"]))

    def _count(self, text: str) -> None:
        self._size += len(text)
        check_size(self._size, self._name)


def survey_workbook(path: Path) -> dict[str, Survey]:
    """Return a survey of each sheet and of the strings, by file name. Refuse a huge workbook."""
    check_unpacked_size(path, MAX_SHEET_BYTES, "its sheets", lambda name: "worksheets/" in name)
    check_unpacked_size(
        path,
        MAX_HELD_BYTES,
        "its strings",
        lambda name: name.endswith(".xml") and "worksheets/" not in name,
    )
    with zipfile.ZipFile(path) as archive:
        parts = filter(
            re.compile(r"(?i)(worksheets/[^/]*|strings[^/]*)\.xml$").search, archive.namelist()
        )
        return {name: Survey(archive.open(name), str(path)) for name in parts}
