"""Writes frames as a workbook for a person to correct, and reads the corrected workbook back."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from ..core.errors import InputError
from ..core.frames.role_meanings import MEANINGS, general_meaning
from ..core.language_codes import is_english
from ..core.languages.english.language import ENGLISH
from ..core.languages.english.senses import is_auxiliary
from ..core.schema import PART_KEY, Frame, Located, Record, Span
from ..core.storage.safe_writing import open_binary_output
from ..core.tags import is_continuation, is_core_role
from ..core.text.language import Language
from ..data.output import Output
from ..data.tables.excel import INSTRUCTIONS, read_excel
from ..events.wording import Wording
from .files import is_gold, reviewable, role_meanings
from .labelled_rows import read_labelled_rows, words_of
from .role_cells import CellFinder
from .table_row import ROLE_PREFIX, role_of

_MIN_SCORE = 0.8  # A cell with a lower score is tinted.
_LINE_POINTS, _MAX_POINTS = 15, 409  # A line's height, and a row's greatest height.
_MAX_ROWS, _MAX_CHARACTERS = 1_048_576, 32_767  # Excel's limits for a sheet and for a cell.
# The roles that have a column even where none occurs, the commonest first.
_USUAL_ROLES = """ARG0 ARG1 ARG2 ARG3 ARG4 ARGM-TMP ARGM-LOC ARGM-MNR ARGM-CAU ARGM-PRP ARGM-ADV
ARGM-MOD ARGM-NEG ARGM-DIS ARGM-DIR ARGM-EXT ARGM-ADJ V R-ARG0 R-ARG1""".split()  # noqa: SIM905
_WIDTHS = {"sentence": 55, "predicate": 14, "checked": 9, "meanings": 30, "sense": 13, "part": 7}
_HIDDEN = ("partial", "words", "draft")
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
A yellow cell is one that the model gave less than {_MIN_SCORE:.0%}. It may also have missed a role.
Rows whose part is "dev" have no roles. Fill them in afresh: they test the model.
If the words are in the sentence twice, say which: it #2.
Put ... between two pieces of one argument (The van ... was old), and ; between two arguments.
A word such as "who" goes under R-ARG0 or the like, beside the phrase that it stands for under ARG0.
Under "V", give the predicate with its particle if it has one: turned ... down.
If the word is no predicate, delete the row. For a missed one, add a row with the same sentence.
If you change a predicate, its drafted sense is dropped. You may type the new one: buy.01.
For a role that has no column, add one with its name. Name a role of your own {ROLE_PREFIX}BUYER.
To add another review, paste it into a sheet of its own, with its header.
Save the file as a workbook, or this sheet as "CSV UTF-8"."""

Row = dict[str, tuple[str, bool]]  # Each cell's text, and whether it is unsure.


def read_labelled_workbook(path: Path, language: Language = ENGLISH) -> Iterator[Located]:
    return read_labelled_rows(read_excel(path, "sentence", strict=True), str(path), language)


def write_workbook(output: Output, sentences: Iterable[Located]) -> None:
    with open_binary_output(output.file_path) as file:
        _make_workbook(reviewable(sentences, output), output).save(file)


def _make_workbook(sentences: Iterable[Located], output: Output) -> Workbook:
    rows: list[Row] = []
    for number, (location, record) in enumerate(sentences, 1):
        rows += (new_rows := list(_rows(record, number, output)))
        if len(rows) >= _MAX_ROWS or any(
            len(text) > _MAX_CHARACTERS for row in new_rows for text, _ in row.values()
        ):
            raise InputError(f"{location}: a workbook has no room for this sentence; write JSONL")
    last = ["sense", "part", "id", "document", *_HIDDEN]
    header = ["sentence", "predicate", "checked", "meanings"]
    roles = _role_columns({name for row in rows for name in row} - {*header, *last})
    # By this cell, the reader tells a row that was pasted in from a review with other columns, and
    # a sense that was drafted for another predicate.
    columns = "\n".join(roles[len(_USUAL_ROLES) :])
    for row in rows:
        word, sense = (row.get(name, ("", False))[0] for name in ("draft", "sense"))
        draft = {"predicate": word, "sense": sense, "columns": columns}
        row["draft"] = json.dumps(draft, ensure_ascii=False), False
    book = Workbook(write_only=True)
    _write_frames(book.create_sheet("frames"), [*header, *roles, *last], rows)
    sheet = book.create_sheet(INSTRUCTIONS)
    sheet.column_dimensions["A"].width = 120
    explained = (f"{role}: {meaning}" for role, meaning in MEANINGS.items())
    for line in (*_STEPS.splitlines(), "", *explained):
        sheet.append([_cell(sheet, line)])
    return book


def _rows(record: Record, number: int, output: Output) -> Iterator[Row]:
    words, wording = record["words"], Wording(record)
    finder = CellFinder(words)
    text = wording.of({"role": "", "start": 0, "end": len(words)})
    is_whole = record.get("frames") is not None and not record.get("partial")
    shared = {
        "sentence": text,
        "checked": "x" if is_gold(record) else "",
        "part": str(record.get(PART_KEY) or ""),
        "id": str(record.get("id") or number),
        "document": str(record.get("document") or record.get("table") or ""),
        "partial": "no" if is_whole else "yes",
        "words": ""
        if is_english(record) and words_of(text) == words
        else json.dumps(words, ensure_ascii=False),
    }
    plain = {name: (cell, False) for name, cell in shared.items()}
    for frame in sorted(record.get("frames") or [], key=lambda frame: frame["predicate"]):
        position = frame["predicate"]
        note = (
            "An auxiliary, with no roles." if is_auxiliary(frame) else role_meanings(frame, output)
        )
        yield plain | {
            "checked": ("" if frame.get("spans") is None else shared["checked"], False),
            "predicate": (
                finder.write([(words[position], (position, position + 1), False)]),
                _is_unsure(frame),
            ),
            "meanings": (note, False),
            "draft": (words[position], False),
            "sense": (frame.get("sense") or "", (frame.get("sense_score") or 1) < _MIN_SCORE),
            **_role_cells(frame, wording, finder),
        }
    if not record.get("frames"):
        yield plain


def _role_cells(frame: Frame, wording: Wording, finder: CellFinder) -> Row:
    pieces: dict[str, list[Span]] = {}
    for span in sorted(frame.get("spans") or [], key=lambda span: span["start"]):
        pieces.setdefault(span["role"].removeprefix("C-"), []).append(span)
    position = frame["predicate"]
    if [(span["role"], span["start"], span["end"]) for span in pieces.get("V", [])] == [
        ("V", position, position + 1)
    ]:
        del pieces["V"]
    return {
        role if role_of(role) == role else ROLE_PREFIX + role: (
            finder.write(
                [
                    (wording.of(span), (span["start"], span["end"]), is_continuation(span["role"]))
                    for span in spans
                ]
            ),
            any(map(_is_unsure, spans)),
        )
        for role, spans in pieces.items()
    }


def _is_unsure(item: Frame | Span) -> bool:
    return (score := item.get("score")) is not None and score < _MIN_SCORE


def _role_columns(occurring: set[str]) -> list[str]:
    """Return the role columns, the commonest first, in the data's style: `ARG0` or `A0`."""
    is_short = any(is_core_role(role) and not role.startswith("ARG") for role in occurring)
    usual = [role.replace("ARG", "A") if is_short else role for role in _USUAL_ROLES]
    return [*usual, *sorted(occurring - {*usual})]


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
        sheet.row_dimensions[number].height = min(_LINE_POINTS * lines, _MAX_POINTS)
        sheet.append(
            [_cell(sheet, text, **{"fill": _TINT} if tint else {}) for text, tint in cells]
        )


def _heading(name: str) -> str:
    meaning = role_of(name) and not is_core_role(name.removeprefix("R-")) and general_meaning(name)
    return f"{name} ({meaning})" if meaning else name


def _cell(sheet: Any, text: str, **style: Any) -> Any:
    cell = WriteOnlyCell(
        sheet, _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text) or None
    )
    # A text cell is never a formula, and what is typed into it never becomes a number or date.
    cell.data_type, cell.number_format, cell.alignment = "s", "@", _WRAPPED
    for name, value in style.items():
        setattr(cell, name, value)
    return cell
