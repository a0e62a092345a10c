"""Cuts a document into sections and passages, and describes their words for the linker.

The linker reads each passage's words together, and links the mentions of a section together. The
cuts depend only on the document, so its entities do not depend on how it was labelled.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from ..features.examples import pad
from ..features.subwords import Subwords
from ..schema import Record
from ..text.blocks import make_blocks
from ..text.passages import Passage

_PASSAGE_SUBWORDS = 256
SECTION_WORDS = 1000  # A section ends with the sentence that brings it to this length.

_OPENING_QUOTES = {"“", "``", "„", "«"}
_CLOSING_QUOTES = {"”", "''", "»"}
# A word has two features beside its relation. One is its case (4 kinds) with its place (first in
# a paragraph, first in a sentence, or later). The other says whether it is in a quotation.
_CASES, _PLACES = 4, 3
WORD_FEATURES = _CASES * _PLACES + 2


class Section(Passage):
    """The sentences whose mentions are linked together, with their words' features."""

    def __init__(self, records: list[Record], subwords: Subwords, relations: Sequence[str]):
        super().__init__(records)
        heads = np.array([head for sentence in self.sentences for head in sentence.heads])
        self.parents = np.where(
            heads < 0, -1, heads + np.repeat(self.starts[:-1], np.diff(self.starts))
        )
        self.quotations = np.array(list(_number_quotations(records)))

        relation_ids = {name: index for index, name in enumerate(relations, 1)}
        names = chain.from_iterable(sentence.relations for sentence in self.sentences)
        places = np.zeros(len(self.words), dtype=np.int64)
        places[self.starts[:-1]] = [1 + bool(record.get("paragraph_start")) for record in records]
        self.features = np.stack(
            [
                places * _CASES + [_case_of(word) for word in self.words],
                _CASES * _PLACES + (self.quotations > 0),
                WORD_FEATURES + np.array([relation_ids.get(name, 0) for name in names]),
            ],
            axis=1,
        )

        self._subwords, by_word = subwords, subwords.of_words(self.words)
        self._pieces = [by_word[word] for word in self.words]
        limit = min(_PASSAGE_SUBWORDS, subwords.room)
        self.passages = _cut_passages(list(map(len, self._pieces)), self.starts, limit)

    def encode(self, passage: range) -> tuple[list[int], list[int]]:
        """Return the encoder's input for a passage, and where each of its words begins in that."""
        pieces, prefix = self._pieces[passage.start : passage.stop], self._subwords.prefix
        starts = list(accumulate(map(len, pieces[:-1]), initial=len(prefix)))
        return [*prefix, *chain.from_iterable(pieces), *self._subwords.suffix], starts


def split_sections(records: Iterable[Record]) -> Iterator[list[Record]]:
    return make_blocks(((record, len(record["words"])) for record in records), SECTION_WORDS)


def passage_inputs(passages: Sequence[tuple[Section, range]]) -> dict[str, Any]:
    """Pad the passages' words into one batch.

    Returns:
        word_features: (passages, words, 3).
        parents: (passages, words), each word's head within its passage, or -1.
        word_mask: (passages, words).
    """
    lengths = np.array([len(words) for _, words in passages])
    mask = np.arange(lengths.max()) < lengths[:, None]
    features, parents = np.zeros((*mask.shape, 3), dtype=np.int64), np.full(mask.shape, -1)
    for row, (section, words) in enumerate(passages):
        features[row, : len(words)] = section.features[words]
        heads = section.parents[words] - words.start
        parents[row, : len(words)] = np.where((heads >= 0) & (heads < len(words)), heads, -1)
    return {"word_features": features, "parents": parents, "word_mask": mask}


def encoder_inputs(passages: Sequence[tuple[Section, range]], padding_id: int) -> dict[str, Any]:
    """Pad the passages' subwords into one batch, for a linker that runs the encoder itself."""
    ids, starts = zip(*(section.encode(words) for section, words in passages), strict=True)
    return {
        "input_ids": pad(ids, padding_id),
        "attention_mask": pad([[1] * len(row) for row in ids], 0),
        "word_starts": pad(starts, 0),
    }


def _cut_passages(sizes: Sequence[int], sentence_starts: Sequence[int], limit: int) -> list[range]:
    """Cut words into runs of at most `limit` subwords, at the ends of sentences where possible."""
    offsets, cuts = [0, *accumulate(sizes)], [0]
    for start, end in pairwise(sentence_starts):
        if start > cuts[-1] and offsets[end] - offsets[cuts[-1]] > limit:
            cuts.append(start)
        if offsets[end] - offsets[start] > limit:
            for word in range(start + 1, end):
                if offsets[word + 1] - offsets[cuts[-1]] > limit:
                    cuts.append(word)
    return [range(start, end) for start, end in pairwise([*cuts, len(sizes)])]


def _case_of(word: str) -> int:
    if word[:1].isupper():
        return 1 + (len(word) > 1 and word.isupper())
    return 0 if word[:1].islower() else 3


def _number_quotations(records: Iterable[Record]) -> Iterator[int]:
    """Give each word the number of its quotation, from 1, or else 0. A paragraph ends one."""
    count, is_open = 0, False
    for record in records:
        is_open = is_open and not record.get("paragraph_start")
        for word in record["words"]:
            if word in _OPENING_QUOTES or (word == '"' and not is_open):
                count, is_open = count + 1, True
            elif word in _CLOSING_QUOTES or word == '"':
                is_open = False
            yield count * is_open
