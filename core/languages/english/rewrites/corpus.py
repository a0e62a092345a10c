"""What a rewrite needs beside its sentence: random numbers, and facts about the other sentences."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from ....schema import Record
from ....syntax import ParsedSentence
from .grammar import subject_of

_MAX_WORDS = 25


class Corpus:
    def __init__(self, records: Sequence[Record], seed: int) -> None:
        self.random = Random(seed)
        self.sentences = [ParsedSentence(record) for record in records if _is_rewritable(record)]
        # The subjects of `say`, each with its sentence. A new quotation borrows its speaker here.
        self.speakers = [
            (sentence, subject)
            for sentence in self.sentences
            for verb, frame in sentence.frames.items()
            if frame.get("sense") == "say.01"
            and (subject := subject_of(sentence, verb))
            and sentence.frames.keys().isdisjoint(subject)
            and sentence.words[subject[0]].lower() not in ("who", "that", "which", "it")
        ]
        # First words are not counted, since they have a capital letter whatever they are.
        self._counts = Counter(word for record in records for word in record["words"][1:])

    def mid_sentence_form(self, sentence: ParsedSentence, position: int) -> str:
        """Return the word without its capital letter, if it has one only because it comes first."""
        word = sentence.words[position]
        is_usually_lower = self._counts[word.lower()] > self._counts[word] and word != "I"
        return word.lower() if position == 0 and is_usually_lower else word

    def is_name(self, word: str) -> bool:
        return word.istitle() and len(word) > 2 and not self._counts[word.lower()]


def _is_rewritable(record: Record) -> bool:
    has_tree = bool(record.get("relations")) and (record.get("heads") or []).count(0) == 1
    frames = record.get("frames") or []
    is_labelled = bool(frames) and all(frame.get("spans") is not None for frame in frames)
    return has_tree and is_labelled and len(record["words"]) <= _MAX_WORDS
