"""Gather every figure of the error report, for one system or for several compared."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ..records_sgsrl import InputError, Record
from .breakdown import Breakdown, Cell, Example
from .metrics import other_figures
from .pairing import frames_of, spans_of
from .scorer import Score, score_records
from .significance import RESAMPLES, chernoff_threshold, f1_difference, f1_interval


@dataclass(frozen=True)
class Analysis:
    """The figures as JSON values, and for each system the frames behind each of its cells."""

    gold: Sequence[Record]
    systems: Mapping[str, Sequence[Record]]
    figures: dict[str, Any]
    examples: Mapping[str, Mapping[Cell, set[Example]]]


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
                **breakdowns[name].as_dict(),
            }
            for name, score in scores.items()
        },
        "comparisons": [
            {
                "baseline": baseline,
                "system": system,
                "f1_difference": f1_difference(
                    scores[baseline], scores[system], resamples=resamples, seed=seed
                )._asdict(),
                **_thesis_test(scores[baseline], scores[system], tags),
            }
            for baseline, system in combinations(scores, 2)
        ],
    }
    examples = {name: dict(breakdown.examples) for name, breakdown in breakdowns.items()}
    return Analysis(gold, systems, figures, examples)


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
