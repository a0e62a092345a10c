"""Translates the characters of symbol fonts, whose codes do not say what they show."""

import re

_FIRST_CODE = 0xF000  # Word, and the PDF files that it saves, add this to a symbol's code.


def _table(runs: dict[int, str]) -> dict[int, str]:
    return {start + index: char for start, run in runs.items() for index, char in enumerate(run)}


# Each string holds the characters of consecutive codes.
_FONTS = {
    "symbol": _table(
        {
            0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾",  # noqa: RUF001
            0x61: "αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",  # noqa: RUF001
            0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",  # noqa: RUF001
        }
    ),
    "wingdings": _table(
        {0x20: " ", 0x4A: "☺😐☹", 0x6C: "●", 0x6E: "■☐", 0x76: "❖", 0xA7: "▪☐", 0xB7: "•"}
        | {0xD8: "➤", 0xDF: "←→↑↓", 0xE7: "←→", 0xFB: "✗✓☒☑"}
    ),
}
# A PDF file puts a tag before the name of a font that it holds in part.
_FONT_NAME = re.compile(r"(?:[a-z]{6}\+)?(?:open|standard)?(symbol|wingdings)(?:mt|sps|-regular)?")


def symbol_text(text: str, font: str, *, has_plain_codes: bool = False) -> str:
    """Return what a text shows in a font. A symbol that is not known becomes U+FFFD.

    With `has_plain_codes`, a letter such as `m` stands for the font's symbol of that code too.
    """
    name = _FONT_NAME.fullmatch(font.lower())
    if not name:
        return text
    table = _FONTS[name[1]]
    has_plain_codes = has_plain_codes and "open" not in name[0]  # OpenSymbol is a Unicode font.
    codes = "[\x21-\xff\uf020-\uf0ff]" if has_plain_codes else "[\uf020-\uf0ff]"
    return re.sub(codes, lambda char: table.get(ord(char[0]) % _FIRST_CODE, "\ufffd"), text)
