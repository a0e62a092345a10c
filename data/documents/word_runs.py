"""The text of one paragraph of a Word file: its runs, symbols, form fields and equations."""

from collections.abc import Callable, Iterator
from typing import Any

from docx.oxml.ns import qn

from .superscripts import as_exponent, join_raised
from .symbols import symbol_text

PARAGRAPH, VALUE, _PROPERTIES = qn("w:p"), qn("w:val"), qn("w:rPr")
Properties = dict[str, str]  # A run's properties, by their tags.

_RUN, _TEXT, _SYMBOL, _FIELD, _EQUATION = map(qn, ("w:r", "w:t", "w:sym", "w:fldChar", "m:oMath"))
_HIDDEN = tuple(map(qn, ("w:strike", "w:dstrike", "w:vanish")))
_ALIGNMENT, _STYLE, _FONTS, _FONT = map(qn, ("w:vertAlign", "w:rStyle", "w:rFonts", "w:ascii"))
_OFF = ("0", "false", "off")
# `w:br` is the end of a line, a column or a page.
_CHARACTERS = {
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:noBreakHyphen"): "-",
}


def paragraph_text(paragraph: Any, style_properties: Callable[[str | None], Properties]) -> str:
    return join_raised(_pieces(paragraph, style_properties(paragraph.style), style_properties))


def properties_of(element: Any) -> Properties:
    properties = element.find(_PROPERTIES)
    return {
        child.tag: child.get(_FONT if child.tag == _FONTS else VALUE, "1")
        for child in (() if properties is None else properties)
        if child.tag != _FONTS or child.get(_FONT) or child.get(qn("w:asciiTheme"))
    }


def is_on(properties: Properties, tag: str) -> bool:
    return properties.get(tag, "0") not in _OFF


def _pieces(
    parent: Any, inherited: Properties, style_properties: Callable[[str | None], Properties]
) -> Iterator[tuple[bool, str]]:
    """Yield the pieces that `join_raised` takes. A text box has paragraphs of its own."""
    for element in parent:
        if element.tag == _EQUATION:
            yield False, _equation(element)
        elif element.tag == _RUN:
            direct = properties_of(element)
            properties = inherited | style_properties(direct.get(_STYLE)) | direct
            if not any(is_on(properties, tag) for tag in _HIDDEN):
                text = "".join(_content(child, properties.get(_FONTS, "")) for child in element)
                yield properties.get(_ALIGNMENT) == "superscript", text
        elif element.tag != PARAGRAPH:  # A link, an insertion or the like holds runs.
            yield from _pieces(element, inherited, style_properties)


def _content(element: Any, font: str) -> str:
    """Return the text of one child of a run."""
    if element.tag == _TEXT:
        return symbol_text(element.text or "", font, has_plain_codes=True)
    if element.tag == _SYMBOL:
        code = int(element.get(qn("w:char"), "FFFD"), 16)
        text = symbol_text(chr(code), element.get(qn("w:font"), font), has_plain_codes=True)
        return "\ufffd" if "\uf000" <= text <= "\uf0ff" else text
    if element.tag == _FIELD:
        return _chosen(element)
    if element.tag == qn("w:ruby"):  # The reading aid above the text is left out.
        return "".join(text.text or "" for text in element.iterfind(f"{qn('w:rubyBase')}//{_TEXT}"))
    return _CHARACTERS.get(element.tag, "")


def _chosen(field: Any) -> str:
    """Return what an older form's check box or list shows. Other fields keep their text in runs."""
    for box in field.iter(qn("w:checkBox")):
        states = {child.tag: child.get(VALUE, "1") for child in box}
        return (
            "☒"
            if is_on(states, qn("w:checked" if qn("w:checked") in states else "w:default"))
            else "☐"
        )
    for choices in field.iter(qn("w:ddList")):
        states = {child.tag: child.get(VALUE, "0") for child in choices}
        entries = [entry.get(VALUE, "") for entry in choices.iter(qn("w:listEntry"))]
        return "".join(
            entries[int(states.get(qn("w:result"), states.get(qn("w:default"), 0))) :][:1]
        )
    return ""


def _equation(element: Any) -> str:
    """Write an equation, or a part of one, on one line: `(a+b)/2`, `x²`, `√(x+1)`."""
    name: str = element.tag.rpartition("}")[2]
    if name == "t":
        return str(element.text or "")
    texts = [text for child in element if (text := _equation(child))]
    text = "".join(texts)

    def setting(key: str, default: str) -> str:
        found = element.find(f"{qn(f'm:{name}Pr')}/{qn(f'm:{key}')}")
        return default if found is None else str(found.get(qn("m:val"), ""))

    grouped = text if text.isalnum() else f"({text})"
    match name if text else "":
        case "sup" | "deg":
            return as_exponent(text)
        case "num" | "den":
            return grouped + "/" * (name == "num")
        case "rad":
            return f"{''.join(texts[:-1])}√({texts[-1]})"
        case "d":
            return (
                setting("begChr", "(") + setting("sepChr", "|").join(texts) + setting("endChr", ")")
            )
        case "nary":
            return setting("chr", "∫") + " ".join(texts)
        case "func" | "m" | "mr" | "eqArr" | "limLow" | "limUpp":
            return " ".join(texts)
    return text
