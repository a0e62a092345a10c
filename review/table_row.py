"""One row of a table of frames: what its columns mean, and whether its cells are in place."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..core.errors import InputError
from ..core.schema import PART_KEY
from ..data.jsonl import WRONG_EXPORT
from ..data.tables.table_writing import without_guard
from ..data.tables.text_rows import TextRow
from .role_cells import CellFinder, fold

ROLE_PREFIX = "role:"  # This goes before the name of a role that is not PropBank's.
_ROLE = re.compile(r"([CR]-)?(V|A(RG)?[0-9A](-DSP)?|A(RG)?M-[A-Z]+)")
# A meaning may follow a role's name. The second column of one name is read as `NAME.1`.
_AFTER_ROLE = re.compile(r"[(\[:=\n]|\s[-–—]\s|\.\d+$")
_YES = ("x", "yes", "y", "true", "1", "ok", "✓", "✔", "☑", "✅")
_NO = ("", "no", "n", "false", "0", "☐")
# A table with two of these columns began as one of our workbooks.
_WORKBOOK_COLUMNS = {"meanings", "part", "partial", "words", "draft"}
_IDENTITY = ("id", "document", "table", "sheet", "row", "sentence_start")
# The columns that may hold words of the sentence, and yet are no roles.
_NOT_ROLES = re.compile(
    "|".join([*_IDENTITY, *_WORKBOOK_COLUMNS])
    + r"|checked|predicate|sense|lemma|pos|negated|happened|source|parent|score|status"
    + r"|language|char_start|char_end|arg\d_(head|parties)|(note|comment).*"
)
_PROPBANK_SENSE = re.compile(r"([a-z][a-z\s_-]*?)(?:[\s.,_-]*(\d\d)|[\s.,]+(lv))\.?", re.IGNORECASE)


@lru_cache(1024)
def role_of(column: str) -> str | None:
    """Return the role that a column's heading names, or None if it names none."""
    if column.lower().startswith(ROLE_PREFIX):
        return column[len(ROLE_PREFIX) :].strip() or None
    for heading in (column, _AFTER_ROLE.split(column)[0]):
        name = "-".join(re.findall(r"[^\W_]+", heading.upper()))
        if _ROLE.fullmatch(name := re.sub(r"(?<=ARG)-(?=\d|M-)", "", name)):
            return name
    return None


class TableRow:
    """A row's cells. `get` takes a column's name in lower case."""

    def __init__(self, row: TextRow) -> None:
        self.sheet, self.text = row.place.sheet, without_guard(row.text.strip())
        # Messages give the row's number. That is not its line if a cell has a line break.
        self.where = re.sub(r"line \d+$", f"row {row.place.row}", row.place.location)
        self.cells = {name: str(cell).strip() for name, cell in row.cells.items()}
        self._by_lower_name = {name.lower(): cell for name, cell in self.cells.items()}
        self.roles = {
            name: (role, cell) for name, cell in self.cells.items() if (role := role_of(name))
        }
        self.identity = tuple(map(self.get, _IDENTITY))
        self.part = (self.get("part") or self.get(PART_KEY)).lower()
        # An emoji may be followed by a character that only selects its style.
        self._mark = self._by_lower_name.get("checked", "x").lower().rstrip("\ufe0e\ufe0f")
        self.is_checked = self._mark in _YES
        self.is_from_predict = self.has("char_start")
        self.draft: dict[str, Any] = self.json("draft", dict)

    def has(self, column: str) -> bool:
        return column in self._by_lower_name

    def get(self, column: str) -> str:
        return self._by_lower_name.get(column, "")

    def json(self, column: str, kind: type) -> Any:
        """Return a hidden cell's list or dict. It is empty if the cell holds something else."""
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(self.get(column)), kind):
                return value
        return kind()

    @property
    def is_from_workbook(self) -> bool:
        return sum(map(self.has, _WORKBOOK_COLUMNS)) > 1 and not self.is_from_predict

    def sense(self, predicate: str, neighbours: Sequence["TableRow"]) -> str:
        """Return the sense as PropBank spells it, or "" if it was drafted for another word."""
        sense = self.get("sense")
        if match := _PROPBANK_SENSE.fullmatch(sense):
            sense = f"{'_'.join(match[1].lower().split())}.{match[2] or 'LV'}"
        # A row that was filled down has an `id`, but LibreOffice leaves its hidden cells empty.
        sources = neighbours if self.get("id") and not self.draft else [self]
        drafted_for = {
            fold(str(row.draft.get("predicate")))
            for row in sources
            if str(row.draft.get("sense")).partition(".")[0] == sense.partition(".")[0]
        }
        return "" if drafted_for and fold(predicate) not in drafted_for else sense

    def check_header(self) -> None:
        """Refuse a table that lacks a column without which its rows would be misread."""
        if self.has("annotation_id") and not self.roles:
            raise InputError(f"{self.where}: {WRONG_EXPORT}")
        if not (self.has("predicate") and self.roles):
            raise InputError(
                f"{self.where}: a table of frames needs the columns 'sentence' and "
                f"'predicate' and one for each role, such as 'ARG0' or '{ROLE_PREFIX}BUYER'"
            )
        is_renamed = any(re.match(r"checked\b(?! ?\w)", name) for name in self._by_lower_name)
        for column in ("checked", "part") if self.is_from_workbook else ("checked",) * is_renamed:
            if not self.has(column):
                raise InputError(
                    f"{self.where}: the header has lost its column {column!r}. Give the column "
                    "exactly that name again"
                )

    def misplaced(self, *, among_reviews: bool) -> str | None:
        """Say what shows that the row came from a table with other columns, if anything does."""
        if (self.text.lower(), self.get("predicate").lower()) == ("sentence", "predicate"):
            return "it is the header of another table"
        if not self.is_from_workbook:
            return None
        fits = {
            "part": self.part in ("train", "dev") or not re.search(r"\d|\.", self.part),
            "id": self.get("id") not in ("train", "dev"),
            "partial": self.get("partial").lower() in ("yes", "no"),
            "words": self.json("words", list),
            "draft": self.draft,
        }
        if column := next((name for name in fits if self.get(name) and not fits[name]), None):
            return f"it has {self.get(column)!r:.40} under {column!r}"
        had = str(self.draft.get("columns", "")).splitlines() if among_reviews else []
        lost = {*map(role_of, had)} - {role for role, _ in self.roles.values()}
        return f"its review had a column {min(map(str, lost))!r}" if lost else None

    def faults(self) -> Iterator[str]:
        """Describe each cell, other than the predicate and the roles, that cannot be read."""
        if self._mark not in (*_YES, *_NO):
            yield (
                f"{self.where}, column checked: {self.get('checked')!r:.40} is not a plain yes. "
                "Put an x, or leave the cell empty"
            )
        # In the table of `sgsrl predict`, a column of this name may be the input's.
        if self.part not in ("", "train", "dev") and not self.is_from_predict:
            yield f"{self.where}, column part: {self.part!r:.40} is neither train nor dev"
        if self.is_checked and (sense := self.get("sense")) and not any(map(str.isalpha, sense)):
            yield f"{self.where}, column sense: {sense!r:.40} is not a sense, such as sell.01"

    def other_cells(self) -> dict[str, str]:
        """Return the filled cells of the columns that mean nothing to us."""
        names = list(self.cells)
        # In the table of `sgsrl predict`, the input's columns come before the predicate.
        first = [name.lower() for name in names].index("predicate") if self.is_from_predict else 0
        return {
            name: self.cells[name]
            for name in names[first:]
            if self.cells[name] and not (name in self.roles or _NOT_ROLES.fullmatch(name.lower()))
        }


def unread_columns(rows: Sequence[tuple[TableRow, CellFinder]]) -> Iterator[str]:
    """Describe each column that names no role, though its cells are words of the sentences."""
    filled, found = Counter[str](), Counter[str]()
    for row, finder in rows:
        for name, cell in row.other_cells().items():
            filled[name] += 1
            with suppress(InputError):
                is_copy = fold(cell) in (fold(row.text), fold(row.get("predicate")))
                found[name] += not is_copy and bool(finder.read(cell))
    for name in (name for name in filled if 2 * found[name] >= filled[name]):
        yield (
            f"column {name!r:.60}: its cells are words of the sentences, but its heading is no "
            f"role. Head it as 'ARG1' or '{ROLE_PREFIX}BUYER' to use it, or as 'notes' to skip it"
        )
