"""Undoes what typesetting does to words: breaks at a line's end, soft hyphens and ligatures."""

import re
import unicodedata
from bisect import bisect_right

SPACE = r"\s\u200b\ufeff"
LIGATURES = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}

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

# With no dictionary to ask, a compound is known by its parts. These begin or end many compounds,
# and few solid words.
_COMPOUND_STARTS = re.compile(
    r"""non|self|well|ill|long(er|est)?|short|high(er|est)?|low(er)?|large|small|medium|middle|upper
    |full|half|all|best|less|much|same|ever|once|late|early|close|open|cross|single|double|vice
    |quasi|real|world|wild|right|left|front|top|cold|fine|first|second|third|fourth|zero|one|two
    |three|four|five|six|seven|eight|nine|twelve|(twen|thir|for|fif|six|seven|eigh|nine)ty|year
    |cost|cell|gene|dose|health|family|decision|government|computer|community|information|far|\w{4,}ing""",
    re.VERBOSE,
)
_COMPOUND_ENDS = re.compile(
    r"""(bas|relat|orient|own|induc|shap|liv|back|fund|mediat|mind|deriv|power|controll|sponsor
    |cent(e)?r|colou?r|associat|assist|hand|sid|hair|ey|link|dominat|inspir|siz|call|arm|fir|fashion)ed
    |(shar|look|speak|bind|contain|rais|rang|pay|grow|break|mak|runn|stand|mov|last|reach|threaten)ing
    |made|known|driven|written|born|term|up|like|specific|level|income|years?|month|week|hours?
    |minute|century|class|run|scale|free|style|length|quality|dimensional|rich|risk|party|tech
    |friendly|only|positive|negative|resistant|cost|stage|speed|range|size|old|off|in|on|to|of|dependent|deficient""",
    re.VERBOSE,
)
_PREFIX = re.compile("un|re|dis|mis|cor|under|over|out|with|notwith")
_SUFFIX = re.compile(
    r"(?:e[drn]|e[rn]ed|est|ing|ic|it(?:y|ie)|i[sz](?:e|ed|ing|ation)|istic|ness|less|ful|ly|age"
    r"|teen(?:th)?|th|ther|ton|ham)s?"
)


class Mended:
    """A passage with whole words and one space between them, and the way back to the original."""

    def __init__(self, passage: str) -> None:
        parts, end = [], 0
        self._starts, self._shifts = [0], [0]
        for match in _TYPESET.finditer(passage):
            replacement = _replacement(match)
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


def _replacement(match: re.Match[str]) -> str:
    if not match["hyphen"]:
        return "" if match["soft"] else LIGATURES.get(match[0], " ")
    text, (start, end) = match.string, match.span()
    before = _LAST_PART.search(text[max(start - _LONGEST_PART, 0) : start])
    after = _FIRST_PART.match(text, end, end + _LONGEST_PART)
    left, right = (unicodedata.normalize("NFKC", m[0]) if m else "" for m in (before, after))
    if right in ("and", "or") and left.lower() != "thous":
        return match["hyphen"] + " "  # pre- and post-war
    return match["hyphen"] if _is_compound(left, right) else ""


def _is_compound(left: str, right: str) -> bool:
    """Tell whether the hyphen between these, at a line's end, belongs to the word."""
    if left.isupper() and right.isupper():
        left, right = left.lower(), right.lower()
    return bool(
        len(left) == 1
        or not (left + right).isalpha()  # A number, or more hyphens: state-of-the-art.
        or not (left[1:].islower() and right.islower())
        or (_COMPOUND_STARTS.fullmatch(left.lower()) and not _SUFFIX.fullmatch(right))
        or (_COMPOUND_ENDS.fullmatch(right) and not _PREFIX.fullmatch(left.lower()))
    )
