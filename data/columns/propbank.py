"""The columns of the PropBank release's `.gold_conll` and `.gold_skel` files."""

from collections.abc import Iterable, Iterator

from ...core.schema import Located, Record
from .blocks import Block, as_cell, format_columns, word_cells
from .brackets import (
    argument_columns,
    check_column_order,
    parse_column,
    read_constituents,
    read_frames,
)
from .sense_cells import sense_columns, with_sense

_LAYOUT = "file, sentence, word number, word, tag, parse bit, frame file and roleset"


def read_propbank(blocks: Iterable[Block]) -> Iterator[Located]:
    """Yield each sentence's location and its record."""
    for block in blocks:
        record = parse_propbank(block)
        block.check_words(record["words"])
        yield block.location(), record


def parse_propbank(block: Block) -> Record:
    """Read one sentence. Its predicates are the rows that have a roleset."""
    files, sentences, numbers, words, _, parse, _, rolesets, *arguments = block.columns(8, _LAYOUT)
    block.check_numbering(numbers, 0)
    record: Record = {"id": f"{files[0]}:{sentences[0]}", "document": files[0], "words": [*words]}
    if (constituents := read_constituents(block, parse)) is not None:
        record["constituents"] = constituents
    predicates = [row for row, roleset in enumerate(rolesets) if roleset != "-"]
    frames = read_frames(block, predicates, arguments, drop_nested=True)
    check_column_order(block, frames)
    record["frames"] = [
        with_sense(frame, *rolesets[frame["predicate"]].rsplit(".", 1)) for frame in frames
    ]
    return record


def format_propbank(record: Record, sentence: int) -> str:
    """Write a record as the given sentence, from 0, of its document."""
    words = word_cells(record)
    lemmas, numbers = sense_columns(record)
    return format_columns(
        [
            [as_cell(record.get("document") or "document")] * len(words),
            [str(sentence)] * len(words),
            [str(number) for number in range(len(words))],
            words,
            ["XX"] * len(words),
            parse_column(record),
            lemmas,
            ["-" if n == "-" else f"{lemma}.{n}" for lemma, n in zip(lemmas, numbers, strict=True)],
            *argument_columns(record),
        ]
    )
