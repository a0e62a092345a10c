"""Reads and writes bracket columns, with cells such as `(ARG0*`, for frames and constituents."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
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
    """Return the labels that a cell opens and how many it closes, or None if it is no such cell."""
    if match := _STARLESS.fullmatch(cell):
        return (match[1],), 1
    match = _CELL.fullmatch(cell)
    return (tuple(match[1].split("(")[1:]), match[2].count(")")) if match else None


def read_brackets(block: Block, column: Sequence[str], name: str) -> list[tuple[str, int, int]]:
    """Return each (label, start, end), in the order of closing. Errors call the column `name`."""
    opened: list[tuple[str, int]] = []
    closed = []
    for row, cell in enumerate(column):
        if cell == "*":
            continue
        if (parsed := parse_cell(cell)) is None:
            raise block.error(row, f"{name} has {cell!r} where `*`, `(LABEL*` or `*)` belongs")
        labels, closings = parsed
        opened += [(label, row) for label in labels]
        for _ in range(closings):
            if not opened:
                raise block.error(row, f"{name} closes a bracket that is not open")
            closed.append((*opened.pop(), row + 1))
    if opened:
        label, row = opened[-1]
        raise block.error(row, f"{name} opens {label} here and never closes it")
    return closed


def add_constituents(record: Record, block: Block, column: Sequence[str]) -> None:
    """Set the record's `constituents` from the parse column, unless that has only `-` and `*`."""
    if set(column) <= {"-", "*"}:
        return
    nodes = read_brackets(block, column, "the parse column")
    for label, start, _ in nodes:
        if label in WRAPPERS and start > 0:
            raise block.error(start, "a second tree starts here; a blank line is missing")
    bounds = {(start, end) for label, start, end in nodes if label not in WRAPPERS}
    record["constituents"] = [[start, end] for start, end in sorted(bounds)]


def read_frames(
    block: Block,
    marks: Sequence[str],
    columns: Sequence[Sequence[str]],
    *,
    drop_nested: bool = False,
) -> list[Frame]:
    """Pair the predicates with the argument columns. `marks` has `-` for every other word.

    OntoNotes has a few spans inside others. `drop_nested` keeps the outer one, with a warning.
    """
    predicates = [row for row, mark in enumerate(marks) if mark != "-"]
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
    """Return the frames in the order of their columns. Refuse a sentence that lacks labels."""
    frames = record.get("frames")
    if frames is None or any(frame.get("spans") is None for frame in frames):
        raise InputError("the sentence is unlabelled, which this format cannot say; use .jsonl")
    return sorted(frames, key=lambda frame: frame["predicate"])


def argument_columns(record: Record) -> Iterator[list[str]]:
    """Yield a bracket column for each frame."""
    for frame in ordered_frames(record):
        nodes = [(span["role"], span["start"], span["end"]) for span in frame["spans"]]
        for role, _, _ in nodes:
            if not re.fullmatch(_LABEL, role):
                raise InputError(f"the role {role!r} cannot go in a bracket column; use .jsonl")
        yield _bracket_column(nodes, len(record["words"]))


def parse_column(record: Record) -> list[str]:
    """Return the constituents as a column. Records keep no phrase labels, so each is `X`."""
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
    return _bracket_column(
        [("TOP", 0, length), *(("X", start, end) for start, end in nodes)], length
    )


def _bracket_column(nodes: Iterable[tuple[str, int, int]], length: int) -> list[str]:
    opens, closes = [""] * length, [""] * length
    for label, start, end in nodes:
        opens[start] += f"({label}"
        closes[end - 1] += ")"
    return [f"{left}*{right}" for left, right in zip(opens, closes, strict=True)]
