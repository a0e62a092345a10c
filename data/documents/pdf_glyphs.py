"""The characters that each page of a PDF file shows, and where, as pdfminer.six finds them."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from pdfminer.ascii85 import ascii85decode
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import LITERALS_ASCII85_DECODE, LITERALS_FLATE_DECODE, stream_value
from pdfminer.utils import Matrix, Rect, apply_matrix_rect, mult_matrix

from ...core.errors import InputError
from .symbols import symbol_text

MAX_PDF_BYTES = 500_000_000
MAX_PAGES = 5_000
MAX_PAGE_BYTES = 20_000_000  # This counts unpacked text and drawings, but not pictures.
MAX_PAGE_CHARACTERS = 100_000

_MAX_SKEW = 5  # A scan's text may lean by this many degrees, and still count as straight.

# A character's left edge (0), right edge (1), baseline (2), font size (3) and text (4), on a page
# that is turned so that the text runs from left to right. It is a plain tuple, for speed.
Glyph = tuple[float, float, float, float, str]


class Drawing(NamedTuple):
    """What one page shows."""

    glyphs: dict[int, list[Glyph]]  # By the angle of their line, in the order they were drawn.
    picture: float  # The share of the page that its largest picture covers.
    page: PDFPage


def turned(rectangle: Rect, angle: int) -> Rect:
    """Return a rectangle's bounds on a page that is turned to make text at `angle` level."""
    return apply_matrix_rect(_turn(angle), rectangle)


def _turn(angle: int) -> Matrix:
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return cosine, -sine, sine, cosine, 0, 0


class _Characters(dict[int, tuple[str, float]]):
    """The text and the width of each of a font's characters. To ask the font each time is slow."""

    def __init__(self, font: Any) -> None:
        self._font = font

    def __missing__(self, code: int) -> tuple[str, float]:
        font = self._font
        try:
            text = font.to_unichr(code)
        except PDFUnicodeNotDefined:
            text = "\ufffd"
        if font.fontname == "Symbol" and not font.unicode_map and not font.is_multibyte():
            text = chr(0xF000 + code)  # pdfminer would read this built-in font as Latin letters.
        self[code] = symbol_text(text, str(font.fontname)), abs(font.char_width(code))
        return self[code]


class _Device(PDFDevice):
    """Receives what the pages draw. It passes over rules and shapes, which hold no text."""

    def __init__(self) -> None:
        super().__init__(PDFResourceManager())
        self._fonts: dict[Any, _Characters] = {}

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self.glyphs: dict[int, list[Glyph]] = defaultdict(list)
        self.picture_area, self._count = 0.0, 0

    def render_image(self, name: str, stream: Any) -> None:
        a, b, c, d, _, _ = self.ctm or _turn(0)
        self.picture_area = max(self.picture_area, abs(a * d - b * c))

    def render_string(self, state: Any, items: Any, *_: Any) -> None:
        font, size, scaling = state.font, state.fontsize, state.scaling / 100
        characters = self._fonts.setdefault(font, _Characters(font))
        word_space = 0 if font.is_multibyte() else state.wordspace
        # The six numbers are the text matrix, named as in the PDF standard.
        a, b, c, d, e, f = mult_matrix(state.matrix, self.ctm or _turn(0))
        if font.is_vertical():
            a, b, c, d = -c, -d, a, b
        angle = round(math.degrees(math.atan2(b * size * scaling, a * size * scaling)))
        angle = (
            round(angle / 90) * 90 if (angle + _MAX_SKEW) % 90 <= 2 * _MAX_SKEW else angle
        ) % 360
        a, b, c, d, e, f = mult_matrix((a, b, c, d, e, f), _turn(angle))
        glyphs, height, (x, y) = self.glyphs[angle], abs(size * d) or 1, state.linematrix
        e, f = e + c * (y + state.rise), f + d * (y + state.rise)
        for item in items:
            if isinstance(item, int | float):
                x -= item / 1000 * size * scaling
            elif isinstance(item, bytes):
                codes = font.decode(item)
                self._count += len(codes)
                if self._count > MAX_PAGE_CHARACTERS:
                    raise InputError(f"a page may have {MAX_PAGE_CHARACTERS:,} characters")
                for code in codes:
                    text, width = characters[code]
                    end = x + width * size * scaling
                    glyphs.append((e + a * x, e + a * end, f + b * x, height, text))
                    x = end + (state.charspace + word_space * (code == 32)) * scaling
        state.linematrix = x, y


class _Interpreter(PDFPageInterpreter):
    def execute(self, streams: Sequence[object]) -> None:
        if sum(_unpacked_size(stream_value(stream)) for stream in streams) > MAX_PAGE_BYTES:
            raise InputError(f"a page may have {MAX_PAGE_BYTES:,} bytes of text and drawings")
        super().execute(streams)

    def do_Do(self, name: Any) -> None:
        super().do_Do(name)
        self.device.set_ctm(self.ctm)  # pdfminer leaves the matrix of a nested drawing in force.


def read_drawings(path: Path) -> Iterator[Drawing]:
    if path.stat().st_size > MAX_PDF_BYTES:
        raise InputError(f"{path}: a PDF file may have {MAX_PDF_BYTES:,} bytes")
    device = _Device()
    interpreter = _Interpreter(device.rsrcmgr, device)
    with path.open("rb") as file:
        if sum(1 for _ in islice(PDFPage.get_pages(file), MAX_PAGES + 1)) > MAX_PAGES:
            raise InputError(f"{path}: a PDF file may have {MAX_PAGES:,} pages")
        for number, page in enumerate(PDFPage.get_pages(file), 1):
            # The page's `Rotate` is not applied, since each text's own angle says how to read it.
            device.begin_page(page, _turn(0))
            try:
                interpreter.render_contents(page.resources, page.contents)
            except InputError as error:
                raise InputError(f"{path}, page {number}: {error}") from None
            left, foot, right, top = turned(page.mediabox, 0)
            yield Drawing(
                device.glyphs, device.picture_area / max((right - left) * (top - foot), 1), page
            )
            # This cache would keep every drawing and picture. We cannot turn caching off, since
            # each page would then parse the file's packed objects again.
            page.doc._cached_objs.clear()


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
