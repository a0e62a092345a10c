"""Every figure that gold and predicted records allow, as one flat dictionary."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import StatisticsError, correlation, fmean
from typing import TypeAlias

from ..core.frames.headwords import span_head
from ..core.schema import Frame, Record, Span
from ..core.tags import spans_to_tags
from ..extras import require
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

_DISAGREEMENT_RATES = {
    "disagreement_rate": "phrase",
    "disagreement_rate_phrase_or_word": "phrase-or-word",
    "disagreement_rate_heads": "heads",
}


def measure(
    gold: Sequence[Record], predicted: Sequence[Record], *, seqeval: bool = True
) -> dict[str, float]:
    """Give the official figures and `other_figures`. docs/scoring.md defines each."""
    score = score_records(gold, predicted)
    return {
        "f1": score.f1,
        "precision": score.overall.precision,
        "recall": score.overall.recall,
        "token_accuracy": score.token_accuracy,
        "perfect_propositions": score.perfect_propositions,
        **other_figures(gold, predicted, seqeval=seqeval),
    }


def other_figures(
    gold: Sequence[Record], predicted: Sequence[Record], *, seqeval: bool = True
) -> dict[str, float]:
    """Give the figures that `Score` lacks, leaving out those that the records cannot measure."""
    pairs = list(pair_records(gold, predicted))
    figures = {
        "seqeval_strict_f1": seqeval_strict_f1(gold, predicted) if seqeval else None,
        "predicate_f1": _predicate_f1(pairs),
        "uas": _mean(_attachments(pairs)),
        "las": _mean(_labelled_attachments(pairs)),
        "happened_r": _happened_correlation(pairs),
        "sense_accuracy": _mean(_agreements(pairs, "sense")),
        "lemma_accuracy": _mean(_agreements(pairs, "lemma")),
        "pos_accuracy": _mean(_agreements(pairs, "pos")),
        "head_accuracy": _mean(_head_words(pairs)),
        "span_ece": _ece(span_outcomes(gold, predicted)),
        "sense_ece": _ece(sense_outcomes(gold, predicted)),
        "predicate_ece": _ece(predicate_outcomes(gold, predicted)),
        **_constraint_figures(pairs),
    }
    return {name: value for name, value in figures.items() if value is not None}


def seqeval_strict_f1(gold: Iterable[Record], predicted: Iterable[Record]) -> float:
    """Give seqeval's strict IOB2 F1, which counts `V` and takes `C-` spans singly."""
    require("train", purpose="seqeval's F1", modules=("seqeval",))
    # seqeval brings in scikit-learn, which takes longer to import than a corpus takes to score.
    from seqeval.metrics import f1_score
    from seqeval.scheme import IOB2

    gold_tags, predicted_tags = [], []
    for gold_record, predicted_record in pair_records(gold, predicted):
        length = len(gold_record["words"])
        for pair in pair_frames(gold_record, predicted_record):
            gold_tags.append(spans_to_tags(spans_of(pair.gold), length))
            predicted_tags.append(spans_to_tags(spans_of(pair.predicted), length))
    if all(tag == "O" for tags in gold_tags for tag in tags):
        return 0.0
    return float(f1_score(gold_tags, predicted_tags, mode="strict", scheme=IOB2, zero_division=0))


def span_outcomes(gold: Iterable[Record], predicted: Iterable[Record]) -> list[tuple[float, bool]]:
    """Give each predicted span's probability, and whether its role and bounds are a gold span's.

    `V`, spans without a `score` and the frames of spurious predicates are left out.
    """
    return [
        (span["score"], right)
        for _, span, right in _judged_spans(pair_records(gold, predicted))
        if _is_number(span.get("score"))
    ]


def sense_outcomes(gold: Iterable[Record], predicted: Iterable[Record]) -> list[tuple[float, bool]]:
    """Give each `sense_score`, and whether the sense is gold's, where gold has one."""
    return [
        (found["sense_score"], found["sense"] == right["sense"])
        for right, found in _shared_frames(pair_records(gold, predicted))
        if right.get("sense") and found.get("sense") and _is_number(found.get("sense_score"))
    ]


def predicate_outcomes(
    gold: Iterable[Record], predicted: Iterable[Record]
) -> list[tuple[float, bool]]:
    """Give each found predicate's `score`, and whether gold has that predicate.

    A `partial` gold record is left out, as it cannot show a predicate to be wrong.
    """
    outcomes: list[tuple[float, bool]] = []
    for gold_record, predicted_record in pair_records(gold, predicted):
        is_complete = is_labelled(gold_record) and not gold_record.get("partial")
        if is_complete and _supplied(predicted_record, "predicates"):
            right = frames_by_predicate(gold_record)
            outcomes.extend(
                (frame["score"], frame["predicate"] in right)
                for frame in frames_of(predicted_record)
                if _is_number(frame.get("score"))
            )
    return outcomes


def expected_calibration_error(outcomes: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """Average |confidence - accuracy| over bins of equal width, weighted by their sizes."""
    gaps = [0.0] * bins
    for probability, right in outcomes:
        gaps[min(int(probability * bins), bins - 1)] += probability - right
    return sum(map(abs, gaps)) / len(outcomes)


def _ece(outcomes: Sequence[tuple[float, bool]]) -> float | None:
    # Another system's scores need not be probabilities. Ours may pass 1 by a rounding error.
    measurable = outcomes and all(0 <= score <= 1.001 for score, _ in outcomes)
    return expected_calibration_error(outcomes) if measurable else None


def _predicate_f1(pairs: _Pairs) -> float | None:
    measured = [pair for pair in pairs if is_labelled(pair[0]) and _supplied(pair[1], "predicates")]
    counts = Counts()
    for gold, predicted in measured:
        right, found = frames_by_predicate(gold).keys(), frames_by_predicate(predicted).keys()
        for position in right if gold.get("partial") else right | found:
            counts.add(in_gold=position in right, in_predicted=position in found)
    return counts.f1 if measured else None


def _attachments(pairs: _Pairs) -> Iterator[bool]:
    for gold, predicted in pairs:
        if _supplied(predicted, "heads") and gold.get("heads") and predicted.get("heads"):
            for right, found in zip(gold["heads"], predicted["heads"], strict=True):
                yield right == found


def _labelled_attachments(pairs: _Pairs) -> Iterator[bool]:
    """Compare heads and relations, less their subtypes, as the CoNLL 2018 shared task does."""

    def arcs(record: Record) -> Iterator[tuple[int, str]]:
        relations = (relation.partition(":")[0] for relation in record["relations"])
        return zip(record["heads"], relations, strict=True)

    for pair in pairs:
        has_both = all(record.get("heads") and record.get("relations") for record in pair)
        if has_both and _supplied(pair[1], "heads"):
            yield from map(tuple.__eq__, *map(arcs, pair))


def _happened_correlation(pairs: _Pairs) -> float | None:
    judged = [
        (right["happened"], found["happened"])
        for right, found in _shared_frames(pairs)
        if None not in (right.get("happened"), found.get("happened"))
    ]
    try:
        return correlation([right for right, _ in judged], [found for _, found in judged])
    except StatisticsError:  # There are too few, or one side is constant.
        return None


def _shared_frames(pairs: _Pairs) -> Iterator[tuple[Frame, Frame]]:
    for gold, predicted in pairs:
        found = frames_by_predicate(predicted)
        yield from ((f, found[f["predicate"]]) for f in frames_of(gold) if f["predicate"] in found)


def _agreements(pairs: _Pairs, key: str) -> Iterator[bool]:
    """Compare a key where gold has a value and the prediction has the key, even as null."""
    for right, found in _shared_frames(pairs):
        # Column formats give a roleset's name as `lemma`, in place of a sense.
        is_name = key == "lemma" and not all("sense" in f or "pos" in f for f in (right, found))
        if right.get(key) and key in found and not is_name:
            yield found.get(key) == right.get(key)


def _judged_spans(pairs: _Pairs) -> Iterator[tuple[Record, Span, bool]]:
    """Yield the gold record, each predicted argument of a gold frame, and whether it is right."""
    for gold, predicted in pairs:
        for pair in pair_frames(gold, predicted):
            if pair.gold is not None:
                right = {(span["role"], span["start"], span["end"]) for span in spans_of(pair.gold)}
                for span in argument_spans(pair.predicted):
                    yield gold, span, (span["role"], span["start"], span["end"]) in right


def _head_words(pairs: _Pairs) -> Iterator[bool]:
    for gold, span, right in _judged_spans(pairs):
        if right and "head" in span and gold.get("heads"):
            yield span["head"] == span_head(gold["heads"], span["start"], span["end"])


def _constraint_figures(pairs: _Pairs) -> dict[str, float | None]:
    frames = [(gold, frame) for gold, predicted in pairs for frame in labelled_frames(predicted)]
    if not frames:
        return {}
    paths = [unconstrained_tags(frame, len(gold["words"])) for gold, frame in frames]
    figures: dict[str, float | None] = {
        "bio_violations": sum(bool(bio_violations(tags)) for tags in paths),
        "core_role_violations": sum(bool(core_role_violations(tags)) for tags in paths),
    }
    for name, test in _DISAGREEMENT_RATES.items():
        figures[name] = _mean(disagreement(gold, frame, test) for gold, frame in frames)
    return figures


def _supplied(record: Record, what: str) -> bool:
    supplied = record.get("predicted")
    return isinstance(supplied, list) and what in supplied


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
