"""The text of an HTML, PDF or Word file, as MarkItDown converts it."""

import io
import re
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..extras import require
from .packed_files import check_unpacked_size, refusing_damage
from .text_files import plain_name, read_pieces

DOCUMENTS = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "an HTML page"),
    ".pdf": "a PDF file",
    ".docx": "a Word file",
}
MAX_HTML_CHARACTERS = 50_000_000

# Only these tags become Markdown. Bold, links and the like would put marks among the words.
_BLOCKS = [
    *("p", "div", "section", "article", "pre", "br", "ul", "ol", "li", "figcaption"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "table", "caption", "tr", "td", "th"),
]
_PLAIN: dict[str, Any] = {
    "convert": _BLOCKS,
    "escape_asterisks": False,
    "escape_underscores": False,
}
# The converter would run the text of these tags into that of their neighbours, or mark each line.
_AS_DIVISION = re.compile(
    r"(</?)(?:address|aside|blockquote|button|center|d[dlt]|figure|footer|form|h[1-6r]|header|li"
    r"|main|nav|noscript|option|summary|table|t[dhr]|title)(?=[\s/>])",
    re.IGNORECASE,
)
_TABLE_ROW = re.compile(r"^\| (.*) \|$", re.MULTILINE)


def read_document(path: Path, encoding: str) -> str:
    """Convert by the file's name. The converters are called directly, so none fetches anything."""
    suffix = Path(plain_name(path)).suffix
    require("documents", purpose=f"{path}: {DOCUMENTS[suffix]}")
    from markitdown import StreamInfo
    from markitdown.converters import DocxConverter, HtmlConverter, PdfConverter

    with refusing_damage(path, DOCUMENTS[suffix]):
        if suffix not in (".pdf", ".docx"):
            page = _AS_DIVISION.sub(r"\1div", _read_page(path, encoding))
            return str(HtmlConverter().convert_string(page, **_PLAIN).markdown)
        if suffix == ".docx":
            check_unpacked_size(path)
        converter: Any = DocxConverter if suffix == ".docx" else PdfConverter
        with path.open("rb") as file:
            text = str(converter().convert(file, StreamInfo(extension=suffix), **_PLAIN).markdown)
    if suffix == ".pdf" and not text.strip():
        raise InputError(f"{path}: this PDF file has no text; if it is a scan, run OCR on it first")
    return _TABLE_ROW.sub(_as_paragraphs, text)


def _as_paragraphs(row: re.Match[str]) -> str:
    """Part a table's cells, so that no sentence runs across them."""
    return "".join(f"\n{cell.strip()}\n" for cell in row[1].split(" | ") if cell.strip("- "))


def _read_page(path: Path, encoding: str) -> str:
    page = io.StringIO()
    for _, piece in read_pieces(path, encoding=encoding):
        page.write(piece)
        if page.tell() > MAX_HTML_CHARACTERS:
            raise InputError(f"{path}: an HTML page may have {MAX_HTML_CHARACTERS:,} characters")
    return page.getvalue()
