"""The order in which a page's boxes of text are read: down each column, and then across.

pdfminer.six orders boxes by how near they are, which can put a short right column first.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from pdfminer.layout import LTTextBox

Item = TypeVar("Item")
Extent = tuple[float, float]


def in_reading_order(boxes: Sequence[LTTextBox]) -> Iterator[LTTextBox]:
    """Yield the boxes in order. Their coordinates start at the page's lower left corner."""
    for bands in _sections(_parts(boxes, lambda box: (-box.y1, -box.y0))):
        section = [box for band in bands for box in band]
        columns = _parts(section, _horizontal_extent)
        if len(columns) > 1 and any(len(_parts(band, _horizontal_extent)) > 1 for band in bands):
            for column in columns:
                yield from in_reading_order(column)
        else:
            yield from section


def _sections(bands: list[list[LTTextBox]]) -> list[list[list[LTTextBox]]]:
    """Group the horizontal bands that share a gap between columns.

    Two columns may have blank lines at the same height, which would otherwise end their section.
    """
    sections: list[list[list[LTTextBox]]] = []
    columns: list[Extent] = []
    for band in bands:
        extents = list(map(_horizontal_extent, band))
        columns = _merged(columns + extents)
        if not sections or len(columns) == 1:
            sections.append([])
            columns = _merged(extents)
        sections[-1].append(band)
    return sections


def _horizontal_extent(box: LTTextBox) -> Extent:
    return box.x0, box.x1


def _merged(extents: list[Extent]) -> list[Extent]:
    return [
        (part[0][0], max(end for _, end in part)) for part in _parts(extents, lambda extent: extent)
    ]


def _parts(items: Sequence[Item], extent: Callable[[Item], Extent]) -> list[list[Item]]:
    """Sort the items along one axis, and split them at each gap that no item covers."""
    parts: list[list[Item]] = []
    reach = float("-inf")
    for item in sorted(items, key=extent):
        start, end = extent(item)
        if start >= reach:
            parts.append([])
        parts[-1].append(item)
        reach = max(reach, end)
    return parts
