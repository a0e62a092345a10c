"""Writes a sentence's words with the spacing that its text has."""

from itertools import pairwise

from ..core.frames.display import one_line, sentence_text, source_name
from ..core.languages.english.naming import better_name, without_article
from ..core.schema import Frame, Phrase, Record, Span
from ..words_sgsrl import locate_words


def spaced_words(record: Record) -> list[str]:
    """Return each word, safe to show, with a space after it if the written sentence has one."""
    words = [one_line(word) for word in record["words"]]
    bounds = locate_words(sentence_text(record), record["words"])
    if not bounds:
        return [f"{word} " for word in words]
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
        self.bounds = locate_words(self.text, self.words) if "text" in record else None

    def of(self, phrase: Span | Phrase) -> str:
        words, bounds = self.words, self.bounds
        return words[phrase["start"]] + "".join(
            (" " if not bounds or bounds[word - 1][1] < bounds[word][0] else "") + words[word]
            for word in range(phrase["start"] + 1, phrase["end"])
        )
