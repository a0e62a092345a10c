"""Decides whether a line break ends a heading, an item or a sentence, or only wraps the text."""

import re
from itertools import pairwise
from typing import NamedTuple

from .language import Language

# Lower-case lines without full stops count as wrapped only in a column at least this wide.
_MIN_COLUMN_WIDTH = 36
_MAX_COLUMN_WIDTH = 140  # A longer line was not wrapped.
# A line is full if its next word would pass this share of the column's width. The share is below 1
# because, in proportional type, full lines differ in their number of characters.
_FULL_SHARE = 0.8
_NEIGHBOURS = 3  # This many lines above and below a break show how wide the column is.

_LINE = re.compile(r"[^\r\n\f\v\x85\u2028]+")
# A heading, a table's row, a horizontal rule or a code fence.
_STANDS_ALONE = re.compile(r"#{1,6}\s|\|.*\|\Z|[-=_*~+#|: ]{3,}\Z|```")
_ITEM = re.compile(
    r"(?P<bullet>[•◦▪■●○‣\u2043·➤✓✔☐☒☑\uf0b7\uf0a7])|(?P<dash>[-*+–—])\s"
    r"|(?P<number>\(?(?:\d{1,3}(?:\.\d\d?){0,3}|[a-z]|[ivx]{2,4})[.)])\s"
)
_FIELD = re.compile(r"[A-Z][\w-]*(?: [\w-]+)?:\s")  # "Subject: ", or a speaker's name.
_STOP = re.compile(r"""[.!?…]["'”’)\]]*(?:\s|\Z)""")


class _Line(NamedTuple):
    start: int  # Its offset in the paragraph.
    text: str  # Without the white space around it.
    width: int  # The column at which it ends.
    item: str | None  # The kind of list marker that it begins with.
    is_lower: bool  # It begins with a lower-case word, which is not a list marker.

    @property
    def indent(self) -> int:
        return self.width - len(self.text)


def block_starts(paragraph: str, column: int, language: Language) -> list[int]:
    """Return the offset of each line that does not continue the line above it.

    The paragraph has no blank line, and its first character is in `column`.
    """
    lines = []
    for match in _LINE.finditer(paragraph):
        if text := match[0].strip():
            width = len(match[0].rstrip()) + (0 if match.start() else column)
            item = marker.lastgroup if (marker := _ITEM.match(text)) else None
            is_lower = not item and language.begins_in_lower_case(text)
            lines.append(_Line(match.start(), text, width, item, is_lower))
    has_stops = bool(_STOP.search(paragraph))
    starts = []
    for index, (above, below) in enumerate(pairwise(lines)):
        near = lines[max(index - _NEIGHBOURS, 0) : index + 2 + _NEIGHBOURS]
        if _is_marked(above, below, near) or _is_unwrapped(above, below, near, has_stops, language):
            starts.append(below.start)
    return starts


def _is_marked(above: _Line, below: _Line, near: list[_Line]) -> bool:
    """Tell whether the markup of a heading, a list item or a field separates the two lines."""
    if _STANDS_ALONE.match(above.text) or _STANDS_ALONE.match(below.text) or below.item == "bullet":
        return True
    # Wrapping, too, can put a dash, a number or a colon at the start of a line, but seldom twice.
    if below.item:
        return above.text[-1] in ":.!?" or sum(line.item == below.item for line in near) > 1
    return (
        bool(_FIELD.match(below.text)) and sum(bool(_FIELD.match(line.text)) for line in near) > 1
    )


def _is_unwrapped(
    above: _Line, below: _Line, near: list[_Line], has_stops: bool, language: Language
) -> bool:
    """Tell whether the writer broke the line to end a sentence, and not because it was full."""
    words = above.text.split()
    is_hanging = above.item and not below.item and below.indent > above.indent
    if is_hanging or words[-1][-1] in "&/(—–-\u2010\u00ad":
        return False
    column = max(line.width for line in near)
    needed_width = above.width + 1 + len(below.text.split(maxsplit=1)[0])
    is_full = needed_width >= _FULL_SHARE * column and above.width <= _MAX_COLUMN_WIDTH
    if words[-1][-1] in ",;":  # Only a greeting or a farewell ends with these marks.
        return len(words) <= 3 and not is_full and not below.is_lower
    is_linked = words[-1] in language.linking_words
    is_uncased = not has_stops and 2 * sum(line.is_lower for line in near) > len(near)
    if is_uncased and language.reads_as_captions([line.text for line in near]):
        # Captions are ragged, so a line with room left ends a sentence only before a clause.
        return not (is_full or is_linked) and language.reads_as_clause(below.text)
    if below.is_lower:  # It begins a sentence only if the writer uses no capitals and no stops.
        is_informal = above.is_lower and not has_stops and " " in below.text
        return is_informal and not is_linked and (not is_full or column < _MIN_COLUMN_WIDTH)
    if not any(line.is_lower or _STOP.search(line.text) for line in near):
        return len(near) > 2 or not is_linked  # Every line is a sentence without its stop.
    return not is_linked and (
        not is_full or language.reads_as_opening(below.text) or _is_headline(above, near, language)
    )


def _is_headline(line: _Line, near: list[_Line], language: Language) -> bool:
    """Tell whether a paragraph's first line is a headline, although it looks full."""
    if line.start or _STOP.search(line.text) or near[1].text[0].isdigit():
        return False
    if len(near) > 2 and _FULL_SHARE * line.width > max(other.width for other in near[1:]):
        return True
    return language.reads_as_headline(line.text)
