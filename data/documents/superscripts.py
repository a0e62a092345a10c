"""Drops the raised marks of footnotes, but keeps exponents and endings such as that of `1st`."""

import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

_MARK = re.compile(r"(?:[\d*†‡§¶,–\s-]|\[[^\]]*\]|\([\d, ]+\))+|\s*(?:[a-z]|[ivx]+)\s*")
# What an exponent follows: ten, a unit such as `km`, or a letter that stands for a number.
_BASE = re.compile(r"(?:(?<![\w.,])10|(?<![^\W\d])(?:[kcdm]?m|ft|[b-hj-z]))\Z")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_MAX_MARK_LENGTH = 60


def superscript(raised: str, before: str) -> str:
    """Return what the text should have for the characters that are raised after `before`."""
    if re.fullmatch(r"[-−]?\d+", raised) and _BASE.search(before[-8:]):
        return raised.translate(_RAISED)
    if len(raised) > _MAX_MARK_LENGTH or not _MARK.fullmatch(raised):
        return raised
    return " " if raised != raised.strip() else ""


def join_raised(pieces: Iterable[tuple[bool, str]]) -> str:
    """Join a line's pieces. Each is a flag that says whether it is raised, and a text."""
    parts = [""]
    for is_raised, group in groupby(pieces, itemgetter(0)):
        text = "".join(piece for _, piece in group)
        parts.append(superscript(text, parts[-1]) if is_raised else text)
    return "".join(parts)
