"""The order in which a page's boxes of text are read: down each column, and then across.

pdfminer.six orders boxes by how near they are, which can put a short right column first.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar


class Box(Protocol):
    """Measured from the page's lower left corner."""

    x0: float
    y0: float
    x1: float
    y1: float


B = TypeVar("B", bound=Box)
Item = TypeVar("Item")
Extent = tuple[float, float]


def in_reading_order(boxes: Sequence[B]) -> Iterator[B]:
    for bands in _sections(_parts(boxes, lambda box: (-box.y1, -box.y0))):
        section = [box for band in bands for box in band]
        columns = _parts(section, _across)
        if len(columns) > 1 and any(len(_parts(band, _across)) > 1 for band in bands):
            for column in columns:
                yield from in_reading_order(column)
        else:
            yield from section


def _sections(bands: list[list[B]]) -> list[list[list[B]]]:
    """Group the bands through which one gutter runs, since columns may pause side by side."""
    sections: list[list[list[B]]] = []
    columns: list[Extent] = []
    for band in bands:
        own = list(map(_across, band))
        merged = _merged(columns + own)
        if sections and len(merged) > 1:
            sections[-1].append(band)
            columns = merged
        else:
            sections.append([band])
            columns = _merged(own)
    return sections


def _across(box: Box) -> Extent:
    return box.x0, box.x1


def _merged(extents: list[Extent]) -> list[Extent]:
    return [(part[0][0], max(end for _, end in part)) for part in _parts(extents, lambda e: e)]


def _parts(items: Sequence[Item], extent: Callable[[Item], Extent]) -> list[list[Item]]:
    """Sort the items along one axis, and cut wherever none of them reaches."""
    parts: list[list[Item]] = []
    reach = float("-inf")
    for item in sorted(items, key=extent):
        start, end = extent(item)
        if start >= reach:
            parts.append([])
        parts[-1].append(item)
        reach = max(reach, end)
    return parts
