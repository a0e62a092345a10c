"""Writes frames as a workbook for a person to correct, which `labelled_rows` reads back."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from ..core.errors import InputError
from ..core.frames.role_meanings import MEANINGS, general_meaning
from ..core.languages.english.senses import is_auxiliary
from ..core.schema import PART_KEY, Frame, Located, Record, Span
from ..core.tags import is_continuation, is_core_role
from ..data.tables.excel import INSTRUCTIONS
from ..words_sgsrl import Wording
from .labelled_rows import OWN_ROLE, role_of, words_of
from .role_cells import CellFinder

SURE = 0.8
_LINE_POINTS, _MOST_POINTS = 15, 409  # A line's height, and the greatest of a row.
_MAX_ROWS, _MAX_CHARACTERS = 1_048_576, 32_767  # Excel's
_USUAL = ["TMP", "LOC", "MNR", "CAU", "PRP", "ADV", "MOD", "NEG", "DIS", "DIR", "EXT", "ADJ"]
_WIDTHS = {"sentence": 55, "predicate": 14, "checked": 9, "meanings": 30, "sense": 13, "part": 7}
_HIDDEN = ("partial", "words")
_ROLE_WIDTH = 22
_TINT = PatternFill("solid", fgColor="FFF2CC")
_WRAPPED = Alignment(wrap_text=True, vertical="top")
# What XML cannot hold, and what a workbook would take for its own escape of that.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_STEPS = f"""\
Each row of the sheet "frames" is one event or state, its predicate, in its sentence.
Correct the row, then put an x under "checked". Only checked rows are used.
A role's cell holds whole words of the sentence, with any preposition: to Mia.
The column "meanings" says what ARG0 to ARG5 mean for this predicate. The other roles are below.
A yellow cell is one that the model gave less than {SURE:.0%}. It may also have missed a role.
Rows whose part is "dev" have no roles. Fill them in afresh: they test the model.
If the words are in the sentence twice, say which: it #2.
Put ... between two pieces of one argument (The van ... was old), and ; between two arguments.
A word such as "who" goes under R-ARG0 or the like, beside the phrase that it stands for under ARG0.
Under "V", give the predicate with its particle if it has one: turned ... down.
If the word is no predicate, delete the row. For a missed one, add a row with the same sentence.
For a role that has no column, add one with its name. Name a role of your own {OWN_ROLE}BUYER.
Save the file as a workbook, or this sheet as "CSV UTF-8"."""

Row = dict[str, tuple[str, bool]]  # Each cell's text, and whether it is unsure.


def write_workbook(
    file: BinaryIO, sentences: Iterable[Located], meanings: Callable[[Frame], str]
) -> None:
    rows: list[Row] = []
    for number, (location, record) in enumerate(sentences, 1):
        rows += (own := list(_rows(record, number, meanings)))
        if len(rows) >= _MAX_ROWS or any(
            len(t) > _MAX_CHARACTERS for r in own for t, _ in r.values()
        ):
            raise InputError(f"{location}: a workbook has no room for this sentence; write JSONL")
    last = ["sense", "part", "id", "document", *_HIDDEN]
    header = ["sentence", "predicate", "checked", "meanings"]
    roles = _role_columns({name for row in rows for name in row} - {*header, *last})
    book = Workbook(write_only=True)
    _write_frames(book.create_sheet("frames"), [*header, *roles, *last], rows)
    sheet = book.create_sheet(INSTRUCTIONS)
    sheet.column_dimensions["A"].width = 120
    explained = (f"{role}: {meaning}" for role, meaning in MEANINGS.items())
    for line in (*_STEPS.splitlines(), "", *explained):
        sheet.append([_cell(sheet, line)])
    book.save(file)


def _rows(record: Record, number: int, meanings: Callable[[Frame], str]) -> Iterator[Row]:
    words, wording = record["words"], Wording(record)
    finder = CellFinder(words)
    text = wording.of({"role": "", "start": 0, "end": len(words)})
    is_gold = record.get("frames") is not None and record.get("predicted") is None
    is_whole = record.get("frames") is not None and not record.get("partial")
    shared = {
        "sentence": text,
        "checked": "x" * is_gold,
        "part": str(record.get(PART_KEY) or ""),
        "id": str(record.get("id") or number),
        "document": str(record.get("document") or record.get("table") or ""),
        "partial": "no" if is_whole else "yes",
        "words": "" if words_of(text) == words else json.dumps(words, ensure_ascii=False),
    }
    plain = {name: (cell, False) for name, cell in shared.items()}
    for frame in sorted(record.get("frames") or [], key=lambda frame: frame["predicate"]):
        at = frame["predicate"]
        note = "An auxiliary, with no roles." if is_auxiliary(frame) else meanings(frame)
        yield plain | {
            "checked": (shared["checked"] * (frame.get("spans") is not None), False),
            "predicate": (finder.write([(words[at], (at, at + 1), False)]), _is_unsure(frame)),
            "meanings": (note, False),
            "sense": (frame.get("sense") or "", (frame.get("sense_score") or 1) < SURE),
            **_role_cells(frame, wording, finder),
        }
    if not record.get("frames"):
        yield plain


def _role_cells(frame: Frame, wording: Wording, finder: CellFinder) -> Row:
    pieces: dict[str, list[Span]] = {}
    for span in sorted(frame.get("spans") or [], key=lambda span: span["start"]):
        pieces.setdefault(span["role"].removeprefix("C-"), []).append(span)
    at = frame["predicate"]
    if [(s["role"], s["start"], s["end"]) for s in pieces.get("V", [])] == [("V", at, at + 1)]:
        del pieces["V"]
    return {
        role if role_of(role) == role else OWN_ROLE + role: (
            finder.write(
                [(wording.of(s), (s["start"], s["end"]), is_continuation(s["role"])) for s in spans]
            ),
            any(map(_is_unsure, spans)),
        )
        for role, spans in pieces.items()
    }


def _is_unsure(item: Frame | Span) -> bool:
    return (score := item.get("score")) is not None and score < SURE


def _role_columns(found: set[str]) -> list[str]:
    """Put the commonest roles first, spelt as the data spells them."""
    usual = [*(f"ARG{n}" for n in range(5)), *(f"ARGM-{kind}" for kind in _USUAL)]
    usual += ["V", "R-ARG0", "R-ARG1"]
    if any(is_core_role(role) and not role.startswith("ARG") for role in found):
        usual = [role.replace("ARG", "A") for role in usual]
    return [*usual, *sorted(found - {*usual})]


def _write_frames(sheet: Any, header: list[str], rows: list[Row]) -> None:
    widths = [_WIDTHS.get(name, _ROLE_WIDTH) for name in header]
    for number, (name, width) in enumerate(zip(header, widths, strict=True), 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width, column.hidden, column.number_format = width, name in _HIDDEN, "@"
    sheet.freeze_panes = "D2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows) + 1}"
    sheet.append([_cell(sheet, _heading(name), font=Font(bold=True)) for name in header])
    for number, row in enumerate(rows, 2):
        cells = [row.get(name, ("", False)) for name in header]
        # LibreOffice does not fit a row to its wrapped text.
        lines = max(
            sum(1 + len(line) // (width - 2) for line in text.split("\n"))
            for name, (text, _), width in zip(header, cells, widths, strict=True)
            if name not in _HIDDEN
        )
        sheet.row_dimensions[number].height = min(_LINE_POINTS * lines, _MOST_POINTS)
        sheet.append(
            [_cell(sheet, text, **{"fill": _TINT} if tint else {}) for text, tint in cells]
        )


def _heading(name: str) -> str:
    meaning = role_of(name) and not is_core_role(name.removeprefix("R-")) and general_meaning(name)
    return f"{name} ({meaning})" if meaning else name


def _cell(sheet: Any, text: str, **style: Any) -> Any:
    cell = WriteOnlyCell(sheet, _UNWRITABLE.sub(lambda m: f"_x{ord(m[0]):04X}_", text) or None)
    # It is no formula, and what is typed into it becomes no number or date.
    cell.data_type, cell.number_format, cell.alignment = "s", "@", _WRAPPED
    for name, value in style.items():
        setattr(cell, name, value)
    return cell
