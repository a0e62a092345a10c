"""Drops the raised marks of footnotes, but keeps exponents and endings such as that of `1st`."""

import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

_MARK = re.compile(r"(?:[\d*†‡§¶,–\s-]|\[[^\]]*\]|\([\d*, ]+\))+|\s*(?:[a-z]|[ivx]+)\s*")
_MAX_MARK_LENGTH = 60
# No mark of a note is a number with a sign, as in `kg⁻¹` or `Ca²⁺`.
_SIGNED = re.compile(r"[-−–+]\d*(?:\.\d+)?|\d[-−–+]")
# Marks of notes use the first letters of the alphabet, so those do not count as exponents.
_TERM = r"(?:\d+(?:\.\d+)?[i-z]?|[i-zN])"
_EXPONENT = re.compile(rf"[-−–]?{_TERM}(?: ?[-−–+/] ?{_TERM})?")
_BASE = re.compile(
    r"""(?:
      (?<![\d,])(?!(?:1[5-9]|20)\d\d)\d+(?:,\d{3})*  # A number that is not a year.
    | (?<![^\W\d])(?<!['’])(?:[kcdmµμn]?[mgsL]|ft|yd|mi|mol|sec|Hz|sin|cos|tan|log)  # A unit.
    | \d\ ?in
    | (?<![^\W\d])(?<!['’])[a-zA-HJ-Zα-ω\U0001d400-\U0001d7cb]  # A letter that stands for a number.
    | (?:[=+×]\ ?|π)[^\W\d]{1,2}  # A product, as in `E = mc`.
    | (?:[+−×*/]\ ?|\ [-–]\ |\(\w[-–])[\w.]{1,4}\)  # A formula in brackets.
    )\Z""",
    re.VERBOSE,
)
_BEFORE_AN_ISOTOPE, _ELEMENT = re.compile(r"[\w,] \Z|[(\[]\Z"), re.compile(r"[A-Z][a-z]?\b")
_RAISED = str.maketrans("0123456789-−–+n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺ⁿ")
_CONTEXT = 16  # This many characters before a superscript are read.


def join_raised(pieces: Iterable[tuple[bool, str]], *, keeps_words: bool = False) -> str:
    """Join a line's pieces. Each is a flag that says whether it is raised, and a text.

    With `keeps_words`, a raised text after a space is never taken for the mark of a note.
    """
    parts = [""]  # Plain and raised texts take turns.
    for is_raised, group in groupby(filter(itemgetter(1), pieces), itemgetter(0)):
        text = "".join(map(itemgetter(1), group))
        parts += [text, ""] if is_raised else [parts.pop() + text]
    for index in range(1, len(parts), 2):
        before, raised, after = parts[index - 1 : index + 2]
        if not (keeps_words and " " in before[-1:] + raised[0]):
            parts[index] = _superscript(before[-_CONTEXT:], raised, after)
    return "".join(parts)


def as_exponent(text: str) -> str:
    """Write an exponent in Unicode's raised characters or, if they do not suffice, after a `^`."""
    raised = text.translate(_RAISED)
    if all(ord(char) in _RAISED for char in text):
        return raised
    return f"^{text}" if text.replace(".", "").isalnum() else f"^({text})"


def _superscript(before: str, raised: str, after: str) -> str:
    """Return what the text should have for the raised characters."""
    core = raised.strip()
    if core.isdigit() and after.startswith(
        ("/", "\N{FRACTION SLASH}")
    ):  # It is the top of a fraction.
        return f" {core}" if before[-1:].isdigit() else core
    is_isotope = core.isdigit() and _BEFORE_AN_ISOTOPE.search(before) and _ELEMENT.match(after)
    if (
        is_isotope
        or _SIGNED.fullmatch(core)
        or (_EXPONENT.fullmatch(core) and _BASE.search(before))
    ):
        return raised.replace(core, as_exponent(core))
    if len(raised) > _MAX_MARK_LENGTH or not _MARK.fullmatch(raised):
        return raised
    return " " if raised != core else ""
