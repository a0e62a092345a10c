"""Converts between a sense, such as `sell.01`, and the two cells for its lemma and its number."""

from typing import Any, cast

from ...core.schema import Frame, Record
from .blocks import as_cell

_UNKNOWN = "XX"


def with_sense(frame: Frame, lemma: str, number: str = _UNKNOWN) -> Frame:
    """Return the frame with a `sense`, or with only a `lemma` if the number is unknown."""
    name: Any = {"lemma": lemma} if number in (_UNKNOWN, "-") else {"sense": f"{lemma}.{number}"}
    return cast(Frame, {"predicate": frame["predicate"], **name, **frame})


def sense_columns(record: Record, *, targets: bool = False) -> tuple[list[str], list[str]]:
    """Return the columns of lemmas and of sense numbers. Words that are not predicates have `-`.

    With `targets`, a frame from the input keeps its original lemma, whichever sense was predicted.
    """
    lemmas, numbers = ["-"] * len(record["words"]), ["-"] * len(record["words"])
    for frame in record.get("frames") or []:
        row = frame["predicate"]
        lemma, _, number = (frame.get("sense") or "").rpartition(".")
        if not (lemma and number.strip("-")):
            lemma = frame.get("lemma") or frame.get("sense") or record["words"][row]
            number = _UNKNOWN
        lemma = (targets and frame.get("target")) or lemma
        lemmas[row] = "_" if as_cell(lemma) == "-" else as_cell(lemma)
        numbers[row] = as_cell(number)
    return lemmas, numbers
