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
_LONGEST_PART = 40


class Mended:
    """A passage with whole words and one space between them, and the way back to the original."""

    def __init__(self, passage: str, language: Language) -> None:
        parts, end = [], 0
        self._starts, self._shifts = [0], [0]
        for match in _TYPESET.finditer(passage):
            replacement = _replacement(match, language)
            parts += [passage[end : match.start()], replacement]
            end = match.end()
            if saved := len(match[0]) - len(replacement):
                self._shifts.append(self._shifts[-1] + saved)
                self._starts.append(end - self._shifts[-1])
        self.text = "".join(parts) + passage[end:]

    def original(self, start: int, end: int) -> tuple[int, int]:
        """Return the original bounds of the words in `text[start:end]`."""
        first = bisect_right(self._starts, start) - 1
        last = bisect_right(self._starts, end) - 1
        return start + self._shifts[first], end + self._shifts[last]


def find_typeset(text: str, word: str, start: int) -> tuple[int, int] | None:
    """Return the bounds of `word` if the text, from `start` on, has it in a typeset form."""
    position, read = start, 0
    while read < len(word):
        letters = text[position : position + 1]
        letters = LIGATURES.get(letters, letters)
        if letters and word.startswith(letters, read):
            position, read = position + 1, read + len(letters)
        elif gap := _GAP.match(text, position):
            position = gap.end()
            start = start if read else position
        else:
            return None
    return start, position


def _replacement(match: re.Match[str], language: Language) -> str:
    if not match["hyphen"]:
        return "" if match["soft"] else LIGATURES.get(match[0], " ")
    text, (start, end) = match.string, match.span()
    before = _LAST_PART.search(text[max(start - _LONGEST_PART, 0) : start])
    after = _FIRST_PART.match(text, end, end + _LONGEST_PART)
    left, right = (unicodedata.normalize("NFKC", m[0]) if m else "" for m in (before, after))
    if language.is_suspended_hyphen(left, text[end : end + _LONGEST_PART]):
        return match["hyphen"] + " "
    if left.isupper() and right.isupper():
        left, right = left.lower(), right.lower()
    return match["hyphen"] if language.is_compound(left, right) else ""
