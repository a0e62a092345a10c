"""Reads a Word file's paragraphs, with tracked changes accepted, and then its notes and headers."""

import io
import logging
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from ...core.errors import InputError
from ..packed_files import check_unpacked_size
from .web_page import page_paragraphs
from .word_runs import PARAGRAPH, VALUE, Properties, is_on, paragraph_text, properties_of

logger = logging.getLogger(__name__)

MAX_XML_BYTES = 50_000_000  # A thousand pages have about half of this.
MAX_WORD_BYTES = 400_000_000  # This includes pictures, which are held in memory too.

# These hold deleted or moved text, and the copy of a text box that is kept for older programs.
_REMOVED = (
    *map(qn, ("w:del", "w:moveFrom")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_CHUNK = qn("w:altChunk")  # It stands for another file, which Word shows in its place.
# The kinds of links to parts whose text is not read.
_UNREAD = {
    "oleObject": "embedded object(s)",
    "package": "embedded object(s)",
    "chart": "chart(s)",
    "diagramData": "diagram(s)",
}


def read_word(path: Path) -> Iterator[str]:
    check_unpacked_size(path, MAX_XML_BYTES, "its text", lambda name: name.endswith(".xml"))
    check_unpacked_size(path, MAX_WORD_BYTES, "a Word file")
    document = docx.Document(str(path))
    chunks = {link.target_part for link in _links(document, "aFChunk")}
    if sum(map(_unpacked_size, chunks)) > MAX_XML_BYTES:
        raise InputError(f"{path}: the files inserted in it may have {MAX_XML_BYTES:,} bytes")
    unread: Counter[str] = Counter()

    def read_chunk(part: Any) -> Iterator[str]:
        """Read an inserted file once. One that is inserted in another such file is not read."""
        paragraphs = _chunk_paragraphs(part, path, read_chunk, unread) if part in chunks else None
        chunks.discard(part)
        unread["inserted file(s)"] += paragraphs is None
        yield from paragraphs or ()

    for text in _document_paragraphs(document, read_chunk, unread):
        unread["unknown symbol(s), which stand as \ufffd"] += text.count("\ufffd")
        yield text
    if counts := [f"{count:,} {kind}" for kind, count in unread.items() if count]:
        logger.warning("%s: could not read %s", path, "; ".join(counts))


def _links(document: Any, *kinds: str) -> list[Any]:
    """Return the links of these kinds from the document to its other parts."""
    links = [link for link in document.part.rels.values() if not link.is_external]
    return [link for kind in kinds for link in links if link.reltype.endswith(f"/{kind}")]


def _document_paragraphs(
    document: Any, read_chunk: Callable[[Any], Iterator[str]], unread: Counter[str]
) -> Iterator[str]:
    styles = {style.get(qn("w:styleId")): style for style in document.styles.element}

    @cache
    def style_properties(name: str | None, depth: int = 20) -> Properties:
        """Return a style's properties, with those it inherits. `depth` ends a cycle of styles."""
        if name is None or name not in styles or not depth:
            return {}
        base = styles[name].find(qn("w:basedOn"))
        inherited = {} if base is None else style_properties(base.get(VALUE), depth - 1)
        return inherited | properties_of(styles[name])

    def paragraphs(root: Any, part: Any) -> Iterator[str]:
        for element in list(root.iter(*_REMOVED)):
            element.clear()
        text = ""
        for element in root.iter(PARAGRAPH, _CHUNK):
            if element.tag == _CHUNK:
                link = part.rels.get(element.get(qn("r:id")))
                yield from read_chunk(
                    None if link is None or link.is_external else link.target_part
                )
                continue
            text += paragraph_text(element, style_properties)
            if not _runs_on(element):
                yield text
                text = ""
        yield text

    def parts(links: list[Any]) -> Iterator[str]:
        for link in links:
            yield from paragraphs(parse_xml(link.target_part.blob), link.target_part)

    yield from paragraphs(document.element.body, document.part)
    yield from parts(_links(document, "footnotes", "endnotes"))
    yield from dict.fromkeys(parts(_shown_headers(document)))  # Each section may repeat them.
    for kind, description in _UNREAD.items():
        unread[description] += len(_links(document, kind))
    unread["comment(s)"] += sum(1 for _ in document.element.body.iter(qn("w:commentReference")))


def _shown_headers(document: Any) -> list[Any]:
    """Return the links to the headers and footers. Word also keeps those that are switched off."""
    is_shown = {
        "first": any(section.different_first_page_header_footer for section in document.sections),
        "even": document.settings.odd_and_even_pages_header_footer,
    }
    references = document.element.body.iter(qn("w:headerReference"), qn("w:footerReference"))
    names = {
        item.get(qn("r:id")) for item in references if is_shown.get(item.get(qn("w:type")), True)
    }
    return [link for link in _links(document, "header", "footer") if link.rId in names]


def _runs_on(paragraph: Any) -> bool:
    """Tell whether a paragraph is a drop cap, or its end is deleted or hidden."""
    if (settings := paragraph.pPr) is None:
        return False
    frame, end = settings.find(qn("w:framePr")), properties_of(settings)
    is_drop_cap = frame is not None and frame.get(qn("w:dropCap"), "none") != "none"
    return is_drop_cap or any(is_on(end, qn(tag)) for tag in ("w:del", "w:moveFrom", "w:vanish"))


def _unpacked_size(part: Any) -> int:
    if not part.blob.startswith(b"PK\3\4"):
        return len(part.blob)
    with zipfile.ZipFile(io.BytesIO(part.blob)) as archive:
        return sum(member.file_size for member in archive.infolist())


def _chunk_paragraphs(
    part: Any, path: Path, read_chunk: Callable[[Any], Iterator[str]], unread: Counter[str]
) -> Iterable[str] | None:
    """Read an inserted Word file, web page or text. Return None for another kind, such as RTF."""
    data, kind = part.blob, part.content_type
    if data.startswith(b"PK\3\4"):
        return _document_paragraphs(docx.Document(io.BytesIO(data)), read_chunk, unread)
    if kind in ("message/rfc822", "multipart/related"):  # A web page that is packed like an email.
        from email import message_from_bytes, policy

        page = message_from_bytes(data, policy=policy.default).get_body(("html",))
        data, kind = (page.get_content().encode(), "text/html") if page else (b"", "")
    if kind not in ("text/html", "application/xhtml+xml", "text/plain"):
        return None
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeError:
        return None
    return text.splitlines() if kind == "text/plain" else page_paragraphs(text.encode(), path)
