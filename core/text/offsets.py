"""Finds the characters that each word of a sentence came from."""

from collections.abc import Iterable

from ..schema import Record
from .spelling import Bounds, skip_spaces
from .typesetting import find_typeset


def word_bounds(record: Record) -> list[Bounds] | None:
    """Return each word's bounds in the record's `text`, if it has one that its words spell.

    A word of a multiword token has the bounds of the whole token, as `em` and `o` have those of
    `no`. If all its words are pieces of it, as in `disse-lhe`, each has the bounds of its piece.
    """
    text, words = record.get("text"), record["words"]
    if not isinstance(text, str):
        return None
    if not (multiword := record.get("multiword_tokens")):
        return locate_words(text, words)
    tokens, position = [], 0  # Each token, with its words.
    for token in multiword:
        tokens += [(word, [word]) for word in words[position : token["start"]]]
        tokens.append((token["text"], words[token["start"] : (position := token["end"])]))
    tokens += [(word, [word]) for word in words[position:]]
    if (located := locate_words(text, (token for token, _ in tokens))) is None:
        return None
    bounds = []
    for (_, parts), (start, end) in zip(tokens, located, strict=True):
        pieces = locate_words(text[start:end].replace("-", " "), parts)
        bounds += [
            (start + first, start + last)
            for first, last in (len(parts) > 1 and pieces) or [(0, end - start)] * len(parts)
        ]
    return bounds if len(bounds) == len(words) else None


def locate_words(text: str, words: Iterable[str]) -> list[Bounds] | None:
    """Return each word's bounds in the text, or None if the words do not spell the text."""
    bounds, end = [], 0
    for word in words:
        start = text.find(word, end, end + len(word) + 1)
        is_next = start == end or (start > end and text[end] == " ")  # Nearly every word is.
        if is_next or text.startswith(word, start := skip_spaces(text, end)):
            end = start + len(word)
        elif typeset := find_typeset(text, word, start):
            start, end = typeset
        else:
            return None
        bounds.append((start, end))
    return bounds if skip_spaces(text, end) == len(text) else None
