"""Reads and writes CoNLL-2012's `.gold_conll` columns, which extend the PropBank release's."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ...core.schema import Located, Record
from .blocks import Block, format_columns
from .brackets import argument_columns
from .propbank import first_columns, parse_columns
from .sense_cells import sense_columns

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
        _, _, _, words, _, _, lemmas, framesets = columns[:8]
        block.check_words(words)
        # A lemma without a frameset is not a predicate. DKPro writes `go.02` in place of `02`.
        rolesets = [
            frameset if frameset == "-" or "." in frameset else f"{lemma}.{frameset}"
            for lemma, frameset in zip(lemmas, framesets, strict=True)
        ]
        record = parse_columns(block, [*columns[:7], rolesets, *columns[11:-1]])
        part = record["id"]  # The first two columns hold the document and its part.
        yield block.location(), record | {"id": f"{part}:{sentences[part]}"}
        sentences[part] += 1


def format_conll2012(record: Record, sentence: int) -> str:
    """Write a record as the given sentence, from 0, of its document."""
    columns = first_columns(record, 0)
    blank, entities = ["-"] * len(record["words"]), ["*"] * len(record["words"])
    heading = f"#begin document ({columns[0][0]}); part 000\n" if sentence == 0 else ""
    return heading + format_columns(
        [*columns, *sense_columns(record), blank, blank, entities, *argument_columns(record), blank]
    )
