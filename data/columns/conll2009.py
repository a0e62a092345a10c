"""CoNLL-2009: words, a dependency tree, and predicates with their senses.

Its arguments are single head words, not spans. So the frames get no `spans`, and neither training
nor scoring can take a head word for a whole argument.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from ...core.schema import Frame, Located, Record
from .blocks import Block, read_blocks, split_cells

_LAYOUT = (
    "ID, FORM, LEMMA, PLEMMA, POS, PPOS, FEAT, PFEAT, HEAD, PHEAD, DEPREL, PDEPREL and FILLPRED"
)
_COLUMNS = 13  # The shared task's test files end here. Others go on with PRED and the arguments.
_EMPTY = ("_", "-", "")


def is_conll2009_row(line: str) -> bool:
    """Tell whether a line is a sentence's first row."""
    cells = _split(line)
    return (
        len(cells) >= _COLUMNS
        and cells[0] == "1"
        and all(re.fullmatch(r"[0-9]+|[_-]", head) for head in cells[8:10])
        and cells[12] in ("Y", *_EMPTY)
        and not cells[10].isdigit()
    )


def read_conll2009(path: str | Path) -> Iterator[Located]:
    for block in read_blocks(path, split=_split):
        columns = block.columns(_COLUMNS, _LAYOUT)
        block.check_numbering(columns[0], 1)
        senses = columns[13] if len(columns) > _COLUMNS else ("_",) * len(block.rows)
        frames: list[Frame] = [
            {"predicate": row} if sense in _EMPTY else {"predicate": row, "sense": sense}
            for row, (mark, sense) in enumerate(zip(columns[12], senses, strict=True))
            if mark == "Y" or sense not in _EMPTY
        ]
        record: Record = {"words": list(columns[1]), "frames": frames}
        yield block.location(), _with_tree(record, block, columns)


def _split(line: str) -> list[str]:
    # Between tabs a word may hold a space.
    cells = [cell.strip(" ") for cell in line.strip().split("\t")]
    return cells if len(cells) >= _COLUMNS and all(cells) else split_cells(line.strip())


def _with_tree(record: Record, block: Block, columns: list[tuple[str, ...]]) -> Record:
    """Add the gold tree or, if the file has none, the parser's tree in the columns beside it."""
    for heads, relations in zip(columns[8:10], columns[10:12], strict=True):
        if not set(heads).issubset(_EMPTY):
            for row, head in enumerate(heads):
                if not re.fullmatch("[0-9]{1,9}", head):
                    raise block.error(row, f"a head must be a word's number or 0, got {head!r}")
            record["heads"] = list(map(int, heads))
            if set(relations).isdisjoint(_EMPTY):
                record["relations"] = list(relations)
            break
    return record
