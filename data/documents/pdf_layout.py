"""A PDF file's pages as lines of text, in reading order, with stamps set aside."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from pdfminer.layout import LAParams, LTLayoutContainer, LTTextLineHorizontal

from .pdf_forms import field_glyphs, has_comments
from .pdf_glyphs import Drawing, read_drawings, turned
from .pdf_lines import Line, find_lines
from .reading_order import in_reading_order

MARGIN_SHARE = 0.13  # Running heads and stamps lie within this share of the page from its edge.

# This margin keeps the lines of a double-spaced column in one text box.
_LAYOUT = LAParams(line_margin=1.5)
_MIN_BODY_INSET = 60  # In points. A text that is all nearer to the edge is not the page's body.
_MIN_WATERMARK_SIZE = 2  # As a multiple of the size of the text that it lies across.
_FIELD_SIZE = 11  # The font size of a form's fields, on a page that has no other text.


class Layer(NamedTuple):
    """The lines of a page that run in one direction. Baselines are measured from their foot."""

    lines: list[Line]
    height: float


class Page(NamedTuple):
    layers: list[Layer]  # The body comes first. The lines of the others are all asides.
    picture: float  # The share of the page that its largest picture covers.
    has_comments: bool


def read_pages(path: Path) -> Iterator[Page]:
    numbers = count()
    for drawing in read_drawings(path):
        angles = list(drawing.glyphs) or [drawing.page.rotate]
        if len(angles) > 1:
            angles.sort(key=lambda angle: _body_rank(drawing, angle), reverse=True)
        if drawing.page.annots:
            body = drawing.glyphs[angles[0]]
            size = median([glyph[3] for glyph in body] or [_FIELD_SIZE])
            body += field_glyphs(drawing.page, angles[0], size)
        layers = [_layer(drawing, angle, numbers, is_aside=angle != angles[0]) for angle in angles]
        yield Page(layers, drawing.picture, has_comments(drawing.page))


def _body_rank(drawing: Drawing, angle: int) -> tuple[bool, int, int]:
    """Rank a direction as that of the page's body. A stamp is slanted, or lies in the margin."""
    _, foot, _, top = turned(drawing.page.mediabox, angle)
    insets = [min(glyph[2] - foot, top - glyph[2]) for glyph in drawing.glyphs[angle]]
    return angle % 90 == 0, sum(inset > _MIN_BODY_INSET for inset in insets), len(insets)


def _layer(drawing: Drawing, angle: int, numbers: Iterator[int], *, is_aside: bool) -> Layer:
    """Group one direction's lines into boxes, which take their `numbers` in reading order."""
    left, foot, right, top = bounds = turned(drawing.page.mediabox, angle)
    lines: dict[Any, Line] = {}
    for line in find_lines(drawing.glyphs[angle]):
        outline = LTTextLineHorizontal(word_margin=0)
        outline.set_bbox(
            (line.left, line.baseline, max(line.right, line.left + 1), line.baseline + line.size)
        )
        lines[outline] = line
    usual = median([line.size for line in lines.values()] or [0])
    # Large lines are grouped apart, or a watermark would tie two columns into one box.
    large = dict.fromkeys(key for key in lines if lines[key].size >= _MIN_WATERMARK_SIZE * usual)
    group = partial(LTLayoutContainer(bounds).group_textlines, _LAYOUT)
    boxes = [*group([key for key in lines if key not in large]), *group(large)]
    margin = MARGIN_SHARE * (right - left)

    def is_stamp(box: Any) -> bool:
        if next(iter(box)) not in large:
            return bool(box.x1 < left + margin or box.x0 > right - margin)
        return any(
            box.hoverlap(other) and box.voverlap(other) > usual
            for other in boxes
            if other is not box
        )

    stamps = dict.fromkeys(filter(is_stamp, boxes))
    ordered = [*in_reading_order([box for box in boxes if box not in stamps]), *stamps]
    return Layer(
        [
            line._replace(
                baseline=line.baseline - foot, box=number, is_aside=is_aside or box in stamps
            )
            for box, number in zip(ordered, numbers, strict=False)
            for line in sorted(
                map(lines.__getitem__, box), key=lambda line: (-round(line.baseline), line.left)
            )
        ],
        top - foot,
    )
