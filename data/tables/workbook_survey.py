"""Looks through a workbook's XML for what openpyxl does not tell as it streams the cells."""

import re
import zipfile
from pathlib import Path
from typing import IO
from xml.parsers import expat

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from ..packed_files import check_unpacked_size
from ..text_files import check_size

MAX_SHEET_BYTES = 2_000_000_000  # Of all sheets, unpacked. They stream.
MAX_HELD_BYTES = 250_000_000  # Of its other XML, most of all its strings, which is held whole.


class Survey:
    """One part of a workbook. Rows and columns count from 1."""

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
        if tag in ("c", "si"):
            self._cell, self._size, self._has_formula, self._value_start = (
                attributes,
                0,
                False,
                None,
            )
        elif tag == "f":
            self._has_formula = True
        elif tag in ("v", "is"):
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
    """Survey the sheets and the strings, by their names in the archive, unless too large."""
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
