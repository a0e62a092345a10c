"""Bracket columns, such as `(ARG0*` and `*)`, to frames and constituents and back."""

import logging
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...core.errors import InputError
from ...core.schema import Frame, Record, Span
from ...core.tags import is_predicate_role
from .blocks import Block

logger = logging.getLogger(__name__)

_LABEL = r"[^\s()*]+"
# The 2004 style repeats the label where a span closes: `*A0)`.
_CELL = re.compile(rf"((?:\({_LABEL})*)\*((?:(?:{_LABEL})?\))*)")
# DKPro leaves the star out of a one-word span: `(A0)`.
_STARLESS = re.compile(rf"\(({_LABEL})\)")
# Nodes that hold the whole tree and are not phrases.
WRAPPERS = ("TOP", "ROOT", "S1")


@lru_cache(maxsize=16384)
def parse_cell(cell: str) -> tuple[tuple[str, ...], int] | None:
    """Give the labels that a cell opens and how many it closes, or None for any other text."""
    if match := _STARLESS.fullmatch(cell):
        return (match[1],), 1
    match = _CELL.fullmatch(cell)
    return (tuple(match[1].split("(")[1:]), match[2].count(")")) if match else None


def read_brackets(block: Block, column: Sequence[str], what: str) -> list[tuple[str, int, int]]:
    """Read a column as (label, start, end), in the order in which the brackets close."""
    opened: list[tuple[str, int]] = []
    closed = []
    for row, cell in enumerate(column):
        if cell == "*":
            continue
        parsed = parse_cell(cell)
        if parsed is None:
            raise block.error(row, f"{what} has {cell!r} where `*`, `(LABEL*` or `*)` belongs")
        for label in parsed[0]:
            opened.append((label, row))
        for _ in range(parsed[1]):
            if not opened:
                raise block.error(row, f"{what} closes a bracket that is not open")
            closed.append((*opened.pop(), row + 1))
    if opened:
        label, row = opened[-1]
        raise block.error(row, f"{what} opens {label} here and never closes it")
    return closed


def read_constituents(block: Block, column: Sequence[str]) -> list[list[int]] | None:
    """Read a column of parse bits as phrase nodes. A column of `-` or `*` holds no tree."""
    if set(column) <= {"-", "*"}:
        return None
    nodes = read_brackets(block, column, "the parse column")
    for label, start, _ in nodes:
        if label in WRAPPERS and start > 0:
            raise block.error(start, "a second tree starts here; a blank line is missing")
    bounds = {(start, end) for label, start, end in nodes if label not in WRAPPERS}
    return [[start, end] for start, end in sorted(bounds)]


def read_frames(
    block: Block,
    predicates: Sequence[int],
    columns: Sequence[Sequence[str]],
    *,
    drop_nested: bool = False,
) -> list[Frame]:
    """Pair the predicates' rows with the argument columns, in order.

    OntoNotes has a few spans inside others. `drop_nested` keeps the outer one, with a warning.
    """
    if not predicates and len(columns) == 1 and set(columns[0]) == {"*"}:
        return []  # Some writers give a sentence without predicates one empty column.
    if len(predicates) != len(columns):
        raise block.error(
            0,
            f"the sentence that starts here marks {len(predicates)} predicates "
            f"but has {len(columns)} argument columns",
        )
    frames: list[Frame] = []
    for number, (predicate, column) in enumerate(zip(predicates, columns, strict=True), 1):
        spans: list[Span] = []
        for role, start, end in read_brackets(block, column, f"argument column {number}"):
            while spans and start < spans[-1]["end"]:
                inner = spans.pop()
                cause = f"argument column {number} has {inner['role']} inside {role}"
                if not drop_nested:
                    raise block.error(inner["start"], cause)
                logger.warning("%s: %s; kept the outer span", block.location(inner["start"]), cause)
            spans.append({"role": role, "start": start, "end": end})
        frames.append({"predicate": predicate, "spans": spans})
    return frames


def check_column_order(block: Block, frames: Sequence[Frame]) -> None:
    """Refuse a column whose V is on another column's predicate and not on its own."""
    predicates = {frame["predicate"] for frame in frames}
    for number, frame in enumerate(frames, 1):
        covered = {
            row
            for span in frame["spans"]
            if is_predicate_role(span["role"])
            for row in range(span["start"], span["end"])
        }
        if frame["predicate"] not in covered and covered & predicates:
            raise block.error(
                frame["predicate"],
                f"argument column {number} belongs to this predicate, but has its V on another",
            )


def ordered_frames(record: Record) -> list[Frame]:
    """Give the frames in the order of their columns. Unlabelled ones are refused."""
    frames = record.get("frames")
    if frames is None or any(frame.get("spans") is None for frame in frames):
        raise InputError("the sentence is unlabelled, which this format cannot say; use .jsonl")
    return sorted(frames, key=lambda frame: frame["predicate"])


def argument_columns(record: Record) -> list[list[str]]:
    return [_argument_column(frame, len(record["words"])) for frame in ordered_frames(record)]


def _argument_column(frame: Frame, length: int) -> list[str]:
    for span in frame["spans"]:
        if not re.fullmatch(_LABEL, span["role"]):
            raise InputError(f"the role {span['role']!r} cannot go in a bracket column; use .jsonl")
    return _bracket_column(((s["role"], s["start"], s["end"]) for s in frame["spans"]), length)


def parse_column(record: Record) -> list[str]:
    """Write the constituents as parse bits. Records keep no phrase labels, so each is `X`."""
    length = len(record["words"])
    if record.get("constituents") is None:
        return ["*"] * length
    nodes = sorted(record["constituents"], key=lambda bounds: (bounds[0], -bounds[1]))
    ends: list[int] = []
    for start, end in nodes:
        while ends and ends[-1] <= start:
            ends.pop()
        if ends and end > ends[-1]:
            raise InputError(f"constituent [{start}, {end}) crosses another, so there is no tree")
        ends.append(end)
    phrases = [("X", start, end) for start, end in nodes]
    return _bracket_column([("TOP", 0, length), *phrases], length)


def _bracket_column(nodes: Iterable[tuple[str, int, int]], length: int) -> list[str]:
    opens, closes = [""] * length, [""] * length
    for label, start, end in nodes:
        opens[start] += f"({label}"
        closes[end - 1] += ")"
    return [f"{left}*{right}" for left, right in zip(opens, closes, strict=True)]
