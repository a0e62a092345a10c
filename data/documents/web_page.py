"""Reads the paragraphs of an HTML page from the events of lxml's parser."""

import io
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lxml import etree

from ...core.errors import InputError
from ..text_files import read_pieces
from .superscripts import superscript

MAX_HTML_CHARACTERS = 50_000_000

_BLOCKS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav
    noscript ol option p pre section select summary table td textarea th title tr ul""".split()  # noqa: SIM905
)
_HIDDEN = frozenset({"script", "style", "template", "del", "s", "strike", "rt", "rp", "iframe"})
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")


class _Paragraphs:
    """Receives the parser's events. It builds no tree, so deep nesting cannot cut a page short."""

    def __init__(self) -> None:
        self.finished: list[str] = []
        self._text = io.StringIO()
        self._last = ""  # The last few characters of `_text`.
        self._raised: list[str] = []
        self._open: list[list[str]] = []  # For each open element, the states that it began.
        self._states: Counter[str] = Counter()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        style = attributes.get("style") or ""
        begins = {
            "hidden": tag in _HIDDEN or _STRUCK.search(style),
            "raised": tag == "sup"
            or _RAISED.search(style)
            or attributes.get("role") == "doc-noteref",
            "preformatted": tag in ("pre", "textarea"),
        }
        self._open.append([state for state, is_begun in begins.items() if is_begun])
        self._states.update(self._open[-1])
        if tag in _BLOCKS:
            self.close()
        elif tag == "br" and not self._states["hidden"]:
            self._write("\n")

    def end(self, tag: str) -> None:
        self._states.subtract(self._open.pop())
        if self._raised and not self._states["raised"]:
            self._write(superscript("".join(self._raised), self._last))
            self._raised.clear()
        if tag in _BLOCKS:
            self.close()

    def data(self, text: str) -> None:
        if self._states["hidden"]:
            return
        if not self._states["preformatted"]:
            text = _SPACES.sub(" ", text)
            text = text.lstrip(" ") if self._last.endswith((" ", "\n")) else text
        (self._raised.append if self._states["raised"] else self._write)(text)

    def close(self) -> None:
        if self._last:
            self.finished.append(self._text.getvalue())
            self._text, self._last = io.StringIO(), ""

    def _write(self, text: str) -> None:
        self._text.write(text)
        self._last = (self._last + text[-8:])[-8:]


def read_page(path: Path, encoding: str) -> list[str]:
    page = io.BytesIO()
    characters = 0
    for _, piece in read_pieces(path, encoding=encoding):
        page.write(piece.encode())
        if (characters := characters + len(piece)) > MAX_HTML_CHARACTERS:
            raise InputError(f"{path}: an HTML page may have {MAX_HTML_CHARACTERS:,} characters")
    paragraphs: Any = _Paragraphs()
    options: dict[str, Any] = {"encoding": "utf-8", "huge_tree": True, "no_network": True}
    etree.fromstring(page.getvalue() or b" ", etree.HTMLParser(target=paragraphs, **options))
    return list(paragraphs.finished)
