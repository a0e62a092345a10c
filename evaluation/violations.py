"""Finds where a frame breaks the BIO scheme, repeats a core role, or crosses the parse."""

from collections.abc import Sequence

from ..core.schema import Frame, Record, Span
from ..core.tags import is_core_role, spans_to_tags, tags_to_spans
from .pairing import argument_spans, spans_of


def unconstrained_tags(frame: Frame, length: int) -> list[str]:
    """Return the frame's tags before constraints if it has them, or else its spans' tags."""
    return frame.get("raw_tags") or spans_to_tags(spans_of(frame), length)


def bio_violations(tags: Sequence[str]) -> list[int]:
    """Return the position of each `I-X` that follows neither `B-X` nor `I-X`."""
    return [span["start"] for span in tags_to_spans(tags) if tags[span["start"]].startswith("I-")]


def core_role_violations(tags: Sequence[str]) -> list[int]:
    """Return the position of each word in a core role's second or later span."""
    seen = set()
    positions: list[int] = []
    for span in tags_to_spans(tags):
        if span["role"] in seen and is_core_role(span["role"]):
            positions.extend(range(span["start"], span["end"]))
        seen.add(span["role"])
    return positions


def span_agrees(record: Record, start: int, end: int, test: str) -> bool:
    """Tell whether a span agrees with the record's parse, by one of `AGREEMENT_TESTS`."""
    if test == "heads":  # Exactly one word of the span must have its head outside the span.
        return sum(not start < head <= end for head in record["heads"][start:end]) == 1
    return (test == "phrase-or-word" and end - start == 1) or [start, end] in record["constituents"]


def disagreement(parsed: Record, frame: Frame, test: str) -> float | None:
    """Return d of Mehta, Lee and Carbonell (2018): the share of spans that are not constituents.

    It is None for a frame without arguments, and for a record without the parse that `test` needs.
    """
    spans = argument_spans(frame)
    if not spans or parsed.get("heads" if test == "heads" else "constituents") is None:
        return None
    return len(disagreeing_spans(parsed, frame, test)) / len(spans)


def disagreeing_spans(parsed: Record, frame: Frame, test: str) -> list[Span]:
    """Return the frame's arguments that fail the test. `parsed` must have the parse it needs."""
    return [
        span
        for span in argument_spans(frame)
        if not span_agrees(parsed, span["start"], span["end"], test)
    ]
