"""A table of frames as a corpus: a row for each predicate, and a column for each role."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, cast

from ..core.errors import InputError
from ..core.languages.english.language import ENGLISH
from ..core.schema import PART_KEY, Frame, Located, Record, Span
from ..core.tags import is_predicate_role
from ..core.text.language import Language
from ..core.text.typesetting import Mended
from ..data.tables.text_rows import TextRow, read_csv
from ..data.text_files import read_pieces
from ..words_sgsrl import locate_words
from .role_cells import CellFinder, Piece, fold
from .row_groups import group_rows, retyped_sentences
from .table_row import TableRow, unread_columns

logger = logging.getLogger(__name__)


def words_of(sentence: str, language: Language = ENGLISH) -> list[str]:
    """Split a sentence. A workbook stores its words unless they are English, and just these."""
    text = Mended(sentence, language).text
    return [text[start:end] for start, end in language.split_words(text)]


def read_labelled_csv(path: Path, language: Language = ENGLISH) -> Iterator[Located]:
    rows = read_csv(read_pieces(path, newline=""), str(path), "sentence")
    return read_labelled_rows(rows, str(path), language)


def read_labelled_rows(
    text_rows: Iterable[TextRow], name: str, language: Language = ENGLISH
) -> Iterator[Located]:
    """Yield a record for each sentence, however the rows are sorted. List all faults at once."""
    rows = list(map(TableRow, text_rows))
    _check_layout(rows)
    # A row with no sentence and no labels stands for an input that had no frames.
    rows = [row for row in rows if row.text or row.get("predicate") or _role_cells(row)]
    groups = group_rows(rows)
    faults = [*(fault for row in rows for fault in row.faults()), *retyped_sentences(groups)]
    located = [found for group in groups if (found := _read_sentence(group, faults, language))]
    faults += unread_columns(
        [
            (row, CellFinder(_words(row, language)))
            for row in rows
            if row.is_checked and row.other_cells()
        ]
    )
    if faults:
        heading = f"{name}: correct these {len(faults):,} cell(s)"
        if rows[0].is_from_predict:
            heading += ", or write the frames as .xlsx or .jsonl, which say where each span is"
        raise InputError("\n".join([f"{heading}:", *faults]))
    if skipped := sum(not row.is_checked for row in rows):
        if not located:
            raise InputError(
                f"{name}: no row is checked. Put an x under 'checked' in each right one"
            )
        logger.info("%s: passed over %s row(s) that are not checked.", name, f"{skipped:,}")
    yield from located


def _check_layout(rows: list[TableRow]) -> None:
    """Refuse a header that lacks a column, and a row whose cells are under the wrong headings."""
    for first_row in {row.sheet: row for row in reversed(rows)}.values():
        first_row.check_header()
    layouts = {(row.sheet, str(row.draft.get("columns"))) for row in rows if row.draft}
    reviews = Counter(sheet for sheet, _ in layouts)
    for row in rows:
        if sign := row.misplaced(among_reviews=reviews[row.sheet] > 1):
            raise InputError(
                f"{row.where}: this row does not fit the header, as {sign}. Paste a review that "
                "has other columns into a sheet of its own, with its header"
            )


def _read_sentence(rows: list[TableRow], faults: list[str], language: Language) -> Located | None:
    if not (checked := [row for row in rows if row.is_checked]):
        return None
    # A row that a person added has no `id`, or one that was raised when the row was filled down.
    first = min(rows, key=lambda row: (not any(row.identity), len(row.get("id")), row.get("id")))
    if not (words := _words(max([first, *rows], key=lambda row: bool(row.get("words"))), language)):
        faults += [f"{row.where}, column sentence: it is empty" for row in checked]
        return None
    finder, frames = CellFinder(words), dict[int, Frame]()
    for row in checked:
        if not (frame := _read_frame(row, words, finder, faults)):
            continue
        if sense := row.sense(words[frame["predicate"]], rows):
            frame["sense"] = sense
        if frame != frames.setdefault(frame["predicate"], frame):
            faults.append(f"{row.where}, column predicate: another row has it, with other labels")
    record: dict[str, Any] = {
        **{key: first.get(key) for key in ("id", "document", "argument_kind") if first.get(key)},
        "words": words,
        "text": first.text,
        "frames": [frames[word] for word in sorted(frames)],
    }
    # A table may leave predicates out, unless it says `no` under `partial` as our workbooks do.
    if len(checked) < len(rows) or all(row.get("partial") != "no" for row in rows):
        record["partial"] = True
    if parts := {row.part for row in rows} & {"train", "dev"}:
        record[PART_KEY] = "dev" if "dev" in parts else "train"
    return first.where, cast(Record, record)


def _words(row: TableRow, language: Language) -> list[str]:
    """Take the corpus's own words where the table keeps them, unless the sentence was edited."""
    words = [str(word) for word in row.json("words", list)]
    return words if fold("".join(words)) == fold(row.text) else words_of(row.text, language)


def _role_cells(row: TableRow) -> dict[str, tuple[str, str]]:
    return {name: (role, cell) for name, (role, cell) in row.roles.items() if cell}


def _read_frame(
    row: TableRow, words: list[str], finder: CellFinder, faults: list[str]
) -> Frame | None:
    cells = _role_cells(row)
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
            in_cell = finder.read(cell, spaced=row.is_from_predict)
            pieces += [(column, role, piece) for piece in in_cell]
        except InputError as error:
            faults.append(f"{row.where}, column {column}: {error}")
    if len(faults) > faults_before or not pieces:
        return None
    predicate = pieces[0][2]
    _narrow_by_offset(row, words, predicate)
    spans = _place([item for item in pieces if not (has_v and item[0] == "predicate")], row, faults)
    if has_v:
        v_spans = [span for span in spans if is_predicate_role(span["role"])]
        predicate.places[:] = [
            place
            for place in predicate.places
            if any(span["start"] <= place[0] < span["end"] for span in v_spans)
        ]
    if len(faults) == faults_before and len(predicate.places) != 1:
        fault = _ambiguous(predicate) if predicate.places else "it is not among the words under V"
        faults.append(f"{row.where}, column predicate: {fault}")
    if len(faults) > faults_before:
        return None
    return {"predicate": predicate.places[0][0], "spans": spans}


def _narrow_by_offset(row: TableRow, words: list[str], predicate: Piece) -> None:
    """Narrow the predicate's places by its offset, which the table of `sgsrl predict` has."""
    start, first = row.get("char_start"), row.get("sentence_start")
    if start.isdecimal() and first.isdecimal() and (bounds := locate_words(row.text, words)):
        offset = int(start) - int(first)
        there = [place for place in predicate.places if bounds[place[0]][0] == offset]
        predicate.places[:] = there or predicate.places


def _place(pieces: list[tuple[str, str, Piece]], row: TableRow, faults: list[str]) -> list[Span]:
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
