"""The official scorer's `.props` format: a lemma column, then one column per predicate."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...core.schema import Frame, Located, Record
from .blocks import Block, format_columns, read_blocks
from .brackets import argument_columns, read_frames
from .sense_cells import sense_columns, with_sense


def read_props(path: str | Path) -> Iterator[Located]:
    """Yield each sentence's location and its record, in which `-` stands for every word."""
    for block in read_props_blocks(path):
        words = ["-"] * len(block.rows)
        yield block.location(), {"words": words, "wordless": True, "frames": parse_props(block)}


def read_props_blocks(path: str | Path) -> Iterator[Block]:
    return read_blocks(path, is_row=lambda cells: len(cells) > 1 and "*" in cells[1])


def parse_props(block: Block, numbers: Sequence[str] | None = None) -> list[Frame]:
    """Read one sentence's frames. `numbers` is the column of senses, if there is one."""
    lemmas, *arguments = block.columns(1, "lemma and one per predicate")
    return [
        with_sense(frame, lemmas[row := frame["predicate"]], numbers[row] if numbers else "-")
        for frame in read_frames(block, lemmas, arguments)
    ]


def format_props(record: Record) -> str:
    """Write one sentence, with the blank line that ends it."""
    # srl-eval.pl drops a proposition whose lemma is not the gold one.
    lemmas, _ = sense_columns(record, targets=True)
    return format_columns([lemmas, *argument_columns(record)])
