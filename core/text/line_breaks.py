"""Tells the line breaks that end a heading, an item or a sentence from those that only wrap."""

import re
from itertools import pairwise
from typing import NamedTuple

from .language import Language

_NARROWEST_COLUMN = 36  # Lines without capitals or stops are not taken as wrapped below this.
_WIDEST_COLUMN = 140
_FULL = 0.8  # In proportional type, full lines differ in their number of characters.
_NEIGHBOURS = 3  # The lines to each side that show how wide the column is.

_LINE = re.compile(r"[^\r\n\f\v\x85\u2028]+")
_ALONE = re.compile(r"#{1,6}\s|\|.*\|\Z|[-=_*~+#|: ]{3,}\Z|```")  # A heading, row or rule.
_ITEM = re.compile(
    r"(?P<bullet>[•◦▪■●○‣\u2043·➤✓✔☐\uf0b7\uf0a7])|(?P<dash>[-*+–—])\s"
    r"|(?P<number>\(?(?:\d{1,3}(?:\.\d\d?){0,3}|[a-z]|[ivx]{2,4})[.)])\s"
)
_FIELD = re.compile(r"[A-Z][\w-]*(?: [\w-]+)?:\s")  # "Subject: ", or a speaker's name.
_STOP = re.compile(r"""[.!?…]["'”’)\]]*(?:\s|\Z)""")
_OPENING = re.compile(r"([A-Z][a-z]+|A)(?:['’]\w\w?)?,? [a-z]")
_LOWER_CASE_WORD = re.compile(r"""["'“‘(\[*_> ]*+[a-zß-ÿ\ufb00-\ufb06](?![A-Z])""")


class _Line(NamedTuple):
    start: int  # Its offset in the paragraph.
    text: str  # Without the white space around it.
    width: int  # The column at which it ends.
    item: str | None  # The kind of list marker that it begins with.

    @property
    def indent(self) -> int:
        return self.width - len(self.text)

    @property
    def is_lower(self) -> bool:
        return not self.item and _LOWER_CASE_WORD.match(self.text) is not None


def block_starts(paragraph: str, column: int, language: Language) -> list[int]:
    """Return where the lines begin that do not carry on from the line above.

    The paragraph has no blank line, and its first character is in `column`.
    """
    lines = []
    for match in _LINE.finditer(paragraph):
        if text := match[0].strip():
            width = len(match[0].rstrip()) + (0 if match.start() else column)
            item = _ITEM.match(text)
            lines.append(_Line(match.start(), text, width, item.lastgroup if item else None))
    has_stops = bool(_STOP.search(paragraph))
    starts = []
    for index, (above, below) in enumerate(pairwise(lines)):
        near = lines[max(index - _NEIGHBOURS, 0) : index + 2 + _NEIGHBOURS]
        if _is_marked(above, below, near) or _is_unwrapped(above, below, near, has_stops, language):
            starts.append(below.start)
    return starts


def _is_marked(above: _Line, below: _Line, near: list[_Line]) -> bool:
    """Tell whether a heading's, an item's or a field's own marks part the two lines."""
    if _ALONE.match(above.text) or _ALONE.match(below.text) or below.item == "bullet":
        return True
    # Wrapping, too, can put a dash, a number or a colon at the start of a line, but seldom twice.
    if below.item:
        return above.text[-1] in ":.!?" or sum(line.item == below.item for line in near) > 1
    return bool(_FIELD.match(below.text)) and sum(bool(_FIELD.match(n.text)) for n in near) > 1


def _is_unwrapped(
    above: _Line, below: _Line, near: list[_Line], has_stops: bool, language: Language
) -> bool:
    """Tell whether the writer, and not the margin, ended `above`, at the end of a sentence."""
    words = above.text.split()
    is_hanging = above.item and not below.item and below.indent > above.indent
    if is_hanging or words[-1][-1] in "&/(—–-\u2010\u00ad":
        return False
    column = max(line.width for line in near)
    needed = above.width + 1 + len(below.text.split(maxsplit=1)[0])
    is_full = needed >= _FULL * column and above.width <= _WIDEST_COLUMN
    if words[-1][-1] in ",;":  # Only a greeting or a farewell ends so.
        return len(words) <= 3 and not is_full and not below.is_lower
    is_linked = words[-1] in language.linking_words
    if below.is_lower:  # It begins a sentence only for a writer without capitals and stops.
        is_bare = above.is_lower and not has_stops and " " in below.text
        return is_bare and not is_linked and (not is_full or column < _NARROWEST_COLUMN)
    if not any(line.is_lower or _STOP.search(line.text) for line in near):
        return len(near) > 2 or not is_linked  # Every line is a sentence without its stop.
    return not is_linked and (
        not is_full or _opens(below, language) or _is_headline(above, near, language)
    )


def _opens(line: _Line, language: Language) -> bool:
    opening = _OPENING.match(line.text)
    return opening is not None and opening[1] in language.opening_words


def _is_headline(line: _Line, near: list[_Line], language: Language) -> bool:
    """Tell a paragraph's first line by its style, since it may be as long as those below."""
    if line.start or _STOP.search(line.text) or near[1].text[0].isdigit():
        return False
    if len(near) > 2 and _FULL * line.width > max(other.width for other in near[1:]):
        return True
    return language.reads_as_headline(line.text)
