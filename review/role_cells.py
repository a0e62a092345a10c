"""Finds the words of a role's cell, as a person typed them, in their sentence.

`the van; a bike` is two arguments, `The van … was old` is one in two pieces, and `it #2` is the
second `it`.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..core.errors import InputError

_SEPARATORS = re.compile(r"(;|…|\.\.\.)")
_NUMBERED = re.compile(r"(.*\S)\s*#\s*(\d{1,4})\s*", re.DOTALL)
_PLAIN_MARKS = str.maketrans("‘’‚`“”«»„–—−‐", "''''" + '"' * 5 + "----", "\u00ad\u2060")  # noqa: RUF001
# What autocorrect makes of two hyphens and of a letter in brackets.
_UNDO_AUTOCORRECT = str.maketrans({"—": "--", "–": "--", "©": "(c)", "®": "(r)", "™": "(tm)"})
_MAX_PIECES = 100


class Piece(NamedTuple):
    """A stretch of a cell, with each `(start, end)` in the sentence that it could be."""

    text: str
    places: list[tuple[int, int]]
    continues: bool


class CellFinder:
    """Finds whole words, whatever their case, their spacing and the style of their marks."""

    def __init__(self, words: Sequence[str]) -> None:
        folded = [fold(word) or "\0" for word in words]
        self._text = "".join(folded)
        self._word_at = {
            offset: index for index, offset in enumerate(accumulate(map(len, folded), initial=0))
        }

    def read(self, cell: str, *, spaced: bool = False) -> list[Piece]:
        """Split a cell into the longest pieces that the sentence has.

        With `spaced`, the two pieces of one argument may be joined by a mere space, as they are in
        the table of `sgsrl predict`.
        """
        parts = _SEPARATORS.split(cell)
        if len(parts) > 2 * _MAX_PIECES and not self.places(cell):
            raise InputError(f"{cell!r:.80} is not in the sentence")
        pieces, first = [], 0
        while first < len(parts):
            continues = first > 0 and parts[first - 1] != ";"
            for last in range(len(parts), first, -2):
                if places := self._numbered_places(text := "".join(parts[first:last]).strip()):
                    pieces.append(Piece(text, places, continues))
                    break
            else:
                pieces += self._halves(text, continues, spaced) if text else []
            first = last + 1
        return pieces

    def write(self, pieces: Sequence[tuple[str, tuple[int, int], bool]]) -> str:
        """Return the cell for pieces that are each `(text, place, continues the one before)`."""
        cell = ""
        for text, place, continues in pieces:
            places = self.places(text)
            number = f" #{1 + places.index(place)}" if place in places and len(places) > 1 else ""
            cell += (" … " if continues else "; " if cell else "") + text + number
        return cell.lstrip()

    def places(self, text: str) -> list[tuple[int, int]]:
        # A CSV file has an apostrophe before what would be a formula.
        variants = (text, text.translate(_UNDO_AUTOCORRECT), text.removeprefix("'"))
        return next(filter(None, (list(self._find(fold(variant))) for variant in variants)), [])

    def _find(self, wanted: str) -> Iterator[tuple[int, int]]:
        offset = -1
        while wanted and (offset := self._text.find(wanted, offset + 1)) >= 0:
            if offset in self._word_at and offset + len(wanted) in self._word_at:
                yield self._word_at[offset], self._word_at[offset + len(wanted)]

    def _numbered_places(self, text: str) -> list[tuple[int, int]]:
        if (places := self.places(text)) or not (numbered := _NUMBERED.fullmatch(text)):
            return places
        return self.places(numbered[1])[int(numbered[2]) - 1 :][:1] if int(numbered[2]) else []

    def _halves(self, text: str, continues: bool, spaced: bool) -> list[Piece]:
        for space in reversed(
            [offset for offset, letter in enumerate(text) if letter == " " and spaced]
        ):
            before, after = text[:space], text[space + 1 :]
            if (first := self.places(before)) and (second := self.places(after)):
                return [Piece(before, first, continues), Piece(after, second, True)]
        raise InputError(
            f"{text!r:.80} is not in the sentence: copy whole words from it, "
            "with ... between two pieces of one argument"
        )


def fold(text: str) -> str:
    """Return a text without the case, spacing and styles of punctuation that typing may change."""
    plain = unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN_MARKS)
    return "".join(plain.split())
