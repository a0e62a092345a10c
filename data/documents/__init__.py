"""The text of an HTML, PDF or Word file, with a blank line between its paragraphs."""

from pathlib import Path

from ...core.errors import InputError
from ..detection import format_by_name
from ..formats import FORMATS
from ..packed_files import refusing_damage

DOCUMENT_FORMATS = [row for row in FORMATS.values() if row.kind == "text" and row.text_reader]


class UnreadableDocument(InputError):
    """One document cannot be read. None of its text was given out, so the others can go on."""


def read_document(path: str | Path, encoding: str = "utf-8") -> str:
    """Return a document's text, without fetching anything. `encoding` applies to an HTML page."""
    path, named = Path(path), format_by_name(path)
    if named not in DOCUMENT_FORMATS:
        endings = ", ".join(ending for row in DOCUMENT_FORMATS for ending in row.endings)
        raise InputError(f"{path}: a document's name ends in one of {endings}")
    named.require_extra(f"{path}: ")  # A missing extra is not this one document's fault.
    try:
        with refusing_damage(path, named.description):
            paragraphs = named.read(named.text_reader, path, encoding=encoding)
            return "\n\n".join(filter(None, map(str.strip, paragraphs)))
    except InputError as error:
        raise UnreadableDocument(str(error)) from error
