"""Gather every figure of the error report, for one system or for several compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ..core.errors import InputError
from ..core.schema import Record
from .breakdown import Breakdown, Cell, FramePlace, Marks
from .metrics import other_figures
from .pairing import frames_of, spans_of
from .scorer import Score, score_records
from .significance import (
    RESAMPLES,
    chernoff_threshold,
    differing_sentences,
    f1_difference,
    f1_interval,
    verdict,
)


@dataclass(frozen=True)
class Analysis:
    """The figures as JSON values, and for each system the frames behind each of its cells."""

    gold: Sequence[Record]
    systems: Mapping[str, Sequence[Record]]
    figures: dict[str, Any]
    examples: Mapping[str, Mapping[Cell, Mapping[FramePlace, Marks]]]


def analyze(
    gold: Sequence[Record],
    systems: Mapping[str, Sequence[Record]],
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Analysis:
    """Analyse each named system's predictions, and compare each with every one before it."""
    scores = {name: score_records(gold, predicted) for name, predicted in systems.items()}
    if not any(score.propositions for score in scores.values()):
        raise InputError(
            "there is nothing to analyse: it takes a system, and gold frames with spans"
        )
    breakdowns = {name: Breakdown(gold, predicted) for name, predicted in systems.items()}
    tags = _count_tags(gold)
    figures = {
        "bootstrap": {"resamples": resamples, "seed": seed, "confidence": 0.95},
        "systems": {
            name: {
                **score.as_dict(),
                **other_figures(gold, systems[name], seqeval=False),
                "f1_interval": f1_interval(score, resamples=resamples, seed=seed)._asdict(),
                "inputs": _inputs(gold, systems[name]),
                **breakdowns[name].as_dict(),
            }
            for name, score in scores.items()
        },
        "comparisons": [
            {
                "baseline": baseline,
                "system": system,
                "identical": _labels(systems[baseline]) == _labels(systems[system]),
                **_f1_test(scores[baseline], scores[system], resamples, seed),
                **_thesis_test(scores[baseline], scores[system], tags),
            }
            for baseline, system in combinations(scores, 2)
        ],
    }
    examples = {name: dict(breakdown.examples) for name, breakdown in breakdowns.items()}
    return Analysis(gold, systems, figures, examples)


def _labels(records: Sequence[Record]) -> list[set[tuple[int, str, int, int]]]:
    return [
        {
            (f["predicate"], s["role"], s["start"], s["end"])
            for f in frames_of(r)
            for s in spans_of(f)
        }
        for r in records
    ]


def _inputs(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, str]:
    """Say where the system's predicates and heads came from, as far as its records tell."""

    def source(what: str, gold_record: Record, record: Record) -> str:
        if not isinstance(supplied := record.get("predicted"), list):
            return "unknown"
        if what in supplied:
            return "predicted"
        if what == "predicates":
            return "given"
        if not record.get("heads"):
            return "none"
        return "gold" if record["heads"] == gold_record.get("heads") else "given"

    # Nothing that was given can have helped in a sentence without frames.
    pairs = [pair for pair in zip(gold, predicted, strict=True) if frames_of(pair[1])]
    return {
        what: " and ".join(sorted({source(what, *pair) for pair in pairs})) or "unknown"
        for what in ("predicates", "heads")
    }


def _f1_test(baseline: Score, system: Score, resamples: int, seed: int) -> dict[str, Any]:
    difference = f1_difference(baseline, system, resamples=resamples, seed=seed)
    differing = differing_sentences(baseline, system)
    return {
        "f1_difference": difference._asdict(),
        "differing_sentences": differing,
        "verdict": verdict(
            difference, sentences=system.sentences, differing=differing, resamples=resamples
        ),
    }


def _count_tags(gold: Sequence[Record]) -> int:
    frames = (frame for record in gold for frame in frames_of(record))
    return 2 * len({span["role"] for frame in frames for span in spans_of(frame)}) + 1


def _thesis_test(baseline: Score, system: Score, tags: int) -> dict[str, float]:
    # The bound counts mislabelled words, so it is a test of token accuracy.
    error = 1 - baseline.token_accuracy
    return {
        "token_accuracy_difference": system.token_accuracy - baseline.token_accuracy,
        "threshold": chernoff_threshold(tags=tags, error=error, words=baseline.tokens),
    }
