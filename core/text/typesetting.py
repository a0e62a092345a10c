"""Undoes what typesetting does to words: breaks at a line's end, soft hyphens and ligatures."""

import re
import unicodedata
from bisect import bisect_right

from .language import Language
from .spelling import LIGATURES, SPACE

_NEW_LINE = r"[ \t]*(?:\r\n?|\n)[ \t\f]*"
_GAP = re.compile(rf"[-\u2010\u00ad]?{_NEW_LINE}|\u00ad+")
_TYPESET = re.compile(
    rf"""
      (?<=[^\W_])(?P<hyphen>[-\u2010]){_NEW_LINE}(?=[^\W_])
    | (?<=[^\W_])(?P<soft>\u00ad+)(?:{_NEW_LINE})?(?=[^\W_])
    | [{"".join(LIGATURES)}]
    | [{SPACE}]{{2,}} | (?!\ )[{SPACE}]
    """,
    re.VERBOSE,
)
_LAST_PART = re.compile(r"[\w\u00ad\u2010-]*\Z")
_FIRST_PART = re.compile(r"[\w\u00ad\u2010-]*")
_MAX_PART_LENGTH = 40  # This many characters are read on each side of a hyphen.


class Mended:
    """A passage whose `text` has whole words with one space between them.

    It remembers how far each stretch has moved, so that offsets can be mapped to the original.
    """

    def __init__(self, passage: str, language: Language) -> None:
        parts, end = [], 0
        self._starts, self._shifts = [0], [0]
        for match in _TYPESET.finditer(passage):
            replacement = _replacement(match, language)
            parts += [passage[end : match.start()], replacement]
            end = match.end()
            if removed := len(match[0]) - len(replacement):
                self._shifts.append(self._shifts[-1] + removed)
                self._starts.append(end - self._shifts[-1])
        self.text = "".join(parts) + passage[end:]

    def original(self, start: int, end: int) -> tuple[int, int]:
        """Return the original bounds of the words in `text[start:end]`."""
        first = bisect_right(self._starts, start) - 1
        last = bisect_right(self._starts, end) - 1
        return start + self._shifts[first], end + self._shifts[last]


def find_typeset(text: str, word: str, start: int) -> tuple[int, int] | None:
    """Return the bounds of `word` if the text, from `start` on, has it in a typeset form."""
    position, matched = start, 0  # `matched` counts the word's characters that were found.
    while matched < len(word):
        letters = text[position : position + 1]
        letters = LIGATURES.get(letters, letters)
        if letters and word.startswith(letters, matched):
            position, matched = position + 1, matched + len(letters)
        elif gap := _GAP.match(text, position):
            position = gap.end()
            start = start if matched else position
        else:
            return None
    return start, position


def _replacement(match: re.Match[str], language: Language) -> str:
    """Return the plain text for a ligature, white space, or a hyphen at a line's end."""
    if not match["hyphen"]:
        return "" if match["soft"] else LIGATURES.get(match[0], " ")
    text, (start, end) = match.string, match.span()
    before = _LAST_PART.search(text[max(start - _MAX_PART_LENGTH, 0) : start])
    after = _FIRST_PART.match(text, end, end + _MAX_PART_LENGTH)
    left, right = (
        unicodedata.normalize("NFKC", part[0]) if part else "" for part in (before, after)
    )
    if language.is_suspended_hyphen(left, text[end : end + _MAX_PART_LENGTH]):
        return match["hyphen"] + " "
    if left.isupper() and right.isupper():
        left, right = left.lower(), right.lower()
    return match["hyphen"] if language.is_compound(left, right) else ""
