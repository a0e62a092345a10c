"""What the column formats share: a row per word, and a blank line after each sentence."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.errors import InputError
from ...core.schema import Record
from ..text_files import MAX_RECORD_CHARACTERS, check_size, display_name, read_lines

MAX_ROWS = 200_000

_CELL = re.compile(r"[^ \t]+")


@dataclass(slots=True)
class Block:
    """One sentence's rows, with the line of each, and the comment lines before and among them."""

    name: str
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    def location(self, row: int = 0) -> str:
        return f"{self.name}, line {self.lines[row]}"

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.location(row)}: {cause}")

    def columns(self, at_least: int, layout: str) -> list[tuple[str, ...]]:
        """Return the rows as columns. `layout` names the expected columns in an error message."""
        widths = [len(cells) for cells in self.rows]
        usual = widths[0] if len(set(widths)) == 1 else max(widths, key=widths.count)
        for row, width in enumerate(widths):
            if (width < at_least or width != usual) and "\xa0" in "".join(self.rows[row]):
                raise self.error(row, "a no-break space does not separate columns; use a tab")
            if width < at_least:
                raise self.error(row, f"expected the columns {layout}, but found only {width}")
            if width != usual:
                raise self.error(
                    row,
                    f"this row has {width} columns, but line {self.lines[widths.index(usual)]} "
                    f"of the same sentence has {usual}",
                )
        return list(zip(*self.rows, strict=True))

    def check_numbering(self, numbers: Sequence[str], first: int) -> None:
        """Refuse a lost or repeated row, and two sentences run together."""
        for row, number in enumerate(numbers):
            if number != str(first + row):
                raise self.error(
                    row,
                    f"expected word number {first + row}, found {number!r}; "
                    "a row or a blank line is missing or extra",
                )

    def check_words(self, words: Sequence[str]) -> None:
        """Refuse a file that has placeholders in place of its words."""
        if all(word == "[WORD]" for word in words):
            raise self.error(
                0,
                "the words are [WORD] placeholders: this is a skeleton (.gold_skel) file. Fill in "
                "the words from the LDC's treebank with the scripts that come with the skeletons",
            )


def split_cells(line: str) -> list[str]:
    """Split at tabs and spaces only: a no-break space is part of a word."""
    return line.split() if line.isascii() else _CELL.findall(line)


def split_tabs(line: str, at_least: int) -> list[str]:
    """Split at tabs if that gives enough cells, as a word may then hold a space. Else at both."""
    cells = [cell.strip(" ") for cell in line.strip().split("\t")]
    return cells if len(cells) >= at_least else split_cells(line.strip())


def read_blocks(
    path: str | Path,
    *,
    split: Callable[[str], list[str]] = split_cells,
    is_row: Callable[[list[str]], bool] | None = None,
    text: str | None = None,
) -> Iterator[Block]:
    """Read a file's sentences. A line that starts with `#` is a comment unless `is_row` is true.

    Pass the file's `text` if it is not on disk. Then `path` only names it in messages.
    """
    name = display_name(path)
    lines = read_lines(path) if text is None else enumerate(text.split("\n"), 1)
    block, size = Block(name), 0
    for number, line in lines:
        line = line.lstrip("\ufeff")  # Files joined with `cat` keep their byte-order marks.
        if not line or line.isspace():
            if block.rows:
                yield block
                block, size = Block(name), 0
            continue
        if (size := size + len(line)) > MAX_RECORD_CHARACTERS:
            check_size(size, f"{name}, line {number}")
        if len(block.rows) + len(block.comments) >= MAX_ROWS:
            raise InputError(f"{name}, line {number}: no sentence has ended in {MAX_ROWS:,} lines")
        cells = split(line)
        if cells[0].startswith("#") and not (is_row and is_row(cells)):
            block.comments.append(line.strip())
        else:
            block.rows.append(cells)
            block.lines.append(number)
    if block.rows:
        yield block


def format_columns(columns: Sequence[Sequence[str]]) -> str:
    """Write one sentence, with the blank line that ends it."""
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"


def as_cell(text: object) -> str:
    """Make a name, such as a document's or a lemma, fit in one cell."""
    return "_".join(str(text).split()).lstrip("#\ufeff") or "_"


def word_cells(record: Record) -> list[str]:
    """Return the words. Refuse a word that a reader would not get back unchanged."""
    for word in record["words"]:
        if split_cells(word) != [word] or re.search("^\ufeff|[\r\n\0]", word):
            raise InputError(f"the word {word!r} cannot be a cell of a column file; use .jsonl")
    return record["words"]
