"""Joins a sentence's labelled windows into one record."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, cast

from ..arrays import UNKNOWN, Example
from ..features.windows import join_heads
from ..heads.table import OUTPUT_HEADS
from ..schema import Frame, Record, target_of
from .frame_reader import Labelled
from .headwords import span_head

# Labelling always works these keys out anew, so a given frame's values for them are dropped.
_PREDICTED_KEYS = (
    *("score", "spans", "window", "raw_tags", "sense_score", "definition"),
    *("negated", "target", "first_role", "parent", "parent_role", "source", "status"),
)
# A given frame keeps these only if it has no spans: the caller has then chosen them on purpose.
_NAMING_KEYS = ("sense", "lemma", "pos")


def join_windows(
    record: Record, given: Sequence[Frame], examples: Sequence[Example], windows: list[Labelled]
) -> Record:
    """Return a labelled copy of the record. `given` holds those of its frames that were used."""
    result = record.copy()
    if "mentions" in (record.get("predicted") or []):
        result.pop("mentions", None)  # An earlier prediction's links must not pass for gold.
    # What an earlier prediction supplied, and we took as given, is still not gold.
    predicted = {*(record.get("predicted") or [])} & {"heads", "relations", "predicates"}
    if trees := [labelled.heads for labelled in windows if labelled.heads is not None]:
        result["heads"] = join_heads([labelled.window for labelled in windows], trees)
        predicted = predicted - {"relations"} | {"heads"}
        result.pop("relations", None)  # They belonged to the tree that we have just replaced.
    for head in OUTPUT_HEADS:
        if head.key in windows[0].word_values and result.get(head.key) is None:
            parts = (part.window.middle_of(part.word_values[head.key]) for part in windows)
            cast(Any, result)[head.key] = head.join(list(chain(*parts)), result)
            predicted.add(head.key)
    if any(UNKNOWN in example["predicate_marks"] for example in examples):
        result.pop("partial", None)
        predicted.add("predicates")
    given_at = {frame["predicate"]: frame for frame in given}
    result["frames"] = [
        _merge_frames(given_at.get(frame["predicate"]), frame)
        for labelled in windows
        for frame in labelled.frames
    ]
    targets = {frame["predicate"]: target_of(frame) for frame in record.get("frames") or []}
    for frame in result["frames"]:
        if targets.get(frame["predicate"]) not in (None, target_of(frame)):
            frame["target"] = targets[frame["predicate"]]
    result["predicted"] = sorted(predicted)
    return result


def add_head_words(record: Record) -> None:
    for frame in record["frames"]:
        for span in frame["spans"]:
            span["head"] = span_head(record["heads"], span["start"], span["end"])


def _merge_frames(given: Frame | None, labelled: Frame) -> Frame:
    """Add the caller's other keys, from a given frame, to the frame that the model labelled."""
    if not given:
        return labelled
    dropped = {*_PREDICTED_KEYS, *_NAMING_KEYS, *(head.key for head in OUTPUT_HEADS)}
    if given.get("spans") is None:
        dropped -= set(_NAMING_KEYS)
    kept = {key: value for key, value in given.items() if key not in dropped and value is not None}
    frame = cast(Frame, {**labelled, **kept})
    if "sense" in kept and "sense_score" in frame:
        frame["sense_score"] = 1.0
    return frame
