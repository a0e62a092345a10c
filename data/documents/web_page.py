"""Reads the paragraphs that a reader sees on an HTML page, from the events of lxml's parser."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from ..text_files import read_pieces, read_whole
from .superscripts import join_raised
from .symbols import symbol_text

logger = logging.getLogger(__name__)

MAX_HTML_CHARACTERS = 50_000_000

_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav
    noscript ol option p pre section select summary table td textarea th title tr ul""".split()  # noqa: SIM905
)
# These hold code, struck text, or what is shown only where a browser cannot show something else.
_NO_TEXT = frozenset(
    """script style template del s strike rt rp iframe noembed noframes datalist audio video canvas
    desc annotation annotation-xml""".split()  # noqa: SIM905
)
_WITH_A_LOOK = _NO_TEXT | {"dialog", "sup", "pre", "textarea"}
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|opacity|font-size|font-family|vertical-align|text-decoration(?:-line)?"
    r"|clip(?:-path)?|left|text-indent|mso-hide)\s*:\s*([^;!]*)(!)?",
    re.IGNORECASE,
)
_ZERO = re.compile(r"0(?:\.0*)?(?:[a-z]+|%)?")
# Text for screen readers is clipped away, or moved off the screen.
_OUT_OF_SIGHT = re.compile(
    r"rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:50|100)%\)|-\d{4,}px|-\d{3,}r?em"
)
_STYLE_SHEET = re.compile(
    rb"(?is)<!--.*?(?:-->|\Z)|<(style|script|noscript|template)\b([^<>]*)>(.*?)(?:</\1|\Z)"
)
_MEDIA = re.compile(r"""(?i)(?<![\w-])media\s*=\s*["']?([^"'=]*)""")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_NOTE_NUMBER = re.compile(r"\w{1,3}")
_MATH_SIGNS = {"msup": "^", "mfrac": "/"}  # What stands between the two parts of MathML's elements.


class _Look(NamedTuple):
    """How an element's text is shown. Its children inherit this."""

    is_code: bool = False  # It is one of `_NO_TEXT`.
    is_removed: bool = False
    is_invisible: bool = False  # Unlike the two above, a child can undo this and the next.
    is_sizeless: bool = False
    is_raised: bool = False
    is_link: bool = False  # It leads to a place within a page.
    is_preformatted: bool = False
    font: str = ""

    @property
    def is_hidden(self) -> bool:
        return self.is_code or self.is_removed or self.is_invisible or self.is_sizeless


class _Paragraphs:
    """Receives the parser's events. It builds no tree, so deep nesting cannot cut a page short."""

    def __init__(self, sheets: Any) -> None:
        self.finished: list[str] = []
        self.hidden_words = 0
        self._sheets = sheets
        self._pieces: list[tuple[bool, str]] = []  # As `join_raised` takes them.
        self._open = [("", _Look())]
        self._closed_in = ""  # The tag of the parent of the element that closed last.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent, look = self._open[-1]
        blocks = [
            *(self._sheets.start(tag, attributes) if self._sheets else ()),
            attributes.get("style") or "",
        ]
        look = _look_of(tag, attributes, _style(blocks), look)
        if parent == self._closed_in and parent in _MATH_SIGNS and not look.is_hidden:
            self._pieces.append((False, _MATH_SIGNS[parent]))
        self._open.append((tag, look))
        self._closed_in = ""
        if tag in _BLOCKS and not look.is_hidden:
            self.close()
        elif tag == "br" and not look.is_hidden:
            self._pieces.append((False, "\n"))

    def end(self, tag: str) -> None:
        if self._sheets:
            self._sheets.end()
        _, look = self._open.pop()
        self._closed_in = self._open[-1][0]
        if tag in _BLOCKS and not look.is_hidden:
            self.close()

    def data(self, text: str) -> None:
        look = self._open[-1][1]
        if look.is_hidden:
            self.hidden_words += 0 if look.is_code else len(text.split())
            text = " " * (look.is_invisible and not look.is_removed)  # It still takes up room.
        elif look.is_raised and look.is_link and _NOTE_NUMBER.fullmatch(text):
            text = "*"  # This cannot be taken for an exponent.
        if not look.is_preformatted:
            text = _SPACES.sub(" ", text)
            if self._pieces and self._pieces[-1][1].endswith((" ", "\n")):
                text = text.lstrip(" ")
        if text:
            text = symbol_text(text, look.font, has_plain_codes=text.isascii())
            self._pieces.append((look.is_raised, text))

    def close(self) -> None:
        if self._pieces:
            self.finished.append(join_raised(self._pieces))
            self._pieces.clear()


def _style(blocks: list[str]) -> dict[str, str]:
    """Return the value that wins for each property. The weakest block comes first."""
    found = _DECLARATION.findall(";".join(blocks).lower())
    return {name: value.strip() for name, value, _ in sorted(found, key=lambda item: item[2])}


def _look_of(tag: str, attributes: Mapping[str, str], style: dict[str, str], outer: _Look) -> _Look:
    # The whole page is never taken as hidden, for it may only be waiting for its scripts.
    if tag in ("html", "body") or not (
        style or attributes or outer.is_sizeless or tag in _WITH_A_LOOK
    ):
        return outer
    is_closed = attributes.get("hidden", "until-found") != "until-found" or (
        tag == "dialog" and "open" not in attributes
    )
    is_note_mark = attributes.get("role") == "doc-noteref"
    is_removed = (
        style.get("display", "none" if is_closed else "") == "none"
        or style.get("mso-hide") == "all"
        # A transparent block is mostly one that fades in as the reader scrolls.
        or (tag not in _BLOCKS and _ZERO.fullmatch(style.get("opacity", "")))
        or any(
            "line-through" in value or _OUT_OF_SIGHT.fullmatch(value) for value in style.values()
        )
    )
    size, visibility = style.get("font-size"), style.get("visibility")
    font = style.get("font-family") or attributes.get("face") or ""
    return _Look(
        is_code=outer.is_code or tag in _NO_TEXT,
        is_removed=outer.is_removed or bool(is_removed),
        is_invisible=visibility in ("hidden", "collapse")
        or (outer.is_invisible and visibility != "visible"),
        # A block often has no size only to close the gaps between its children.
        is_sizeless=bool(_ZERO.fullmatch(size))
        if size
        else outer.is_sizeless and tag not in _BLOCKS,
        is_raised=outer.is_raised
        or tag == "sup"
        or is_note_mark
        or style.get("vertical-align") == "super",
        is_link=outer.is_link or is_note_mark or (tag == "a" and "#" in attributes.get("href", "")),
        is_preformatted=outer.is_preformatted or tag in ("pre", "textarea"),
        font=font.partition(",")[0].strip("\"' ").lower() or outer.font,
    )


def read_page(path: Path, encoding: str) -> list[str]:
    pieces = read_pieces(path, encoding=encoding)
    return page_paragraphs(read_whole(pieces, MAX_HTML_CHARACTERS, f"{path}: an HTML page"), path)


def page_paragraphs(page: bytes, path: Path) -> list[str]:
    """Return the paragraphs of a page in UTF-8. `path` names it in a note."""
    paragraphs: Any = _Paragraphs(_style_sheets(page))
    options: dict[str, Any] = {"encoding": "utf-8", "huge_tree": True, "no_network": True}
    etree.fromstring(page or b" ", etree.HTMLParser(target=paragraphs, **options))
    if paragraphs.hidden_words:
        logger.info("%s: left out %d word(s) that the page hides", path, paragraphs.hidden_words)
    return list(paragraphs.finished)


def _style_sheets(page: bytes) -> Any:
    """Return the page's `StyleSheets`, or None if they change nothing that is read."""
    sheets = [
        ("".join(_MEDIA.findall(match[2].decode())), match[3].decode())
        for match in _STYLE_SHEET.finditer(page)
        if (match[1] or b"").lower() == b"style"
    ]
    if not any(_DECLARATION.search(text) for _, text in sheets):
        return None
    from .styles import StyleSheets  # Its libraries take time and memory to load.

    return StyleSheets(sheets, _DECLARATION)
