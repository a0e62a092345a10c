"""The paragraphs of a Word file, as it reads with its changes accepted, and then its notes."""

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
MAX_WORD_BYTES = 400_000_000  # With its pictures, which are held in memory too.

_PARAGRAPH, _RUN, _VALUE = qn("w:p"), qn("w:r"), qn("w:val")
# What has been deleted or moved away, and a text box's second copy, for older programs.
_GONE = (
    *map(qn, ("w:del", "w:moveFrom")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_UNSEEN = tuple(map(qn, ("w:strike", "w:dstrike", "w:vanish")))
_PROPERTIES, _ALIGNMENT, _STYLE = qn("w:rPr"), qn("w:vertAlign"), qn("w:rStyle")

Looks = dict[str, str]  # A run's properties, by their tags.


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
    def styled(name: str | None, depth: int = 20) -> Looks:
        if name is None or name not in styles or not depth:
            return {}
        base = styles[name].find(qn("w:basedOn"))
        return styled(None if base is None else base.get(_VALUE), depth - 1) | _looks(styles[name])

    for part in (document.element.body, *notes):
        for gone in list(part.iter(*_GONE)):
            gone.clear()
        held = ""
        for paragraph in part.iter(_PARAGRAPH):
            held += _text(paragraph, styled)
            # A paragraph whose end has been deleted runs on into the next.
            if paragraph.find(f"{qn('w:pPr')}/{_PROPERTIES}/{qn('w:del')}") is None:
                yield held
                held = ""
        yield held


def _text(paragraph: Any, styled: Callable[[str | None], Looks]) -> str:
    pieces, usual = [], styled(paragraph.style)
    for run in paragraph.iter(_RUN):
        if next(run.iterancestors(_PARAGRAPH)) is paragraph:  # Else it is in a text box.
            looks = usual | styled((own := _looks(run)).get(_STYLE)) | own
            if all(looks.get(tag, "0") in ("0", "false", "off") for tag in _UNSEEN):
                pieces.append((looks.get(_ALIGNMENT) == "superscript", run.text))
    return join_raised(pieces)


def _looks(element: Any) -> Looks:
    properties = element.find(_PROPERTIES)
    return {} if properties is None else {own.tag: own.get(_VALUE, "1") for own in properties}
