"""A frame's sense, `sell.01`, to and from the lemma and number that column formats keep apart."""

from typing import Any, cast

from ...core.schema import Frame, Record
from .blocks import as_cell

_UNKNOWN = "XX"


def with_sense(frame: Frame, lemma: str, number: str = _UNKNOWN) -> Frame:
    """Give the frame its `sense`, or only its `lemma` where the number is unknown."""
    name: Any = {"lemma": lemma} if number in (_UNKNOWN, "-") else {"sense": f"{lemma}.{number}"}
    return cast(Frame, {"predicate": frame["predicate"], **name, **frame})


def sense_columns(record: Record, *, targets: bool = False) -> tuple[list[str], list[str]]:
    """Write the lemma and the number on each predicate's row, and `-` on the others.

    With `targets`, a frame that was given keeps the lemma that it had, whatever its sense is now.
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
