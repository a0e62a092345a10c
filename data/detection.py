"""Tell a file's format: by its name, or by its first row where the name does not say."""

import re
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from ..core.errors import InputError
from .columns.blocks import Block, split_cells
from .columns.brackets import parse_cell
from .columns.conll2005 import is_pasted_row
from .columns.deep_srl import is_deep_srl
from .text_files import plain_name, read_pieces

# "conll2012" stands for the PropBank release's columns too: they share an extension.
_NAMES = {
    "jsonl": r".*\.(jsonl|ndjson|json)",
    "props": r".*\.props",
    "words": r".*\.words",
    "conllu": r".*\.conllu",
    "conll2012": r".*\.(\w+_(conll|skel)|conll(20)?12)",
    "conll2005": r".*\.conll(20)?05|(train|dev|devel)-set|test\.(wsj|brown)",
    "conll": r".*\.conll",
}


def format_by_name(path: str | Path) -> str | None:
    """Give the format that a name stands for. "conll" says only that the file has columns."""
    name = plain_name(path)
    return next((kind for kind, names in _NAMES.items() if re.fullmatch(names, name)), None)


def format_by_content(path: Path) -> str:
    number, line = first_row(path)
    if not line:
        raise InputError(f"{path}: the file has no records")
    if kind := format_of_row(line):
        return kind
    raise InputError(
        f"{path}, line {number}: this is not a corpus in a known format: JSONL, .props, "
        "CoNLL-2005, CoNLL-2012, PropBank, CoNLL-U or deep_srl's"
    )


def first_row(path: Path) -> tuple[int, str]:
    """Give the number and the start of the first line that is neither blank nor a comment."""
    for number, pieces in groupby(read_pieces(path), key=itemgetter(0)):
        if is_row(line := next(pieces)[1]):
            return number, line
    return 0, ""


def is_row(line: str) -> bool:
    cells = split_cells(line.strip())
    return bool(cells) and (not cells[0].startswith("#") or is_pasted_row(cells))


def format_of_row(line: str) -> str | None:
    if is_deep_srl(line):
        return "deep_srl"
    cells = split_cells(line.strip())
    if len(cells) >= 8 and cells[1].isdigit() and cells[2].isdigit() and cells[5] != "_":
        return "conll2012"
    if all(map(parse_cell, cells[1:])) and (len(cells) > 1 or cells == ["-"]):
        return "props"
    if len(cells) >= 5 and parse_cell(cells[3]):
        return "conll2005"
    if len(cells) >= 10 and re.fullmatch(r"1(-[0-9]+)?", cells[0]) and "_" in cells:
        return "conllu"
    return "jsonl" if re.match(r'\s*(\[\s*)?(\{\s*("|$)|$)', line) else None


def has_propbank_columns(block: Block) -> bool:
    """Tell the PropBank release from CoNLL-2012, whose ninth column is a word sense."""
    votes = [len(cells) <= 8 or "*" in cells[8] for cells in block.rows]
    return 2 * sum(votes) > len(votes)
