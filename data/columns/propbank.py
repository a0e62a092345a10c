"""Reads and writes the columns of the PropBank release's `.gold_conll` and `.gold_skel` files."""

from collections.abc import Iterable, Iterator, Sequence

from ...core.schema import Located, Record
from .blocks import Block, as_cell, format_columns, word_cells
from .brackets import (
    add_constituents,
    argument_columns,
    check_column_order,
    parse_column,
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
    """Read one sentence. Its words may be a skeleton's placeholders."""
    return parse_columns(block, block.columns(8, _LAYOUT))


def parse_columns(block: Block, columns: Sequence[Sequence[str]]) -> Record:
    """Read a sentence from columns in this layout. Its predicates are the rows with a roleset."""
    files, sentences, numbers, words, _, parse, _, rolesets, *arguments = columns
    block.check_numbering(numbers, 0)
    record: Record = {"id": f"{files[0]}:{sentences[0]}", "document": files[0], "words": [*words]}
    add_constituents(record, block, parse)
    frames = read_frames(block, rolesets, arguments, drop_nested=True)
    check_column_order(block, frames)
    record["frames"] = [
        with_sense(frame, *rolesets[frame["predicate"]].rsplit(".", 1)) for frame in frames
    ]
    return record


def format_propbank(record: Record, sentence: int) -> str:
    """Write a record as the given sentence, from 0, of its document."""
    lemmas, numbers = sense_columns(record)
    rolesets = [
        "-" if number == "-" else f"{lemma}.{number}"
        for lemma, number in zip(lemmas, numbers, strict=True)
    ]
    return format_columns(
        [*first_columns(record, sentence), lemmas, rolesets, *argument_columns(record)]
    )


def first_columns(record: Record, number: int) -> list[list[str]]:
    """Return the six columns that CoNLL-2012 also begins with. The second holds `number`."""
    length = len(record["words"])
    return [
        [as_cell(record.get("document") or "document")] * length,
        [str(number)] * length,
        [str(position) for position in range(length)],
        word_cells(record),
        ["XX"] * length,
        parse_column(record),
    ]
