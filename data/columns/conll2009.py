"""CoNLL-2009: words, a dependency tree, senses, and each argument's role on its head word.

Roles keep the file's spelling, because the official scorer compares them as text.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from ...core.errors import InputError
from ...core.frames.headwords import with_head_arguments
from ...core.schema import Frame, Located, Record
from ...core.tags import is_predicate_role
from .blocks import Block, format_columns, read_blocks, split_cells, split_tabs
from .brackets import ordered_frames
from .head_roles import EMPTY_CELLS, read_role_columns

_LAYOUT = (
    "ID, FORM, LEMMA, PLEMMA, POS, PPOS, FEAT, PFEAT, HEAD, PHEAD, DEPREL, PDEPREL and FILLPRED"
)
_COLUMNS = 13  # The shared task's test files end here. Others go on with PRED and the arguments.
_UNKNOWN_SENSE = ".XX"


def is_conll2009_row(line: str) -> bool:
    """Tell whether a line is a sentence's first row."""
    cells = _split(line)
    return (
        len(cells) >= _COLUMNS
        and cells[0] == "1"
        and all(re.fullmatch(r"[0-9]+|[_-]", head) for head in cells[8:10])
        and cells[12] in ("Y", *EMPTY_CELLS)
        and not (cells[6].isdigit() or cells[10].isdigit())  # CoNLL-U has its HEAD in the seventh.
    )


def read_conll2009(path: str | Path) -> Iterator[Located]:
    """Yield each sentence's location and its record.

    As in the official scorer, a predicate is a row with a sense. Only in a file without any senses
    does FILLPRED mark the predicates.
    """
    rows = (cells for block in read_blocks(path, split=_split) for cells in block.rows)
    senses = (sense for cells in rows for sense in cells[_COLUMNS : _COLUMNS + 1])
    # A pipe can be read only once, so we cannot look ahead in it.
    has_senses = not Path(path).is_file() or any(sense not in EMPTY_CELLS for sense in senses)
    for block in read_blocks(path, split=_split):
        columns = block.columns(_COLUMNS, _LAYOUT)
        block.check_numbering(columns[0], 1)
        frames = _read_frames(block, columns, has_senses and len(columns) > _COLUMNS)
        record: Record = {"words": list(columns[1]), "argument_kind": "heads", "frames": frames}
        yield block.location(), _with_tree(record, block, columns)


def format_conll2009(record: Record) -> str:
    """Write one sentence. The role of a span goes to its head words."""
    frames = ordered_frames(with_head_arguments(record))
    words = list(map(_as_cell, record["words"]))
    blank = ["_"] * len(words)
    marks, senses = blank.copy(), blank.copy()
    for frame in frames:
        row = frame["predicate"]
        sense = frame.get("sense") or (frame.get("lemma") or words[row]) + _UNKNOWN_SENSE
        marks[row], senses[row] = "Y", _as_cell(sense)
    numbers = [str(number) for number in range(1, len(words) + 1)]
    heads = list(map(str, record.get("heads") or blank))
    relations = list(map(_as_cell, record.get("relations") or blank))
    syntax = [numbers, words, *[blank] * 6, heads, heads, relations, relations]
    roles = (_role_column(frame, len(words)) for frame in frames)
    return format_columns([*syntax, marks, senses, *roles])


def _as_cell(text: str) -> str:
    """Put `_` for white space, at which the official scorer would split the cell."""
    return re.sub(r"[\s\0]", "_", text) or "_"


def _role_column(frame: Frame, length: int) -> list[str]:
    roles: list[list[str]] = [[] for _ in range(length)]
    for span in frame["spans"]:
        if span["role"] in EMPTY_CELLS or re.search(r"[|\s\0]", span["role"]):
            raise InputError(
                f"the role {span['role']!r} cannot go in a CoNLL-2009 file; use .jsonl"
            )
        if not is_predicate_role(span["role"]):
            roles[span["start"]].append(span["role"])
    return ["|".join(cell) or "_" for cell in roles]


def _split(line: str) -> list[str]:
    cells = split_tabs(line, _COLUMNS)
    return cells if all(cells) else split_cells(line.strip())  # A run of tabs is one separator.


def _read_frames(block: Block, columns: list[tuple[str, ...]], has_senses: bool) -> list[Frame]:
    marks, *labels = columns[_COLUMNS - 1 :]
    if not has_senses and all(set(column).issubset(EMPTY_CELLS) for column in labels):
        return [{"predicate": row} for row, mark in enumerate(marks) if mark == "Y"]
    senses, *arguments = labels
    if not arguments:
        return [
            {"predicate": row, "sense": sense}
            for row, sense in enumerate(senses)
            if sense not in EMPTY_CELLS
        ]
    frames = read_role_columns(block, senses, arguments)
    for frame in frames:
        if (sense := senses[frame["predicate"]]).endswith(_UNKNOWN_SENSE):
            frame["sense"], frame["lemma"] = None, sense.removesuffix(_UNKNOWN_SENSE)
    return frames


def _with_tree(record: Record, block: Block, columns: list[tuple[str, ...]]) -> Record:
    """Add the gold tree or, if the file has none, the parser's tree in the columns beside it."""
    for heads, relations in zip(columns[8:10], columns[10:12], strict=True):
        if not set(heads).issubset(EMPTY_CELLS):
            for row, head in enumerate(heads):
                if not re.fullmatch("[0-9]{1,9}", head):
                    raise block.error(row, f"a head must be a word's number or 0, got {head!r}")
            record["heads"] = list(map(int, heads))
            if set(relations).isdisjoint(EMPTY_CELLS):
                record["relations"] = list(relations)
            break
    return record
