"""Gathers every figure of the error report, for one system or for several compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ..core.errors import InputError
from ..core.schema import ArgumentKind, Record, without
from .breakdown import Breakdown, Cell, FramePlace, Marks
from .matching import carries_gold_trees, has_head_words, has_spans, matched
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

# These figures say nothing where every argument is one word, and a role may repeat.
_SPAN_FIGURES = ("violations", "frames_without_raw_tags", "disagreement", "by_length")


@dataclass(frozen=True)
class Analysis:
    """A report's content. `examples` has, for each system, the frames that each figure counts."""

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
    match: ArgumentKind | None = None,
) -> Analysis:
    """Analyse each named system's predictions, and compare each with every one before it."""
    scores = {name: score_records(gold, records, match=match) for name, records in systems.items()}
    if not any(score.propositions for score in scores.values()):
        raise InputError(
            "there is nothing to analyse: it takes a system, and gold frames with spans"
        )
    inputs = {name: _input_sources(gold, predicted) for name, predicted in systems.items()}
    if on_heads := match == "heads" or any(map(has_head_words, (gold, *systems.values()))):
        for name, predicted in systems.items():
            if has_spans(predicted) and carries_gold_trees(gold, predicted):
                inputs[name]["heads"] = "gold"
        systems = {name: matched([], records, "heads")[1] for name, records in systems.items()}
        gold, _ = matched(gold, [], "heads")
    breakdowns = {name: Breakdown(gold, predicted) for name, predicted in systems.items()}
    roles = {role for spans in _spans_by_sentence(gold) for _, role, _, _ in spans}
    tags = 2 * len(roles) + 1  # Each role has a `B-` and an `I-` tag, and there is `O`.
    figures = {
        "match": "heads" if on_heads else "spans",
        "bootstrap": {"resamples": resamples, "seed": seed, "confidence": 0.95},
        "systems": {
            name: {
                **score.as_dict(),
                **other_figures(gold, systems[name], seqeval=False),
                "f1_interval": f1_interval(score, resamples=resamples, seed=seed)._asdict(),
                "inputs": inputs[name],
                **without(breakdowns[name].as_dict(), *(_SPAN_FIGURES if on_heads else ())),
            }
            for name, score in scores.items()
        },
        "comparisons": [
            {
                "baseline": baseline,
                "system": system,
                "identical": _spans_by_sentence(systems[baseline])
                == _spans_by_sentence(systems[system]),
                **_compare(
                    scores[baseline], scores[system], tags=tags, resamples=resamples, seed=seed
                ),
            }
            for baseline, system in combinations(scores, 2)
        ],
    }
    examples = {name: breakdown.examples for name, breakdown in breakdowns.items()}
    return Analysis(gold, systems, figures, examples)


def _spans_by_sentence(records: Sequence[Record]) -> list[set[tuple[int, str, int, int]]]:
    return [
        {
            (frame["predicate"], span["role"], span["start"], span["end"])
            for frame in frames_of(record)
            for span in spans_of(frame)
        }
        for record in records
    ]


def _input_sources(gold: Sequence[Record], predicted: Sequence[Record]) -> dict[str, str]:
    """Say where the system's predicates and heads came from, as far as its records tell."""

    def source(part: str, gold_record: Record, record: Record) -> str:
        if not isinstance(predicted_parts := record.get("predicted"), list):
            return "unknown"
        if part in predicted_parts:
            return "predicted"
        if part == "predicates":
            return "given"
        if not record.get("heads"):
            return "none"
        return "gold" if record["heads"] == gold_record.get("heads") else "given"

    # Sentences without frames are left out, as given inputs made no difference there.
    pairs = [pair for pair in zip(gold, predicted, strict=True) if frames_of(pair[1])]
    return {
        part: " and ".join(sorted({source(part, *pair) for pair in pairs})) or "unknown"
        for part in ("predicates", "heads")
    }


def _compare(
    baseline: Score, system: Score, *, tags: int, resamples: int, seed: int
) -> dict[str, Any]:
    """Return the system's gains in F1 and in token accuracy, each with its significance test."""
    difference = f1_difference(baseline, system, resamples=resamples, seed=seed)
    differing = differing_sentences(baseline, system)
    return {
        "f1_difference": difference._asdict(),
        "differing_sentences": differing,
        "verdict": verdict(
            difference, sentences=system.sentences, differing=differing, resamples=resamples
        ),
        # The thesis's bound counts mislabelled words, so it is a test of token accuracy.
        "token_accuracy_difference": system.token_accuracy - baseline.token_accuracy,
        "threshold": chernoff_threshold(
            tags=tags, error=1 - baseline.token_accuracy, words=baseline.tokens
        ),
    }
