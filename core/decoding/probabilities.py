"""The probability of each decoded span under the CRF, by the forward and backward passes.

Arrays here are (words, tags, predicates): numpy is much faster when all B tags, and all I tags, are
contiguous in memory. Time is O(words × tags²) and memory O(words × tags) for each predicate.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from .viterbi import Transitions

# A term of a log-sum is clipped to this far below the largest, to avoid slow denormal numbers.
# That does not change the result while the transition scores span a much smaller range.
_FLOOR = -50.0
_MAX_SCALED_SPREAD = 30.0
# OpenBLAS uses several threads for a product of more multiplications than this. They then busy-wait
# on the cores that are labelling other batches, so larger products are cut into parts.
_MAX_PRODUCT = 2**18


def span_log_probabilities(
    transitions: Transitions, emissions: Floats, tags: Integers, lengths: Integers
) -> Floats:
    """Return the log probability of each span in `tags`, at its last word: (predicates, words).

    That is the mass of all sequences that hold the span with exactly this role and these bounds.
    `emissions` is (predicates, words, tags). The transitions must forbid ill-formed steps.
    """
    scores = emissions.transpose(1, 2, 0).copy()
    scores -= scores.max(1, keepdims=True)  # So that long sums stay precise.
    rows, words = np.arange(len(tags))[:, None], np.arange(tags.shape[1])
    steps = scores[words, tags, rows] + transitions.between[np.roll(tags, 1, 1), tags]
    closing = _closing_scores(transitions, scores, tags, lengths)
    _run_forward(transitions, scores)
    log_partition = _log_sum(scores[lengths - 1, :, rows[:, 0]] + transitions.end, 1)

    is_inside = tags >= transitions.dense
    starts = np.maximum.accumulate(words * ~is_inside, 1)
    continued = np.where(is_inside, steps, 0).cumsum(1)
    opened = scores[words, tags, rows] - continued
    mass = opened[rows, starts] + continued + closing
    return np.asarray(np.minimum(mass - log_partition[:, None], 0))


class _LogProduct:
    """Computes logsumexp_j(weights_ij + scores_j) as a rescaled matrix product."""

    def __init__(self, weights: Floats, predicates: int) -> None:
        self.weights = weights
        self.shift = weights.max()
        self.scaled = np.exp(weights - self.shift, order="C")
        self.is_safe = np.ptp(weights) < _MAX_SCALED_SPREAD
        size = max(_MAX_PRODUCT // weights.size, 1)
        self.parts = [np.s_[:, first : first + size] for first in range(0, predicates, size)]

    def __call__(self, scores: Floats) -> Any:
        if not self.is_safe:
            return _log_sum(self.weights[:, :, None] + scores, 1)
        peak = scores.max(0)
        terms = np.exp((scores - peak).clip(_FLOOR, 0))
        sums = np.empty((len(self.scaled), len(peak)), terms.dtype)
        for part in self.parts:
            np.matmul(self.scaled, terms[part], out=sums[part])
        np.log(sums, out=sums)
        sums += peak + self.shift
        return sums


def _run_forward(transitions: Transitions, scores: Floats) -> None:
    """Turn emissions into the log mass of the prefixes that end in each tag."""
    dense, predicates = transitions.dense, scores.shape[2]
    continuations = _continuations(transitions, predicates)
    into_dense = _LogProduct(transitions.into_dense.T, predicates)
    scores[0] += transitions.start[:, None]
    for previous, current in pairwise(scores):
        current[:dense] += into_dense(previous)
        current[dense:] += _log_add(*previous[1:].reshape(continuations.shape) + continuations)


def _closing_scores(
    transitions: Transitions, emissions: Floats, tags: Integers, lengths: Integers
) -> Floats:
    """Return the log mass of the suffixes that end a span at each of `tags`, in their shape."""
    dense, rows = transitions.dense, np.arange(len(tags))
    continuations = _continuations(transitions, len(rows))
    from_dense = _LogProduct(transitions.into_dense, len(rows))
    closing, shortest = transitions.end[tags], lengths.min()
    suffixes = end = transitions.end[:, None]
    for word in reversed(range(len(emissions) - 1)):
        ahead = suffixes + emissions[word + 1]
        suffixes = from_dense(ahead[:dense])
        closing[:, word] = suffixes[tags[:, word], rows]
        continued = (ahead[dense:] + continuations).reshape(-1, len(rows))
        suffixes[1:] = _log_add(suffixes[1:], continued)
        if word >= shortest - 1:
            suffixes[:, word >= lengths - 1] = end
    closing[rows, lengths - 1] = transitions.end[tags[rows, lengths - 1]]
    return closing


def _continuations(transitions: Transitions, predicates: int) -> Floats:
    """Repeat the scores to (2, roles, predicates), as adding that is faster than broadcasting."""
    return np.stack(transitions.continuations)[..., None].repeat(predicates, 2)


def _log_add(left: Floats, right: Floats) -> Floats:
    """Compute `np.logaddexp`. numpy's version is not vectorised, and is many times slower."""
    high, low = np.maximum(left, right), np.minimum(left, right)
    low -= high
    np.exp(low, out=low)
    low += 1
    high += np.log(low, out=low)
    return high


def _log_sum(scores: Floats, axis: int) -> Any:
    peak = scores.max(axis, keepdims=True)
    return np.log(np.exp(scores - peak).sum(axis)) + peak.squeeze(axis)
