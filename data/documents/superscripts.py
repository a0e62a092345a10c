"""Tells a note's mark, which is no word, from an exponent or the end of `1st`."""

import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

_MARK = re.compile(r"(?:[\d*†‡§¶,–\s-]|\[[^\]]*\]|\([\d, ]+\))+|\s*(?:[a-z]|[ivx]+)\s*")
# What an exponent follows: ten, a unit such as `km`, or a letter that stands for a number.
_BASE = re.compile(r"(?:(?<![\w.,])10|(?<![^\W\d])(?:[kcdm]?m|ft|[b-hj-z]))\Z")
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_LONGEST_MARK = 60


def superscript(raised: str, before: str) -> str:
    """Return what the text should have for the characters that are raised after `before`."""
    if re.fullmatch(r"[-−]?\d+", raised) and _BASE.search(before[-8:]):
        return raised.translate(_RAISED)
    if len(raised) > _LONGEST_MARK or not _MARK.fullmatch(raised):
        return raised
    return " " * (raised != raised.strip())


def join_raised(pieces: Iterable[tuple[bool, str]]) -> str:
    """Join pieces of a line, each of which says whether it is raised."""
    parts = [""]
    for is_raised, group in groupby(pieces, itemgetter(0)):
        text = "".join(piece for _, piece in group)
        parts.append(superscript(text, parts[-1]) if is_raised else text)
    return "".join(parts)
