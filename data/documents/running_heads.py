"""Tells a PDF file's running heads, feet and page numbers from the text of its pages."""

import math
import re
from collections import Counter
from itertools import islice, pairwise
from statistics import median

from .pdf_layout import MARGIN_SHARE, Layer, Page
from .pdf_lines import Line

MAX_SPACING = 1.3  # A gap of more than this many times the usual one ends a paragraph.
SENTENCE_END = re.compile(r"""[.!?:…]["'”’)\]]*\Z""")

_NUMBER = r"(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_PAGE_NUMBER = re.compile(rf"(?i)[^\w$€£]*(?:page |p\. ?)?{_NUMBER}(?: ?(?:of|/) ?\d+)?[^\w%]*")
# A page's number within a longer line follows the word, or is set off by a mark at either end.
_NUMBER_IN_LINE = r"(?i)(?<=\bpage )\d+|(?<=\bp\. )\d+|^\d+(?= [-–—|•·])|(?<=[-–—|•·] )\d+$"
_NUMBER_IN_TITLE = rf"{_NUMBER_IN_LINE}|^\d+\b|(?<=[ -])\d+(?=(?: ?(?:/|of) ?\d+)?$)"
_MIN_PROSE_INSET = 72  # In points. Slides and forms repeat sentences this far from the edge.


def without_running_heads(pages: list[Page]) -> tuple[list[list[Line]], list[Line]]:
    """Return the lines of each page's text, and the running heads and feet that were left out."""
    marginal = [
        {line: _patterns(line, number) for layer in page.layers for line in _marginal(layer)}
        for number, page in enumerate(pages)
    ]
    counts = Counter(key for patterns in marginal for key in set().union(*patterns.values()))
    bodies, heads = [], []
    for page, patterns in zip(pages, marginal, strict=True):
        left_out = {line for line in patterns if _PAGE_NUMBER.fullmatch(line.text)}
        for line, keys in patterns.items():
            # A title may head the pages of one chapter, but a notice is repeated throughout.
            least = len(pages) / 3 if SENTENCE_END.search(line.text) else 1
            if max(counts[key] for key in keys) > max(least, 1) and line not in left_out:
                left_out.add(line)
                heads.append(line)
        lines = [line for layer in page.layers for line in layer.lines if line not in left_out]
        body = [line for line in lines if line not in patterns and not line.is_aside]
        bodies.append(
            [
                line._replace(is_aside=True) if line in patterns and _is_stamp(line, body) else line
                for line in lines
            ]
        )
    return bodies, heads


def _patterns(line: Line, page: int) -> set[tuple[str, int]]:
    """Return what the line would have in common with its copies, if it were a running head.

    Only the page's number may differ, and it must rise by one with each page.
    """
    words = line.text.split()
    is_title = len(words) <= 4 or 2 * sum(word.islower() for word in words) < len(words)
    numbers = _NUMBER_IN_TITLE if is_title else _NUMBER_IN_LINE
    texts = [
        f"{line.text[: number.start()]}#{int(number[0][-9:]) - page}{line.text[number.end() :]}"
        for number in islice(re.finditer(numbers, line.text), 3)
    ]
    return {(text, round(line.baseline / 10)) for text in [line.text, *texts]}


def _is_stamp(line: Line, body: list[Line]) -> bool:
    """Tell whether a line in the margin neither begins a long sentence nor finishes one."""
    if not body or line.text[0].islower():
        return False
    is_short = line.right - line.left < 0.8 * max(
        other.right - other.left for other in body[:3] + body[-3:]
    )
    is_above_a_new_sentence = line.baseline > body[0].baseline and not body[0].text[0].islower()
    return is_short and not (is_above_a_new_sentence and SENTENCE_END.search(line.text))


def _marginal(layer: Layer) -> list[Line]:
    """Return the one or two lines at the top and at the foot that a gap separates from the rest."""
    levels = sorted({round(line.baseline) for line in layer.lines})
    if len(levels) <= 1:
        return [line for line in layer.lines if line.is_aside or _PAGE_NUMBER.fullmatch(line.text)]
    size = median(line.size for line in layer.lines)
    gaps, margin = list(pairwise(levels)), MARGIN_SHARE * layer.height
    wide = MAX_SPACING * min(max(median(upper - lower for lower, upper in gaps), size), 2 * size)
    feet = [low for low, high in gaps[:2] if high - low > wide and low < margin]
    tops = [high for low, high in gaps[-2:] if high - low > wide and high > layer.height - margin]
    foot, top = max(feet, default=-math.inf), min(tops, default=math.inf)
    return [
        line
        for line in layer.lines
        if not foot < round(line.baseline) < top and not _is_prose(line, layer)
    ]


def _is_prose(line: Line, layer: Layer) -> bool:
    inset = min(line.baseline, layer.height - line.baseline)
    return inset >= _MIN_PROSE_INSET and SENTENCE_END.search(line.text) is not None
