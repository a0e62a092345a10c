"""Reads and writes `.gold_conll` files: the PropBank release's, and CoNLL-2012's wider ones."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from ...core.schema import Located, Mention, Record
from .blocks import Block, as_cell, format_columns, read_blocks, word_cells
from .brackets import (
    add_constituents,
    argument_columns,
    check_column_order,
    parse_column,
    read_frames,
)
from .mention_cells import read_coreference_column
from .sense_cells import sense_columns, with_sense

END_OF_DOCUMENT = "#end document\n"

_MAX_SENTENCES_BEFORE_MENTION = 1000
_MENTION_OPENS = re.compile(r"\([0-9]")
_PROPBANK_LAYOUT = "file, sentence, word number, word, tag, parse bit, frame file and roleset"
_CONLL2012_LAYOUT = (
    "document, part, word number, word, tag, parse bit, lemma, frameset, word sense, speaker, "
    "named entity, one per predicate and coreference"
)


def read_gold_conll(path: Path) -> Iterator[Located]:
    """Read the PropBank release or CoNLL-2012, whichever the first sentence's columns show."""
    is_propbank, sentences = None, Counter[str]()
    for _, part in groupby(read_blocks(path), lambda block: block.rows[0][:2]):
        # Some of OntoNotes has no coreference labels. Such a part gets no `mentions`, not `[]`.
        first_blocks = list(islice(part, _MAX_SENTENCES_BEFORE_MENTION))
        has_mentions = any(
            _MENTION_OPENS.search(cells[-1]) for block in first_blocks for cells in block.rows
        )
        for block in chain(first_blocks, part):
            if is_propbank is None:
                # The ninth column is a word sense in CoNLL-2012, and holds arguments in PropBank.
                votes = [len(cells) <= 8 or "*" in cells[8] for cells in block.rows]
                is_propbank = 2 * sum(votes) > len(votes)
            record = parse_propbank(block) if is_propbank else _parse_conll2012(block, sentences)
            if has_mentions and not is_propbank:
                record |= with_part(read_coreference_column(block), block.rows[0][1])
            block.check_words(record["words"])
            yield block.location(), record


def with_part(mentions: list[Mention], part: object) -> Any:
    """Return a sentence's keys for coreference. OntoNotes links mentions only inside a part."""
    number = str(part).lstrip("0")
    return {"mentions": mentions} | ({"document_part": number} if number else {})


def parse_propbank(block: Block) -> Record:
    """Read one sentence. Its words may be a skeleton's placeholders."""
    return _parse_columns(block, block.columns(8, _PROPBANK_LAYOUT))


def _parse_conll2012(block: Block, sentences: Counter[str]) -> Record:
    """Read one sentence, whose id is `document:part:sentence`. `sentences` counts each part's."""
    columns = block.columns(12, _CONLL2012_LAYOUT)
    # A lemma without a frameset is not a predicate. DKPro writes `go.02` in place of `02`.
    rolesets = [
        frameset if frameset == "-" or "." in frameset else f"{lemma}.{frameset}"
        for lemma, frameset in zip(columns[6], columns[7], strict=True)
    ]
    record = _parse_columns(block, [*columns[:7], rolesets, *columns[11:-1]])
    part = record["id"]  # The first two columns hold the document and its part.
    sentences[part] += 1
    return record | {"id": f"{part}:{sentences[part] - 1}"}


def _parse_columns(block: Block, columns: Sequence[Sequence[str]]) -> Record:
    """Read a sentence from columns in PropBank's layout. A predicate is a row with a roleset."""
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
        [*_first_columns(record, sentence), lemmas, rolesets, *argument_columns(record)]
    )


def format_conll2012(record: Record, sentence: int) -> str:
    """Write a record as the given sentence, from 0, of its document."""
    columns = _first_columns(record, 0)
    blank, entities = ["-"] * len(record["words"]), ["*"] * len(record["words"])
    heading = f"#begin document ({columns[0][0]}); part 000\n" if sentence == 0 else ""
    return heading + format_columns(
        [*columns, *sense_columns(record), blank, blank, entities, *argument_columns(record), blank]
    )


def _first_columns(record: Record, number: int) -> list[list[str]]:
    """Return the six columns that both formats begin with. The second holds `number`."""
    length = len(record["words"])
    return [
        [as_cell(record.get("document") or "document")] * length,
        [str(number)] * length,
        [str(position) for position in range(length)],
        word_cells(record),
        ["XX"] * length,
        parse_column(record),
    ]
