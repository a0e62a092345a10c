"""Computes every figure that the gold and predicted records allow, as one flat dictionary."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import StatisticsError, correlation, fmean
from typing import TypeAlias

from ..core.frames.headwords import span_head
from ..core.schema import ArgumentKind, Frame, Record, Span
from ..extras import require
from .matching import has_head_words, matched
from .pairing import (
    argument_spans,
    frames_by_predicate,
    frames_of,
    is_labelled,
    labelled_frames,
    pair_frames,
    pair_records,
    spans_of,
)
from .scorer import Counts, score_records
from .violations import bio_violations, core_role_violations, disagreement, unconstrained_tags

_Pairs: TypeAlias = Iterable[tuple[Record, Record]]

_role_and_bounds = operator.itemgetter("role", "start", "end")

# Each figure's name, with its test of whether a span agrees with the parse.
_DISAGREEMENT_RATES = {
    "disagreement_rate": "phrase",
    "disagreement_rate_phrase_or_word": "phrase-or-word",
    "disagreement_rate_heads": "heads",
}


def measure(
    gold: Sequence[Record],
    predicted: Sequence[Record],
    *,
    seqeval: bool = True,
    match: ArgumentKind | None = None,
) -> dict[str, float]:
    """Return the official figures and `other_figures`. docs/scoring.md defines each."""
    gold, predicted = matched(gold, predicted, match)
    return score_records(gold, predicted).shares() | other_figures(gold, predicted, seqeval=seqeval)


def other_figures(
    gold: Sequence[Record], predicted: Sequence[Record], *, seqeval: bool = True
) -> dict[str, float]:
    """Return the figures that `Score` lacks, leaving out those that the records cannot measure."""
    gold, predicted = matched(gold, predicted)
    pairs, on_spans = list(pair_records(gold, predicted)), not has_head_words(gold)
    figures = {
        "seqeval_strict_f1": seqeval_strict_f1(gold, predicted) if seqeval and on_spans else None,
        "predicate_f1": _predicate_f1(pairs),
        "uas": _attachment_score(pairs, _heads),
        "las": _attachment_score(pairs, _labelled_arcs),
        "happened_r": _happened_correlation(pairs),
        "sense_accuracy": mean_of_known(_agreements(pairs, "sense")),
        "lemma_accuracy": mean_of_known(_agreements(pairs, "lemma")),
        "pos_accuracy": mean_of_known(_agreements(pairs, "pos")),
        "head_accuracy": _head_word_accuracy(pairs) if on_spans else None,
        "span_ece": expected_calibration_error(span_outcomes(gold, predicted)),
        "sense_ece": expected_calibration_error(sense_outcomes(gold, predicted)),
        "predicate_ece": expected_calibration_error(predicate_outcomes(gold, predicted)),
        **(_constraint_figures(pairs) if on_spans else {}),
    }
    return {name: value for name, value in figures.items() if value is not None}


def seqeval_strict_f1(gold: Iterable[Record], predicted: Iterable[Record]) -> float:
    """Return seqeval's strict IOB2 F1, which counts `V` and takes `C-` spans singly."""
    require("train", purpose="seqeval's F1", modules=("seqeval",))
    # seqeval brings in scikit-learn, which takes longer to import than a corpus takes to score.
    from seqeval.metrics import f1_score
    from seqeval.scheme import IOB2

    tags = [
        pair.tags(len(gold_record["words"]))
        for gold_record, record in pair_records(gold, predicted)
        for pair in pair_frames(gold_record, record)
    ]
    if all(tag == "O" for gold_path, _ in tags for tag in gold_path):
        return 0.0
    gold_tags, predicted_tags = map(list, zip(*tags, strict=True))
    return float(f1_score(gold_tags, predicted_tags, mode="strict", scheme=IOB2, zero_division=0))


def span_outcomes(gold: Iterable[Record], predicted: Iterable[Record]) -> list[tuple[float, bool]]:
    """Return each predicted span's probability, and whether its role and bounds are a gold span's.

    `V`, spans without a `score` and the frames of spurious predicates are left out.
    """
    return [
        (span["score"], is_right)
        for _, span, is_right in _judged_spans(pair_records(gold, predicted))
        if _is_number(span.get("score"))
    ]


def sense_outcomes(gold: Iterable[Record], predicted: Iterable[Record]) -> list[tuple[float, bool]]:
    """Return each `sense_score`, and whether the sense is gold's, where gold has one."""
    return [
        (frame["sense_score"], frame["sense"] == gold_frame["sense"])
        for gold_frame, frame in _shared_frames(pair_records(gold, predicted))
        if gold_frame.get("sense") and frame.get("sense") and _is_number(frame.get("sense_score"))
    ]


def predicate_outcomes(
    gold: Iterable[Record], predicted: Iterable[Record]
) -> list[tuple[float, bool]]:
    """Return each found predicate's `score`, and whether gold has that predicate.

    A `partial` gold record is left out, as it cannot show a predicate to be wrong.
    """
    return [
        (frame["score"], frame["predicate"] in frames_by_predicate(gold_record))
        for gold_record, record in pair_records(gold, predicted)
        if is_labelled(gold_record) and not gold_record.get("partial")
        if _was_predicted(record, "predicates")
        for frame in frames_of(record)
        if _is_number(frame.get("score"))
    ]


def expected_calibration_error(
    outcomes: Sequence[tuple[float, bool]], bins: int = 10
) -> float | None:
    """Average |confidence - accuracy| over bins of equal width, weighted by their sizes."""
    # Another system's scores need not be probabilities. Ours may pass 1 by a rounding error.
    if not outcomes or not all(0 <= score <= 1.001 for score, _ in outcomes):
        return None
    gaps = [0.0] * bins
    for probability, is_right in outcomes:
        gaps[min(int(probability * bins), bins - 1)] += probability - is_right
    return sum(map(abs, gaps)) / len(outcomes)


def _predicate_f1(pairs: _Pairs) -> float | None:
    measured = [
        pair for pair in pairs if is_labelled(pair[0]) and _was_predicted(pair[1], "predicates")
    ]
    counts = Counts()
    for gold, predicted in measured:
        gold_frames, predicted_frames = frames_by_predicate(gold), frames_by_predicate(predicted)
        for position in gold_frames if gold.get("partial") else gold_frames | predicted_frames:
            counts.add(in_gold=position in gold_frames, in_predicted=position in predicted_frames)
    return counts.f1 if measured else None


def _attachment_score(pairs: _Pairs, arcs_of: Callable[[Record], Iterable[object]]) -> float | None:
    """Return the share of words with the right arc, in sentences where both sides have arcs."""
    return mean_of_known(
        gold_arc == arc
        for gold, predicted in pairs
        if _was_predicted(predicted, "heads")
        for gold_arc, arc in zip(arcs_of(gold), arcs_of(predicted), strict=False)
    )


def _heads(record: Record) -> list[int]:
    return record.get("heads") or []


def _labelled_arcs(record: Record) -> Iterator[tuple[int, str]]:
    # The CoNLL 2018 shared task ignores a relation's subtype, such as "pass" in "nsubj:pass".
    relations = (relation.partition(":")[0] for relation in record.get("relations") or [])
    return zip(_heads(record), relations, strict=False)


def _happened_correlation(pairs: _Pairs) -> float | None:
    values = [
        (gold["happened"], predicted["happened"])
        for gold, predicted in _shared_frames(pairs)
        if None not in (gold.get("happened"), predicted.get("happened"))
    ]
    try:
        return correlation([gold for gold, _ in values], [predicted for _, predicted in values])
    except StatisticsError:  # There are too few values, or one side is constant.
        return None


def _shared_frames(pairs: _Pairs) -> Iterator[tuple[Frame, Frame]]:
    """Yield the gold and the predicted frame of each predicate that both sides have."""
    for gold, predicted in pairs:
        predicted_frames = frames_by_predicate(predicted)
        yield from (
            (frame, predicted_frames[frame["predicate"]])
            for frame in frames_of(gold)
            if frame["predicate"] in predicted_frames
        )


def _agreements(pairs: _Pairs, key: str) -> Iterator[bool]:
    """Compare a key where gold has a value and the prediction has the key, even as null."""
    for gold, predicted in _shared_frames(pairs):
        # In column formats `lemma` names the roleset. Their frames have no `sense` and no `pos`.
        is_roleset_name = key == "lemma" and not all(
            frame.get("sense") or "pos" in frame for frame in (gold, predicted)
        )
        if gold.get(key) and key in predicted and not is_roleset_name:
            yield predicted.get(key) == gold.get(key)


def _judged_spans(pairs: _Pairs) -> Iterator[tuple[Record, Span, bool]]:
    """Yield the gold record, each predicted argument of a gold frame, and whether it is right."""
    for gold, predicted in pairs:
        for pair in pair_frames(gold, predicted):
            if pair.gold is not None:
                gold_spans = set(map(_role_and_bounds, spans_of(pair.gold)))
                for span in argument_spans(pair.predicted):
                    yield gold, span, _role_and_bounds(span) in gold_spans


def _head_word_accuracy(pairs: _Pairs) -> float | None:
    return mean_of_known(
        span["head"] == span_head(gold["heads"], span["start"], span["end"])
        for gold, span, is_right in _judged_spans(pairs)
        if is_right and "head" in span and gold.get("heads")
    )


def _constraint_figures(pairs: _Pairs) -> dict[str, float | None]:
    frames = [(gold, frame) for gold, predicted in pairs for frame in labelled_frames(predicted)]
    if not frames:
        return {}
    paths = [unconstrained_tags(frame, len(gold["words"])) for gold, frame in frames]
    return {
        "bio_violations": sum(bool(bio_violations(tags)) for tags in paths),
        "core_role_violations": sum(bool(core_role_violations(tags)) for tags in paths),
        **{
            name: mean_of_known(disagreement(gold, frame, test) for gold, frame in frames)
            for name, test in _DISAGREEMENT_RATES.items()
        },
    }


def _was_predicted(record: Record, part: str) -> bool:
    """Tell whether the system predicted the record's "heads" or "predicates" itself."""
    return isinstance(parts := record.get("predicted"), list) and part in parts


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def mean_of_known(values: Iterable[float | None]) -> float | None:
    """Return the mean of the values other than None, or None if there are no such values."""
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
