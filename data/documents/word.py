"""Reads a Word file's paragraphs, with tracked changes accepted, and then its notes."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from ..packed_files import check_unpacked_size
from .superscripts import join_raised

MAX_XML_BYTES = 50_000_000  # A thousand pages have about half of this.
MAX_WORD_BYTES = 400_000_000  # This includes pictures, which are held in memory too.

_PARAGRAPH, _RUN, _VALUE = qn("w:p"), qn("w:r"), qn("w:val")
# These hold deleted or moved text, and the copy of a text box that is kept for older programs.
_REMOVED = (
    *map(qn, ("w:del", "w:moveFrom")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_HIDDEN = tuple(map(qn, ("w:strike", "w:dstrike", "w:vanish")))
_PROPERTIES, _ALIGNMENT, _STYLE = qn("w:rPr"), qn("w:vertAlign"), qn("w:rStyle")

Properties = dict[str, str]  # A run's properties, by their tags.


def read_word(path: Path) -> Iterator[str]:
    check_unpacked_size(path, MAX_XML_BYTES, "its text", lambda name: name.endswith(".xml"))
    check_unpacked_size(path, MAX_WORD_BYTES, "a Word file")
    document = docx.Document(str(path))
    styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
    notes = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
    ]

    @cache
    def style_properties(name: str | None, depth: int = 20) -> Properties:
        """Return a style's properties, with those it inherits. `depth` ends a cycle of styles."""
        if name is None or name not in styles or not depth:
            return {}
        base = styles[name].find(qn("w:basedOn"))
        inherited = {} if base is None else style_properties(base.get(_VALUE), depth - 1)
        return inherited | _properties_of(styles[name])

    for part in (document.element.body, *notes):
        for element in list(part.iter(*_REMOVED)):
            element.clear()
        text = ""
        for paragraph in part.iter(_PARAGRAPH):
            text += _text(paragraph, style_properties)
            # A paragraph whose end has been deleted runs on into the next.
            if paragraph.find(f"{qn('w:pPr')}/{_PROPERTIES}/{qn('w:del')}") is None:
                yield text
                text = ""
        yield text


def _text(paragraph: Any, style_properties: Callable[[str | None], Properties]) -> str:
    pieces, inherited = [], style_properties(paragraph.style)
    for run in paragraph.iter(_RUN):
        if next(run.iterancestors(_PARAGRAPH)) is paragraph:  # Otherwise it is in a text box.
            direct = _properties_of(run)
            properties = inherited | style_properties(direct.get(_STYLE)) | direct
            if all(properties.get(tag, "0") in ("0", "false", "off") for tag in _HIDDEN):
                pieces.append((properties.get(_ALIGNMENT) == "superscript", run.text))
    return join_raised(pieces)


def _properties_of(element: Any) -> Properties:
    properties = element.find(_PROPERTIES)
    return {} if properties is None else {child.tag: child.get(_VALUE, "1") for child in properties}
