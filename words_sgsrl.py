"""Finds words again in the text that they came from."""

from typing import cast

from .core.schema import Record, Speaker
from .core.text.offsets import locate_words as locate_words
from .core.text.offsets import word_bounds as word_bounds


def locate_spans(record: Record) -> Record:
    """Give each span of a sentence from raw text its exact text and character offsets, in place.

    If the words have been edited so that they no longer spell the text, spans get no offsets.
    """
    text, offset = record.get("text"), record.get("char_start")
    if not isinstance(text, str) or not isinstance(offset, int):
        return record
    if not record["frames"] or (bounds := word_bounds(record)) is None:
        return record
    for frame in record["frames"]:
        source = frame.get("source")
        parties = (party for span in frame["spans"] for party in span.get("parties", ()))
        sources = [source] if source and "start" in source else []
        for phrase in (*frame["spans"], *parties, *sources):
            start, end = bounds[phrase["start"]][0], bounds[phrase["end"] - 1][1]
            cast(Speaker, phrase).update(
                {"text": text[start:end], "char_start": offset + start, "char_end": offset + end}
            )
    return record
