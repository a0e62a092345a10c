"""What a person has filled in on a PDF page. It is stored beside the page's text, not in it."""

from collections.abc import Iterator
from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, dict_value, list_value, resolve1
from pdfminer.psparser import literal_name
from pdfminer.utils import decode_text, parse_rect

from .pdf_glyphs import Glyph, turned

_HIDDEN_FLAGS = 0b100010  # "Hidden" and "NoView", among an annotation's flags.
_PASSWORD_FLAG, _PUSH_BUTTON_FLAG = 1 << 13, 1 << 16  # Among a field's flags.
_MAX_PARENTS = 20  # This ends a cycle of fields.


def field_glyphs(page: PDFPage, angle: int, size: float) -> Iterator[Glyph]:
    """Yield each line of the fields and typed notes as one glyph, which is as wide as its field."""
    for annotation in map(dict_value, list_value(page.annots or [])):
        if "Rect" not in annotation or (resolve1(annotation.get("F")) or 0) & _HIDDEN_FLAGS:
            continue
        if lines := _shown_text(annotation).strip().splitlines():
            rectangle = parse_rect(map(resolve1, list_value(annotation["Rect"])))
            left, foot, right, top = turned(rectangle, angle)
            # A viewer centres the text in a low field, and begins at the top of a high one.
            step = min((top - foot) / len(lines), 1.2 * size)
            first = (
                max((top + foot) / 2 - size / 3, top - 1.2 * size)
                if len(lines) == 1
                else top - step
            )
            for number, line in enumerate(lines):
                yield left, right, first - number * step, size, f" {line} "


def has_comments(page: PDFPage) -> bool:
    """Tell whether the page has a note that opens only in a window of its own."""
    return any(
        _as_text(annotation.get("Contents")).strip()
        and literal_name(resolve1(annotation.get("Subtype"))) not in ("FreeText", "Link", "Widget")
        for annotation in map(dict_value, list_value(page.annots or []))
    )


def _shown_text(annotation: dict[str, Any]) -> str:
    if literal_name(resolve1(annotation.get("Subtype"))) == "FreeText":
        return _as_text(annotation.get("Contents"))
    field = annotation
    for _ in range(_MAX_PARENTS):  # A field inherits what it does not set.
        annotation = dict_value(annotation.get("Parent", {}))
        field = annotation | field
    if (resolve1(field.get("Ff")) or 0) & (_PASSWORD_FLAG | _PUSH_BUTTON_FLAG):
        return ""
    if literal_name(resolve1(field.get("FT"))) == "Btn":
        state = resolve1(field.get("AS", field.get("V", "Off")))
        return "☐" if literal_name(state) == "Off" else "☒"
    # An entry of a list may have one text that is stored, and another that is shown.
    options = [option for option in map(resolve1, list_value(field.get("Opt", []))) if option]
    shown = {_as_text(pair[0]): _as_text(pair[-1]) for pair in options if isinstance(pair, list)}
    value = resolve1(field.get("V"))
    texts = map(_as_text, value if isinstance(value, list) else [value])
    return ", ".join(shown.get(text, text) for text in texts)


def _as_text(value: object) -> str:
    value = resolve1(value)
    data = value.get_data() if isinstance(value, PDFStream) else value
    if not isinstance(data, bytes):
        return ""
    return (
        data.decode("utf-8-sig", "replace")
        if data.startswith(b"\xef\xbb\xbf")
        else decode_text(data)
    )
