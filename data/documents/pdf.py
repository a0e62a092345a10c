"""Reads a PDF file's paragraphs, joined across columns and pages, and without running heads."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter
from pathlib import Path
from statistics import median

from ...core.errors import InputError
from .pdf_layout import read_pages
from .pdf_lines import Line
from .running_heads import MAX_SPACING, SENTENCE_END, without_running_heads

logger = logging.getLogger(__name__)

_SIZE_TOLERANCE = 0.08  # Font sizes that differ by less than this share count as the same.
# A page is taken for a scan if a picture covers more than this share, and it has little text.
_SCAN_SHARE, _MAX_SCAN_CHARACTERS = 0.5, 200
# This many notes, captions and cells may lie between the two parts of a sentence.
_MAX_INTERRUPTIONS = 40
_BULLETS = "•◦▪‣●■*-"


@dataclass
class _Paragraph:
    lines: list[Line]
    page: int
    is_full: bool  # Its last line reaches its column's edge, so the margin may have ended it.
    is_heading: bool

    @property
    def is_unfinished(self) -> bool:
        words = sum(len(line.text.split()) for line in self.lines[-2:])
        return words >= 3 and not SENTENCE_END.search(self.lines[-1].text)

    @property
    def is_aside(self) -> bool:
        return all(line.is_aside for line in self.lines)

    @property
    def is_heading_or_cells(self) -> bool:
        """Tell whether each line has only a word or two, and no full stop."""
        return all(
            len(line.text.split()) < 3 and not SENTENCE_END.search(line.text) for line in self.lines
        )


def read_pdf(path: Path) -> list[str]:
    pages = list(read_pages(path))
    bodies, heads = without_running_heads(pages)
    if heads:
        logger.info(
            "%s: left out %d running heads and feet, such as %r",
            path,
            len(heads),
            heads[0].text[:80],
        )
    lengths = [sum(len(line.text) for line in lines) for lines in bodies]
    if not any(lengths):
        raise InputError(f"{path}: this PDF file has no text; if it is a scan, run OCR on it first")
    flaws = {
        "are pictures without text; if they are scans, run OCR on them": [
            page.picture > 0
            if not length
            else page.picture > _SCAN_SHARE and length < _MAX_SCAN_CHARACTERS
            for page, length in zip(pages, lengths, strict=True)
        ],
        "have characters that their fonts do not name, which are read as \ufffd": [
            any("\ufffd" in line.text for line in lines) for lines in bodies
        ],
        "have comments, which are not read": [page.has_comments for page in pages],
    }
    for flaw, marks in flaws.items():
        if numbers := [str(number) for number, has_flaw in enumerate(marks, 1) if has_flaw]:
            logger.warning("%s: page(s) %s %s", path, ", ".join(numbers), flaw)
    joined: list[_Paragraph] = []
    usual_size = median(line.size for lines in bodies for line in lines)
    for number, lines in enumerate(bodies):
        for paragraph in _paragraphs(lines, number, usual_size):
            if start := _start_of(paragraph, joined[-_MAX_INTERRUPTIONS:]):
                start.lines += paragraph.lines
                start.page, start.is_full = paragraph.page, paragraph.is_full
            else:
                joined.append(paragraph)
    return ["\n".join(line.text for line in paragraph.lines) for paragraph in joined]


def _paragraphs(lines: list[Line], page: int, usual_size: float) -> Iterator[_Paragraph]:
    """Split each text box where its line spacing widens or its font size changes."""
    for _, group in groupby(lines, attrgetter("box")):
        box = list(group)
        steps = [above.baseline - below.baseline for above, below in pairwise(box)]
        usual = min((step for step in steps if step > box[0].size / 2), default=0)
        cuts = [
            index
            for index, step in enumerate(steps, 1)
            if step > MAX_SPACING * usual or not _same_size(box[index - 1], box[index])
        ]
        left, right = min(line.left for line in box), max(line.right for line in box)
        for start, end in pairwise([0, *cuts, len(box)]):
            last = box[end - 1]
            is_heading = last.size > (1 + _SIZE_TOLERANCE) * usual_size
            is_wide = len(box) > 1 or len(last.text) > 50
            is_full = is_wide and last.right > left + 0.8 * (right - left)
            yield _Paragraph(box[start:end], page, is_full, is_heading)


def _start_of(paragraph: _Paragraph, earlier: list[_Paragraph]) -> _Paragraph | None:
    """Find the paragraph whose last sentence this one finishes, if there is one."""
    if paragraph.is_aside:
        return None
    first = paragraph.lines[0]
    for distance, other in enumerate(other for other in reversed(earlier) if not other.is_aside):
        last = other.lines[-1]
        if not _same_size(first, last) or other.is_heading_or_cells:
            continue  # A note, a caption or a table may interrupt a sentence.
        is_in_later_column = not other.is_heading and (
            other.page < paragraph.page or first.baseline > last.baseline + last.size
        )
        is_below = first.baseline < last.baseline - last.size / 2
        if first.text[0].islower():
            continues = is_in_later_column or (is_below and (other.is_full or not distance))
        else:
            is_new = paragraph.is_heading_or_cells or first.text[0] in _BULLETS
            continues = is_in_later_column and other.is_full and not is_new
        return other if other.is_unfinished and continues else None
    return None


def _same_size(line: Line, other: Line) -> bool:
    return math.isclose(line.size, other.size, rel_tol=_SIZE_TOLERANCE)
