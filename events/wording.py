"""Writes a sentence's words with the spacing that its text has."""

from itertools import pairwise

from ..core.frames.display import one_line, sentence_text, source_name
from ..core.languages.english.naming import better_name, without_article
from ..core.schema import Frame, Phrase, Record, Span
from ..words_sgsrl import word_bounds


def spaced_words(record: Record) -> list[str]:
    """Return each word, safe to show, with a space after it if the written sentence has one."""
    words = [one_line(word) for word in record["words"]]
    text = sentence_text(record)
    if not (bounds := word_bounds(record | {"text": text})):
        return [f"{word} " for word in words]
    if record.get("multiword_tokens"):  # The last word of such a token shows it, as it is written.
        starts = [*(start for start, _ in bounds), len(text)]
        written = [text[start:end] for start, end in pairwise(starts)]
        return [one_line(word) + " " * word[-1:].isspace() for word in written]
    gaps = [end < start for (_, end), (start, _) in pairwise(bounds)]
    return [word + " " * gap for word, gap in zip(words, [*gaps, False], strict=True)]


def named_source(record: Record, frame: Frame) -> str | None:
    """Return the name of the frame's source if that is sure, and else its words."""
    text = source_name(record, frame)
    name = better_name(frame.get("source"), text)
    return one_line(without_article(name)) if name else text or None


class Wording:
    """Writes out parts of a sentence, with one space wherever its text has white space."""

    def __init__(self, record: Record) -> None:
        self.words, self.text = record["words"], sentence_text(record)
        self.bounds = word_bounds(record | {"text": self.text}) if "text" in record else None
        self._has_multiword_tokens = bool(record.get("multiword_tokens"))

    def of(self, phrase: Span | Phrase) -> str:
        words, bounds = self.words, self.bounds
        if bounds and self._has_multiword_tokens:
            start, end = bounds[phrase["start"]][0], bounds[phrase["end"] - 1][1]
            return " ".join(self.text[start:end].split())
        return words[phrase["start"]] + "".join(
            (" " if not bounds or bounds[word - 1][1] < bounds[word][0] else "") + words[word]
            for word in range(phrase["start"] + 1, phrase["end"])
        )
