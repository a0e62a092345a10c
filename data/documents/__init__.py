"""The text of an HTML, PDF, Word or subtitle file, with a blank line between its paragraphs."""

from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ..detection import format_by_name, kind_by_content
from ..formats import FORMATS, Format
from ..packed_files import refusing_damage
from ..text_files import Pieces, read_pieces

DOCUMENT_FORMATS = [row for row in FORMATS.values() if row.kind == "text" and row.text_reader]


class UnreadableDocument(InputError):
    """One document cannot be read. None of its text was given out, so the others can go on."""


def read_document(path: str | Path, encoding: str = "utf-8") -> str:
    """Return a document's text, without fetching anything. `encoding` is for HTML and subtitles."""
    path, named = Path(path), format_by_name(path)
    if named in DOCUMENT_FORMATS:
        return _read(named, path, encoding=encoding)
    if named.kind == "text":
        kind, pieces = kind_by_content(read_pieces(path, encoding=encoding))
        if kind == "subtitles":
            return read_unnamed_subtitles(pieces, str(path))
    endings = ", ".join(ending for row in DOCUMENT_FORMATS for ending in row.endings)
    raise InputError(f"{path}: a document's name ends in one of {endings}")


def read_unnamed_subtitles(pieces: Pieces, name: str) -> str:
    """Return the text of subtitles that were recognised by their first lines."""
    return _read(FORMATS["subtitles"], Path(name), pieces=pieces)


def _read(kind: Format, path: Path, **options: Any) -> str:
    kind.require_extra(f"{path}: ")  # A missing extra is not this one document's fault.
    try:
        with refusing_damage(path, kind.description):
            paragraphs = kind.read(kind.text_reader, path, **options)
            return "\n\n".join(filter(None, map(str.strip, paragraphs)))
    except InputError as error:
        raise UnreadableDocument(str(error)) from error
