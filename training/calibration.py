"""Fits on dev what a model's probabilities mean, and how likely a span must be to be kept."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from ..configuration_sgsrl import SgsrlConfig
from ..core.decoding.predicates import calibrated
from ..core.decoding.role_rules import RoleRules
from ..core.options import Options
from ..core.schema import Frame, Record
from ..core.settings import UNCALIBRATED, Settings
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
        least = fit_least_score(config, gold, predicted)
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
    settings: Settings, gold: Sequence[Record], predicted: Sequence[Record]
) -> float:
    """Return the calibrated probability under which dropping spans gives the best official F1."""

    def f1(least: float) -> float:
        decoding = Options.of_model(settings).updated(min_span_score=least).decoding
        rules = RoleRules(settings.roles, decoding)
        kept: list[Record] = [
            record | {"frames": [_pruned(own, rules, settings) for own in record["frames"]]}
            for record in predicted
        ]
        return score_records(gold, kept).f1

    return max(_LEAST_SCORES, key=f1)


def _pruned(frame: Frame, rules: RoleRules, settings: Settings) -> Frame:
    """Return the frame as the calibrated model would give it."""
    spans = {(settings.roles.index(s["role"]), s["start"], s["end"]): s for s in frame["spans"]}
    raw = np.array([span["score"] for span in spans.values()], dtype=np.float32)
    scores = dict(zip(spans, calibrated(raw, settings.span_calibration).tolist(), strict=True))
    kept = rules.likely(scores, keeps_pieces=settings.keeps_pieces)
    return frame | {"spans": [spans[key] for key in kept]}
