"""CoNLL-2012's `.gold_conll` columns."""

from collections import Counter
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

END_OF_DOCUMENT = "#end document\n"

_LAYOUT = (
    "document, part, word number, word, tag, parse bit, lemma, frameset, word sense, speaker, "
    "named entity, one per predicate and coreference"
)


def read_conll2012(blocks: Iterable[Block]) -> Iterator[Located]:
    """Yield each sentence's location and its record, whose id is `document:part:sentence`."""
    sentences: Counter[str] = Counter()
    for block in blocks:
        columns = block.columns(12, _LAYOUT)
        documents, parts, numbers, words, _, parse, lemmas, framesets = columns[:8]
        block.check_numbering(numbers, 0)
        block.check_words(words)
        part = f"{documents[0]}:{parts[0]}"
        name = f"{part}:{sentences[part]}"
        record: Record = {"id": name, "document": documents[0], "words": list(words)}
        sentences[part] += 1
        if (constituents := read_constituents(block, parse)) is not None:
            record["constituents"] = constituents
        # A lemma without a frameset is there for its word sense, and is no predicate.
        predicates = [row for row, frameset in enumerate(framesets) if frameset != "-"]
        frames = read_frames(block, predicates, columns[11:-1], drop_nested=True)
        check_column_order(block, frames)
        record["frames"] = [
            # DKPro writes a whole sense, `go.02`, as the frameset.
            with_sense(frame, *[lemmas[row], *framesets[row].rsplit(".", 1)][-2:])
            for row, frame in zip(predicates, frames, strict=True)
        ]
        yield block.location(), record


def format_conll2012(record: Record, sentence: int) -> str:
    """Write a record as the given sentence, from 0, of its document."""
    words = word_cells(record)
    document = as_cell(record.get("document") or "document")
    blank = ["-"] * len(words)
    heading = f"#begin document ({document}); part 000\n" if sentence == 0 else ""
    return heading + format_columns(
        [
            [document] * len(words),
            ["0"] * len(words),
            [str(number) for number in range(len(words))],
            words,
            ["XX"] * len(words),
            parse_column(record),
            *sense_columns(record),
            blank,
            blank,
            ["*"] * len(words),
            *argument_columns(record),
            blank,
        ]
    )
