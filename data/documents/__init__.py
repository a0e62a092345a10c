"""The text of an HTML, PDF or Word file, with a blank line between its paragraphs."""

from collections.abc import Iterable
from pathlib import Path

from ...core.errors import InputError
from ...extras import require
from ..packed_files import refusing_damage
from ..text_files import plain_name

PAGES = (".html", ".htm", ".xhtml")
DOCUMENTS = {**dict.fromkeys(PAGES, "an HTML page"), ".pdf": "a PDF file", ".docx": "a Word file"}


class UnreadableDocument(InputError):
    """The fault is this document's alone, and none of its text has been given."""


def read_document(path: str | Path, encoding: str = "utf-8") -> str:
    """Read by the file's name, and fetch nothing. `encoding` is a page's."""
    path, suffix = Path(path), Path(plain_name(path)).suffix
    if suffix not in DOCUMENTS:
        raise InputError(f"{path}: a document's name ends in one of {', '.join(DOCUMENTS)}")
    library = {".pdf": "pdfminer", ".docx": "docx"}.get(suffix, "lxml")
    require("documents", purpose=f"{path}: {DOCUMENTS[suffix]}", modules=(library,))
    try:
        with refusing_damage(path, DOCUMENTS[suffix]):
            return "\n\n".join(filter(None, map(str.strip, _paragraphs(path, suffix, encoding))))
    except InputError as error:
        raise UnreadableDocument(str(error)) from error


def _paragraphs(path: Path, suffix: str, encoding: str) -> Iterable[str]:
    if suffix == ".pdf":
        from .pdf import read_pdf

        return read_pdf(path)
    if suffix == ".docx":
        from .word import read_word

        return read_word(path)
    from .web_page import read_page

    return read_page(path, encoding)
