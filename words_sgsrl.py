"""Finds words again in the text that they came from."""

from collections.abc import Iterable

from .core.schema import Record
from .core.text.spelling import Bounds, skip_spaces
from .core.text.typesetting import find_typeset


def locate_words(text: str, words: Iterable[str]) -> list[Bounds] | None:
    """Return each word's bounds in the text, or None if the words do not spell the text."""
    bounds, end = [], 0
    for word in words:
        start = end if text.startswith(word, end) else skip_spaces(text, end)
        if text.startswith(word, start):
            end = start + len(word)
        elif typeset := find_typeset(text, word, start):
            start, end = typeset
        else:
            return None
        bounds.append((start, end))
    return bounds if skip_spaces(text, end) == len(text) else None


def locate_spans(record: Record) -> Record:
    """Give each span of a sentence from raw text its exact text and character offsets, in place.

    If the words have been edited so that they no longer spell the text, spans get no offsets.
    """
    text, offset = record.get("text"), record.get("char_start")
    if not isinstance(text, str) or not isinstance(offset, int):
        return record
    if not record["frames"] or (bounds := locate_words(text, record["words"])) is None:
        return record
    for frame in record["frames"]:
        for phrase in (*frame["spans"], *filter(None, [frame.get("source")])):
            start, end = bounds[phrase["start"]][0], bounds[phrase["end"] - 1][1]
            phrase["text"] = text[start:end]
            phrase["char_start"], phrase["char_end"] = offset + start, offset + end
        for party in (party for span in frame["spans"] for party in span.get("parties", ())):
            party["text"] = text[bounds[party["start"]][0] : bounds[party["end"] - 1][1]]
    return record
