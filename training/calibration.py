"""Calibrates a model's probabilities on dev, and fits the score that a span needs to be kept."""

from collections.abc import Mapping, Sequence
from functools import partial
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
from ..core.tags import RoleSpan
from ..evaluation.matching import match_for, matched
from ..evaluation.metrics import predicate_outcomes, sense_outcomes, span_outcomes
from ..evaluation.scorer import score_records

# With fewer right or wrong outcomes than this, a fit would be mostly noise.
_MIN_OUTCOMES = 50
# Keeping a span raises the expected F1 if its probability is over half of the F1. So the best
# threshold is never above 0.5.
_THRESHOLDS = [step / 20 for step in range(11)]


def calibrate(
    config: SgsrlConfig, gold: Sequence[Record], predicted: Sequence[Record], *, prune: bool
) -> None:
    """Set the config's calibrations and, with `prune`, its `min_span_score`.

    `predicted` is `gold` as the uncalibrated model labels it, with no span left out, and with the
    predicates that it finds if it can.
    """
    sides = matched(gold, predicted, match_for(gold, predicted))
    config.span_calibration = fit_calibration(span_outcomes(*sides))
    config.sense_calibration = fit_calibration(sense_outcomes(gold, predicted))
    config.predicate_calibration = fit_calibration(predicate_outcomes(gold, predicted))
    if prune and config.span_calibration != list(UNCALIBRATED):
        threshold = fit_min_span_score(config, gold, predicted)
        config.decoding = config.decoding | {"min_span_score": threshold}


def copy_calibration(config: SgsrlConfig, saved: Mapping[str, Any], *, prune: bool) -> None:
    """Copy the fitted values from the `saved` config, for a model with the same weights."""
    config.update({key: value for key, value in saved.items() if key.endswith("_calibration")})
    if prune:
        threshold = saved.get("decoding", {}).get("min_span_score", 0.0)
        config.decoding = config.decoding | {"min_span_score": threshold}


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


def fit_min_span_score(
    settings: Settings, gold: Sequence[Record], predicted: Sequence[Record]
) -> float:
    """Return the threshold on calibrated span scores that gives the best official F1."""
    scores = [[_span_scores(frame, settings) for frame in record["frames"]] for record in predicted]

    def f1(threshold: float) -> float:
        decoding = Options.of_model(settings).updated(min_span_score=threshold).decoding
        prune = partial(_pruned, RoleRules(settings.roles, decoding), settings.keeps_pieces)
        kept: list[Record] = [
            record | {"frames": list(map(prune, record["frames"], frame_scores))}
            for record, frame_scores in zip(predicted, scores, strict=True)
        ]
        return score_records(gold, kept, match=match_for(gold, kept)).f1

    return max(_THRESHOLDS, key=f1)


def _span_scores(frame: Frame, settings: Settings) -> dict[RoleSpan, float]:
    """Return the calibrated score of each of the frame's spans, in their order."""
    keys = [
        (settings.roles.index(span["role"]), span["start"], span["end"]) for span in frame["spans"]
    ]
    raw = np.array([span["score"] for span in frame["spans"]], dtype=np.float32)
    return dict(zip(keys, calibrated(raw, settings.span_calibration).tolist(), strict=True))


def _pruned(
    rules: RoleRules, keeps_pieces: bool, frame: Frame, scores: dict[RoleSpan, float]
) -> Frame:
    """Return the frame with only the spans that the labeller would keep."""
    spans = dict(zip(scores, frame["spans"], strict=True))
    return frame | {
        "spans": [spans[key] for key in rules.likely(scores, keeps_pieces=keeps_pieces)]
    }
