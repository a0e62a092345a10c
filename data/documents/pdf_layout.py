"""A PDF file's pages as lines of text, which pdfminer.six finds, in reading order."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from pdfminer.ascii85 import ascii85decode
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LAParams, LTChar, LTFigure, LTImage, LTTextBox
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import LITERALS_ASCII85_DECODE, LITERALS_FLATE_DECODE, stream_value

from ...core.errors import InputError
from .reading_order import in_reading_order
from .superscripts import join_raised

MAX_PDF_BYTES = 500_000_000
MAX_PAGES = 5_000
MAX_PAGE_BYTES = 20_000_000  # This counts unpacked text and drawings, but not pictures.
MAX_PAGE_CHARACTERS = 100_000

# This margin keeps the lines of a double-spaced column in one text box.
_LAYOUT = LAParams(line_margin=1.5, all_texts=True, boxes_flow=None)
# These four are shares of the font size.
_MAX_KERNING = 0.05  # Characters with a smaller gap between them touch.
_CHARACTER_WIDTH = 0.6
_MAX_SUPERSCRIPT_SIZE, _MIN_SUPERSCRIPT_RISE = 0.85, 0.2


class Line(NamedTuple):
    text: str
    box: int  # The number of its text box, in which lines lie one under another.
    left: float
    right: float
    baseline: float  # It is measured from the foot of the page.
    size: float


class Page(NamedTuple):
    lines: list[Line]
    height: float
    picture: float  # The share of the page that its largest picture covers.


class _Device(PDFPageAggregator):
    """Makes one object for each run of touching characters. One for each character is slow."""

    characters = 0
    _run: Any = None
    _setting: tuple[Any, ...] = ()  # What a character must share with the run to join it.

    def paint_path(self, *_: Any) -> None:
        """Leave out rules and drawings, which take long and hold no text."""

    def render_char(self, *arguments: Any) -> float:
        self.characters += 1
        if self.characters > MAX_PAGE_CHARACTERS:
            raise InputError(f"a page may have {MAX_PAGE_CHARACTERS:,} characters")
        # The six numbers are the text matrix, named as in the PDF standard.
        (a, b, c, d, x, y), font, size, scaling, rise, cid = arguments[:6]
        run, setting = self._run, (self.cur_item, a, b, c, d, y, font, size, rise)
        if setting == self._setting and abs(x - run.x1) < _MAX_KERNING * run.height:
            try:
                run._text += font.to_unichr(cid)
            except PDFUnicodeNotDefined:
                run._text += self.handle_undefined_char(font, cid)
            advance: float = font.char_width(cid) * size * scaling
            run.x1 = x + advance * a
            return advance
        advance = super().render_char(*arguments)
        is_upright = a * size * scaling > 0 and not (b or c or font.is_vertical())
        self._run, self._setting = self.cur_item._objs[-1], setting if is_upright else ()
        # pdfminer judges the gaps in a line by this width, so it must be that of one character.
        self._run.width = _CHARACTER_WIDTH * self._run.height
        return advance

    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return "\ufffd"


class _Interpreter(PDFPageInterpreter):
    def execute(self, streams: Sequence[object]) -> None:
        if sum(_unpacked_size(stream_value(stream)) for stream in streams) > MAX_PAGE_BYTES:
            raise InputError(f"a page may have {MAX_PAGE_BYTES:,} bytes of text and drawings")
        super().execute(streams)


def read_pages(path: Path) -> Iterator[Page]:
    if path.stat().st_size > MAX_PDF_BYTES:
        raise InputError(f"{path}: a PDF file may have {MAX_PDF_BYTES:,} bytes")
    device = _Device(resources := PDFResourceManager(), laparams=_LAYOUT)
    interpreter = _Interpreter(resources, device)
    with path.open("rb") as file:
        if sum(1 for _ in islice(PDFPage.get_pages(file), MAX_PAGES + 1)) > MAX_PAGES:
            raise InputError(f"{path}: a PDF file may have {MAX_PAGES:,} pages")
        for number, page in enumerate(PDFPage.get_pages(file), 1):
            device.characters = 0
            try:
                interpreter.process_page(page)
            except InputError as error:
                raise InputError(f"{path}, page {number}: {error}") from None
            yield _page(device.get_result())
            # This cache would keep every drawing and picture. We cannot turn caching off, since
            # each page would then parse the file's packed objects again.
            page.doc._cached_objs.clear()


def _page(layout: Any) -> Page:
    items = list(_flattened(layout))
    boxes = enumerate(in_reading_order([item for item in items if isinstance(item, LTTextBox)]))
    lines = [_line(line, number) for number, box in boxes for line in box]
    areas = [item.width * item.height for item in items if isinstance(item, LTImage)]
    picture = max(areas, default=0) / max(layout.width * layout.height, 1)
    return Page([line for line in lines if line.text], layout.height, picture)


def _flattened(container: Any) -> Iterator[Any]:
    for item in container:
        yield from _flattened(item) if isinstance(item, LTFigure) else [item]


def _line(line: Any, box: int) -> Line:
    runs = [item for item in line if isinstance(item, LTChar)]
    counts: Counter[float] = Counter()
    for run in runs:
        counts[round(run.size, 1)] += len(run.get_text().strip())
    # A line's size is the largest that two characters share, so a single large initial is ignored.
    size = max(counts, key=lambda size: (min(counts[size], 2), size))
    foot = median(run.y0 for run in runs if round(run.size, 1) == size)
    text = join_raised(
        (
            isinstance(item, LTChar)
            and item.size < _MAX_SUPERSCRIPT_SIZE * size
            and item.y0 > foot + _MIN_SUPERSCRIPT_RISE * size,
            item.get_text(),
        )
        for item in line
    )
    return Line(" ".join(text.split()), box, line.x0, line.x1, foot, size)


def _unpacked_size(stream: Any) -> int:
    """Return a stream's unpacked size. Unpacking stops just past the limit."""
    if stream.rawdata is None:
        return len(stream.data)
    data = stream.rawdata
    if stream.decipher:
        data = stream.decipher(stream.objid, stream.genno, data, stream.attrs)
    with suppress(ValueError, zlib.error):  # pdfminer can still read some damaged streams.
        for kind, _ in stream.get_filters():
            if kind in LITERALS_ASCII85_DECODE and len(data) <= MAX_PAGE_BYTES:
                data = ascii85decode(data)
            elif kind in LITERALS_FLATE_DECODE:
                data = zlib.decompressobj().decompress(data, MAX_PAGE_BYTES + 1)
    return len(data)
