"""Fits on dev what a model's probabilities mean, and how likely a span must be to be kept."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from ..configuration_sgsrl import SgsrlConfig
from ..core.decoding.predicates import calibrated
from ..core.schema import Record, Span
from ..core.settings import UNCALIBRATED
from ..core.tags import is_predicate_role
from ..evaluation.metrics import predicate_outcomes, sense_outcomes, span_outcomes
from ..evaluation.scorer import score_records

# With fewer right or wrong outcomes than this, a fit would be mostly noise.
_MIN_OUTCOMES = 50
# A span pays in F1 if its probability is over half the F1, so the best value is never above 0.5.
_LEAST_SCORES = [step / 20 for step in range(11)]


def calibrate(
    config: SgsrlConfig, gold: Sequence[Record], predicted: Sequence[Record], *, prune: bool
) -> None:
    """Set the config's calibrations and, with `prune`, its `min_span_score`.

    `predicted` is `gold` as the uncalibrated model labels it, with no span left out, and with the
    predicates that it finds if it can.
    """
    config.span_calibration = fit_calibration(span_outcomes(gold, predicted))
    config.sense_calibration = fit_calibration(sense_outcomes(gold, predicted))
    config.predicate_calibration = fit_calibration(predicate_outcomes(gold, predicted))
    if prune and config.span_calibration != list(UNCALIBRATED):
        least = fit_least_score(gold, predicted, config.span_calibration)
        config.decoding = config.decoding | {"min_span_score": least}


def copy_calibration(config: SgsrlConfig, saved: Mapping[str, Any], *, prune: bool) -> None:
    """Give the config what was fitted for the `saved` one, whose weights it has."""
    config.update({key: value for key, value in saved.items() if key.endswith("_calibration")})
    if prune:
        least = saved.get("decoding", {}).get("min_span_score", 0.0)
        config.decoding = config.decoding | {"min_span_score": least}


def fit_calibration(outcomes: Sequence[tuple[float, bool]]) -> list[float]:
    """Fit a slope and an intercept on the logits of probabilities (Platt, 1999)."""
    right = sum(is_right for _, is_right in outcomes)
    if min(right, len(outcomes) - right) < _MIN_OUTCOMES:
        return list(UNCALIBRATED)
    scores, targets = torch.tensor(outcomes, dtype=torch.float64).T
    logits = scores.logit(eps=5e-5)  # Scores are rounded to four places.
    line = torch.tensor(UNCALIBRATED, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = functional.binary_cross_entropy_with_logits(line[0] * logits + line[1], targets)
        value.backward()
        return value

    optimizer.step(loss)
    slope, intercept = line.tolist()
    return [round(slope, 4), round(intercept, 4)] if slope > 0 else list(UNCALIBRATED)


def fit_least_score(
    gold: Sequence[Record], predicted: Sequence[Record], line: Sequence[float]
) -> float:
    """Return the calibrated probability under which dropping spans gives the best official F1."""
    spans = [span for record in predicted for frame in record["frames"] for span in frame["spans"]]
    raw = np.array([span["score"] for span in spans], dtype=np.float32)
    scores = dict(zip(map(id, spans), calibrated(raw, line).tolist(), strict=True))

    def f1(least: float) -> float:
        kept = (_without_unlikely(own, least, lambda span: scores[id(span)]) for own in predicted)
        return score_records(gold, kept).f1

    return max(_LEAST_SCORES, key=f1)


def _without_unlikely(record: Record, least: float, score: Callable[[Span], float]) -> Record:
    """Return the record without the arguments whose `score` is under `least`."""

    def likely(spans: list[Span]) -> list[Span]:
        return [s for s in spans if score(s) >= least or is_predicate_role(s["role"])]

    return record | {"frames": [f | {"spans": likely(f["spans"])} for f in record["frames"]]}
