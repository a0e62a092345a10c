"""Cuts a document's stream of sentences into passages, for rules that read across sentences."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from ..schema import Record, Speaker
from ..syntax import ParsedSentence
from .offsets import word_bounds
from .spelling import Bounds

# A passage that has the first number of sentences ends before the next paragraph that begins with
# a letter, since that does not carry on a quotation. At the second number it ends in any case.
_ENOUGH_SENTENCES = 120
MAX_SENTENCES = 240


class PlacedSentence(ParsedSentence):
    """A sentence that knows its place in a passage, and in its own text."""

    def __init__(self, record: Record, first_word: int, paragraph: int) -> None:
        super().__init__(record)
        self.heads = self.heads or [-1] * len(self.words)  # A corpus may have no tree.
        self.start, self.end = first_word, first_word + len(self.words)
        self.paragraph = paragraph

    @cached_property
    def bounds(self) -> list[Bounds] | None:
        """Return each word's characters in the record's `text`, if it has one that they spell."""
        return word_bounds(self.record)

    def head_of(self, words: range) -> int:
        """Return the first of these words, other than punctuation, that hangs on none of them."""
        tops = (word for word in words if self.heads[word] not in words)
        return min(tops, key=lambda word: self.relations[word] == "punct")

    def part_of(self, words: range) -> range:
        """Return this sentence's share of some of the passage's words, by its own positions."""
        return range(max(words.start - self.start, 0), min(words.stop, self.end) - self.start)

    def locate(self, words: range) -> Speaker:
        """Return the text of some of this sentence's words and, for raw text, their offsets."""
        if not self.bounds:
            return {"text": " ".join(self.words[words.start : words.stop])}
        start, end = self.bounds[words.start][0], self.bounds[words[-1]][1]
        text, offset = self.record["text"][start:end], self.record.get("char_start")
        if not isinstance(offset, int):
            return {"text": text}
        return {"text": text, "char_start": offset + start, "char_end": offset + end}


class Passage:
    """Consecutive sentences of one document. Positions count the words of the whole passage."""

    def __init__(self, records: list[Record]) -> None:
        self.words = [word for record in records for word in record["words"]]
        self.starts = [0, *accumulate(len(record["words"]) for record in records)]
        paragraphs = list(accumulate(bool(record.get("paragraph_start")) for record in records))
        self.has_paragraphs = paragraphs[-1] > 0
        self.sentences = list(map(PlacedSentence, records, self.starts, paragraphs))

    def sentences_in(self, words: range) -> list[PlacedSentence]:
        """Return the sentences that hold some of these words."""
        first = bisect_right(self.starts, words.start) - 1
        return self.sentences[first : bisect_right(self.starts, words.stop - 1)]

    def paragraph_end(self, word: int) -> int:
        """Return the position after the last word of this word's paragraph."""
        paragraph = self.sentence_at(word).paragraph
        return self.starts[bisect_right(self.sentences, paragraph, key=attrgetter("paragraph"))]

    def sentence_at(self, word: int) -> PlacedSentence:
        return self.sentences[bisect_right(self.starts, word) - 1]


def split_passages(records: Iterable[Record]) -> Iterator[Passage]:
    """Yield one document's sentences in passages. Only one passage is held in memory."""
    held: list[Record] = []
    for record in records:
        is_fresh_start = record.get("paragraph_start") and record["words"][0][:1].isalpha()
        if len(held) >= (_ENOUGH_SENTENCES if is_fresh_start else MAX_SENTENCES):
            yield Passage(held)
            held = []
        held.append(record)
    if held:
        yield Passage(held)
