"""The training labels of one window of a sentence."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..arrays import UNKNOWN, Candidate
from ..heads.base import FrameHead
from ..heads.table import OUTPUT_HEADS
from ..schema import Frame, Record, Span
from ..tags import is_predicate_role, spans_to_tags
from .lexicon import Lexicon
from .windows import Window

_OUTSIDE = -1  # The label of a word whose head lies outside the window.


def window_labels(
    record: Record,
    window: Window,
    candidates: Sequence[Candidate],
    tag_ids: Mapping[str, int],
    classes: Mapping[str, Sequence[str]],
    lexicon: Lexicon,
) -> dict[str, Any]:
    """Return a row of tags for each frame, and a label for each word under each other key."""
    is_complete = record.get("frames") is not None and not record.get("partial")
    predicates = window.keep_middle([0 if is_complete else UNKNOWN] * len(record["words"]), UNKNOWN)
    senses, tags = [UNKNOWN] * len(predicates), []
    for frame in sorted(record.get("frames") or [], key=lambda frame: frame["predicate"]):
        if window.middle_start <= frame["predicate"] < window.middle_end:
            word = frame["predicate"] - window.start
            predicates[word] = 1
            senses[word] = gold_candidate(frame, candidates, window, lexicon)
            tags.append(_tags(frame, window, tag_ids))
    labels: dict[str, Any] = {
        "labels": tags,
        "head_labels": window_heads(record, window, True),
        "predicate_labels": predicates,
        "sense_labels": senses,
    }
    for head in OUTPUT_HEADS:
        values = head.labels(record, classes.get(head.key, ()))
        labels[head.labels_key] = (
            window.keep_middle(values, UNKNOWN)
            if isinstance(head, FrameHead)
            else values[window.start : window.end]
        )
    return labels


def window_heads(record: Record, window: Window, use_given: bool) -> list[int]:
    """Return the record's heads, counted from 1 within the window, or all `UNKNOWN`."""
    if not use_given or record.get("heads") is None:
        return [UNKNOWN] * (window.end - window.start)
    return [
        head - window.start if window.start < head <= window.end else _OUTSIDE if head else 0
        for head in record["heads"][window.start : window.end]
    ]


def gold_candidate(
    frame: Frame, candidates: Sequence[Candidate], window: Window, lexicon: Lexicon
) -> int:
    """Return which of the predicate's candidates has its sense and, if possible, its particle."""
    predicate = frame["predicate"] - window.start
    readings = [(partner, sense) for word, partner, sense, _ in candidates if word == predicate]
    in_v = {
        position - window.start
        for span in frame.get("spans") or []
        if is_predicate_role(span["role"])
        for position in range(span["start"], span["end"])
    }
    fits = {
        index: (partner in in_v, partner != predicate)
        for index, (partner, sense) in enumerate(readings)
        if lexicon.senses[sense] == frame.get("sense")
    }
    return max(fits, key=fits.__getitem__, default=UNKNOWN)


def _tags(frame: Frame, window: Window, tag_ids: Mapping[str, int]) -> list[int]:
    length = window.end - window.start
    if frame.get("spans") is None:
        return [UNKNOWN] * length
    visible: list[Span] = [
        {
            "role": span["role"],
            "start": max(span["start"] - window.start, 0),
            "end": min(span["end"] - window.start, length),
        }
        for span in frame["spans"]
        if span["start"] < window.end and span["end"] > window.start
    ]
    return [tag_ids.get(tag, 0) for tag in spans_to_tags(visible, length)]
