"""Measures how far an F1 or a gain can be trusted, by the bootstrap or the thesis's threshold."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.errors import InputError
from .scorer import Score, share

RESAMPLES = 2000

# The percentile bootstrap is too sure of itself below these: five sentences that all favour one
# system get p = 0.01 from it, where the exact sign test gives 0.06.
MIN_SENTENCES = 30
_MIN_DIFFERING_SENTENCES = 10
MIN_RESAMPLES = 200


class Interval(NamedTuple):
    """A figure on the whole corpus, with its percentile bootstrap interval."""

    value: float
    low: float
    high: float


class Difference(NamedTuple):
    """One F1 minus another, with its interval and a two-sided p-value for no difference."""

    value: float
    low: float
    high: float
    p_value: float


def f1_interval(
    score: Score, *, resamples: int = RESAMPLES, confidence: float = 0.95, seed: int = 0
) -> Interval:
    """Return one system's F1 with its interval, by resampling the sentences with replacement."""
    return Interval(score.f1, *_bounds(_resampled_f1(score, resamples, seed), confidence))


def f1_difference(
    baseline: Score,
    system: Score,
    *,
    resamples: int = RESAMPLES,
    confidence: float = 0.95,
    seed: int = 0,
) -> Difference:
    """Return the system's F1 minus the baseline's, by a paired bootstrap over sentences."""
    if baseline.sentences != system.sentences:
        raise InputError(
            "a paired bootstrap needs both systems scored on the same sentences, "
            f"got {baseline.sentences} and {system.sentences}"
        )
    # The same seed draws the same sentences for both systems, which makes the test paired.
    gains = _resampled_f1(system, resamples, seed) - _resampled_f1(baseline, resamples, seed)
    tail = min(int((gains <= 0).sum()), int((gains >= 0).sum()))
    p_value = min(1.0, 2 * (tail + 1) / (resamples + 1))
    return Difference(system.f1 - baseline.f1, *_bounds(gains, confidence), p_value)


def differing_sentences(baseline: Score, system: Score) -> int:
    """Count the sentences on which two systems' counts differ: only those can tell them apart."""
    return sum(
        baseline_counts != system_counts
        for baseline_counts, system_counts in zip(
            baseline.by_sentence, system.by_sentence, strict=True
        )
    )


def verdict(difference: Difference, *, sentences: int, differing: int, resamples: int) -> str:
    """Return whether the difference is significant at 5%, or why that cannot be judged."""
    if sentences < MIN_SENTENCES:
        return "too few sentences"
    if differing < _MIN_DIFFERING_SENTENCES:
        return "too few differences"
    if resamples < MIN_RESAMPLES:
        return "too few resamples"
    return "significant" if difference.p_value < 0.05 else "not significant"


def chernoff_threshold(*, tags: int, error: float, words: int, delta: float = 0.05) -> float:
    """Return the least significant gain by Appendix A of Wang (2020): √(3kμ·ln(1/δ) / 4n).

    `error` is the baseline's, and `words` is summed over predicates.
    """
    return math.sqrt(3 * tags * error * math.log(1 / delta) / (4 * words))


def _resampled_f1(score: Score, resamples: int, seed: int) -> NDArray[np.float64]:
    if resamples < 1:
        raise InputError(f"the bootstrap needs at least one resample, got {resamples}")
    # F1 is 2 * correct / (2 * correct + excess + missed).
    twice_correct = np.array([2 * counts.correct for counts in score.by_sentence])
    totals = twice_correct + np.array(
        [counts.excess + counts.missed for counts in score.by_sentence]
    )
    generator = np.random.default_rng(seed)
    # One draw at a time, so that memory does not grow with resamples times sentences.
    draws = (generator.integers(score.sentences, size=score.sentences) for _ in range(resamples))
    return np.array([share(twice_correct[drawn].sum(), totals[drawn].sum()) for drawn in draws])


def _bounds(values: NDArray[np.float64], confidence: float) -> tuple[float, float]:
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)
