"""Finds the characters that each word of a sentence came from."""

from collections.abc import Iterable

from .spelling import Bounds, skip_spaces
from .typesetting import find_typeset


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
