"""A table of frames as a corpus: a row for each predicate, and a column for each role."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from ..core.errors import InputError
from ..core.languages.english.language import ENGLISH
from ..core.schema import PART_KEY, Frame, Located, Record, Span
from ..core.text.typesetting import Mended
from ..data.tables.table_writing import without_guard
from ..data.tables.text_rows import TextRow, read_csv
from ..data.text_files import read_pieces
from ..words_sgsrl import locate_words
from .role_cells import CellFinder, Piece, fold

logger = logging.getLogger(__name__)

ROLE_PREFIX = "role:"  # This goes before the name of a role that is not PropBank's.
_ROLE = re.compile(r"([CR]-)?(V|A(RG)?[0-9A](-DSP)?|A(RG)?M-[A-Z]+)")
_UNCHECKED = ("", "no", "n", "false", "0")
# Rows with the same text belong to one sentence if they agree in these columns, or leave all empty.
_IDENTITY = ("id", "document", "table", "sheet", "row", "sentence_start")


def role_of(column: str) -> str | None:
    """Return the role that a column's heading names, or None if it names none."""
    if column.lower().startswith(ROLE_PREFIX):
        return column[len(ROLE_PREFIX) :].strip() or None
    name = column.partition("(")[0].strip().upper()  # A meaning may follow, in brackets.
    name = re.sub(r"(?<=^ARG)[ _-](?=\d)", "", name).replace("_", "-").replace(" ", "-")
    return name if _ROLE.fullmatch(name) else None


def words_of(sentence: str) -> list[str]:
    """Split a sentence by the English rules, whatever the model's language.

    A workbook stores its words wherever they differ from these, so the writer and the reader must
    use the same rules.
    """
    text = Mended(sentence, ENGLISH).text
    return [text[start:end] for start, end in ENGLISH.split_words(text)]


def read_labelled_csv(path: Path) -> Iterator[Located]:
    rows = read_csv(read_pieces(path, newline=""), str(path), "sentence")
    return read_labelled_rows(rows, str(path))


def read_labelled_rows(rows: Iterable[TextRow], name: str) -> Iterator[Located]:
    """Yield a record for each sentence, however the rows are sorted. List all faults at once."""
    sentences: dict[tuple[str, ...], list[_Row]] = defaultdict(list)
    first_identities: dict[str, tuple[str, ...]] = {}  # By the sentence's text.
    for row in map(_Row, rows):
        if not sentences and ("predicate" not in row.cells or not row.roles):
            raise InputError(
                f"{row.place.location}: a table of frames needs the columns 'sentence' and "
                f"'predicate' and one for each role, such as 'ARG0' or '{ROLE_PREFIX}BUYER'"
            )
        text, identity = fold(row.text), tuple(map(row.get, _IDENTITY))
        first_identity = first_identities.setdefault(text, identity)
        sentences[text, *(identity if any(identity) else first_identity)].append(row)
    faults: list[str] = []
    located = [found for group in sentences.values() if (found := _read_sentence(group, faults))]
    if faults:
        raise InputError("\n".join([f"{name}: correct these {len(faults):,} cell(s):", *faults]))
    if skipped := sum(not row.is_checked for group in sentences.values() for row in group):
        if not located:
            raise InputError(
                f"{name}: no row is checked. Put an x under 'checked' in each right one"
            )
        logger.info("%s: passed over %s row(s) that are not checked.", name, f"{skipped:,}")
    yield from located


class _Row:
    def __init__(self, row: TextRow) -> None:
        self.place, self.text = row.place, without_guard(row.text.strip())
        self.cells = {name.strip().lower(): str(cell).strip() for name, cell in row.cells.items()}
        self.roles = {
            name: (role, str(cell).strip())
            for name, cell in row.cells.items()
            if (role := role_of(name))
        }
        self.is_checked = self.cells.get("checked", "x").lower() not in _UNCHECKED
        # Messages give the row's number. That is not its line if a cell has a line break.
        self.where = re.sub(r"line \d+$", f"row {row.place.row}", row.place.location)

    def get(self, column: str) -> str:
        return self.cells.get(column, "")


def _read_sentence(rows: list[_Row], faults: list[str]) -> Located | None:
    if not (checked := [row for row in rows if row.is_checked]):
        return None
    first = max(rows, key=lambda row: bool(row.get("words")))
    if not (words := _words(first)):
        faults += [f"{row.where}, column sentence: it is empty" for row in checked]
        return None
    finder, frames = CellFinder(words), dict[int, Frame]()
    for row in checked:
        if (frame := _read_frame(row, words, finder, faults)) and frame != frames.setdefault(
            frame["predicate"], frame
        ):
            faults.append(f"{row.where}, column predicate: another row has it, with other roles")
    record: dict[str, Any] = {
        **{key: first.get(key) for key in ("id", "document") if first.get(key)},
        "words": words,
        "text": first.text,
        "frames": [frames[word] for word in sorted(frames)],
    }
    # A table may leave predicates out, unless it says `no` under `partial` as our workbooks do.
    if len(checked) < len(rows) or all(row.get("partial") != "no" for row in rows):
        record["partial"] = True
    if parts := {row.get("part").lower() for row in rows} & {"train", "dev"}:
        record[PART_KEY] = min(parts)
    return first.where, cast(Record, record)


def _words(row: _Row) -> list[str]:
    """Take the corpus's own words where the table keeps them, unless the sentence was edited."""
    with suppress(ValueError, TypeError, RecursionError):
        words = json.loads(row.get("words"))
        if isinstance(words, list) and fold("".join(words)) == fold(row.text):
            return words
    return words_of(row.text)


def _read_frame(row: _Row, words: list[str], finder: CellFinder, faults: list[str]) -> Frame | None:
    cells = {name: (role, cell) for name, (role, cell) in row.roles.items() if cell}
    if not row.get("predicate"):
        if cells:
            faults.append(f"{row.where}, column predicate: it is empty, beside roles")
        return None
    # `sgsrl predict` has a quotation under ARG1 too.
    repeats = {("ARG1", cell) for role, cell in cells.values() if role == "ARG1-DSP"}
    cells = {name: pair for name, pair in cells.items() if pair not in repeats}
    has_v = any(role == "V" for role, _ in cells.values())
    pieces: list[tuple[str, str, Piece]] = []
    faults_before = len(faults)
    for column, (role, cell) in ({"predicate": ("V", row.get("predicate"))} | cells).items():
        try:
            in_cell = finder.read(cell, spaced="char_start" in row.cells)
            pieces += [(column, role, piece) for piece in in_cell]
        except InputError as error:
            faults.append(f"{row.where}, column {column}: {error}")
    if len(faults) > faults_before or not pieces:
        return None
    predicate = pieces[0][2]
    _narrow_by_offset(row, words, predicate)
    spans = _place([item for item in pieces if not (has_v and item[0] == "predicate")], row, faults)
    if has_v and len(predicate.places) > 1:
        v_spans = [span for span in spans if span["role"] in ("V", "C-V")]
        predicate.places[:] = [
            place
            for place in predicate.places
            if any(span["start"] <= place[0] < span["end"] for span in v_spans)
        ]
    if len(faults) == faults_before and len(predicate.places) != 1:
        faults.append(f"{row.where}, column predicate: {_ambiguous(predicate)}")
    if len(faults) > faults_before:
        return None
    frame: Frame = {"predicate": predicate.places[0][0], "spans": spans}
    return frame | {"sense": row.get("sense")} if row.get("sense") else frame


def _narrow_by_offset(row: _Row, words: list[str], predicate: Piece) -> None:
    """Narrow the predicate's places by its offset, which the table of `sgsrl predict` has."""
    start, first = row.get("char_start"), row.get("sentence_start")
    if start.isdecimal() and first.isdecimal() and (bounds := locate_words(row.text, words)):
        offset = int(start) - int(first)
        there = [place for place in predicate.places if bounds[place[0]][0] == offset]
        predicate.places[:] = there or predicate.places


def _place(pieces: list[tuple[str, str, Piece]], row: _Row, faults: list[str]) -> list[Span]:
    """Return a span for each piece, and add a fault for each that is ambiguous or overlaps another.

    Spans cannot overlap, so each piece that has only one place rules that place out for the others.
    """
    taken: dict[int, str] = {}
    spans: list[Span] = []
    while pieces:
        column, role, piece = chosen = min(pieces, key=lambda item: len(item[2].places))
        pieces = [other for other in pieces if other is not chosen]
        if len(piece.places) > 1:
            faults.append(f"{row.where}, column {column}: {_ambiguous(piece)}")
            continue
        ((start, end),) = piece.places
        if others := [taken[word] for word in range(start, end) if word in taken]:
            faults.append(f"{row.where}, column {column}: {piece.text!r:.80} overlaps {others[0]}")
        taken |= dict.fromkeys(range(start, end), column)
        spans.append({"role": f"C-{role}" if piece.continues else role, "start": start, "end": end})
        for _, _, other in pieces:
            free = [(first, last) for first, last in other.places if last <= start or end <= first]
            other.places[:] = free or other.places[:1]
    return sorted(spans, key=lambda span: span["start"])


def _ambiguous(piece: Piece) -> str:
    return (
        f"{piece.text!r:.80} could be in more than one place: put #1 after it for the first in "
        "the sentence, #2 for the second, and so on"
    )
