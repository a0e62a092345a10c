"""Pairs gold with predicted sentences and frames, so that every figure counts the same things."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from ..core.errors import InputError
from ..core.schema import Frame, Located, Record, Span, argument_kind
from ..core.tags import spans_to_tags


class FramePair(NamedTuple):
    """One predicate. `gold` is None for a spurious one, and `predicted` for a missed one."""

    predicate: int
    gold: Frame | None
    predicted: Frame | None
    on_heads: bool  # Whether the roles are on head words.

    def tags(self, length: int) -> list[list[str]]:
        """Return the gold tags and the predicted tags. A missing frame's tags are all `O`."""
        return [spans_to_tags(spans_of(frame), length) for frame in (self.gold, self.predicted)]


def frames_of(record: Record) -> list[Frame]:
    return record.get("frames") or []


def labelled_frames(record: Record) -> list[Frame]:
    return [frame for frame in frames_of(record) if frame.get("spans") is not None]


def frames_by_predicate(record: Record) -> dict[int, Frame]:
    return {frame["predicate"]: frame for frame in frames_of(record)}


def spans_of(frame: Frame | None) -> list[Span]:
    return (frame.get("spans") or []) if frame else []


def argument_spans(frame: Frame | None) -> list[Span]:
    """Return the spans other than `V`, with `C-` and `R-` pieces taken singly."""
    return [span for span in spans_of(frame) if span["role"] != "V"]


def is_labelled(record: Record) -> bool:
    return record.get("frames") is not None


def pair_located(
    gold: Iterable[Located], predicted: Iterable[Located]
) -> Iterator[tuple[Record, Record]]:
    """Pair sentences in order, and raise `InputError` at the first that do not line up."""
    gold_end = predicted_end = "it is empty"  # A message says this of a side that ends too soon.
    for gold_item, predicted_item in zip_longest(gold, predicted):
        if gold_item is None:
            raise InputError(
                f"{predicted_item[0]}: this sentence is past the end of the gold data ({gold_end})"
            )
        if predicted_item is None:
            raise InputError(
                f"{gold_item[0]}: this sentence is past the end of the predictions "
                f"({predicted_end})"
            )
        (gold_place, gold_record), (predicted_place, predicted_record) = gold_item, predicted_item
        if difference := _first_difference(gold_record, predicted_record):
            raise InputError(f"{gold_place} and {predicted_place} do not line up: {difference}")
        gold_end = f"its last sentence is {gold_place}"
        predicted_end = f"their last sentence is {predicted_place}"
        yield gold_record, predicted_record


def pair_records(
    gold: Iterable[Record], predicted: Iterable[Record]
) -> Iterator[tuple[Record, Record]]:
    """Do as `pair_located`, for records that come from no file."""
    return pair_located(_numbered("gold", gold), _numbered("predicted", predicted))


def pair_frames(gold: Record, predicted: Record) -> list[FramePair]:
    """Return the frames that can be scored, paired by their predicate's position, in order."""
    if not is_labelled(gold):
        return []
    gold_frames, predicted_frames = frames_by_predicate(gold), frames_by_predicate(predicted)
    scored = {frame["predicate"] for frame in labelled_frames(gold)}
    if not gold.get("partial"):
        scored |= predicted_frames.keys() - gold_frames.keys()
    on_heads = argument_kind(gold) == "heads"
    return [
        FramePair(position, gold_frames.get(position), predicted_frames.get(position), on_heads)
        for position in sorted(scored)
    ]


def _numbered(side: str, records: Iterable[Record]) -> Iterator[Located]:
    return ((f"{side} sentence {number}", record) for number, record in enumerate(records, 1))


def _first_difference(gold: Record, predicted: Record) -> str | None:
    gold_words, predicted_words = gold["words"], predicted["words"]
    if len(gold_words) != len(predicted_words):
        return f"{len(gold_words)} words against {len(predicted_words)}"
    if gold_words == predicted_words or gold.get("wordless") or predicted.get("wordless"):
        return None
    # A CoNLL-2009 file has `_` for a space inside a word.
    differences = (
        f"word {number} is {gold_word[:40]!r} against {word[:40]!r}"
        for number, (gold_word, word) in enumerate(zip(gold_words, predicted_words, strict=True), 1)
        if gold_word.replace("_", " ").split() != word.replace("_", " ").split()
    )
    return next(differences, None)
