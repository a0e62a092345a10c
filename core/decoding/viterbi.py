"""The CRF at labelling time, in numpy: the best tags, and the probability of each of their spans.

Tags come in the order O, every B-role, every I-role. The first two kinds are "opening" tags, which
may follow any tag. Emissions are (predicates, words, tags). Time is at most O(words × tags²) and
memory O(words × tags) for each predicate.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from ..arrays import IMPOSSIBLE, Floats, Integers

# In a sum of exponentials, a term this far below the largest is raised to it, to keep clear of
# denormal numbers. That changes nothing while the transitions' spread is well within it.
_FLOOR = -50.0
_MAX_SCALED_SPREAD = 30.0


@dataclass(frozen=True, eq=False)
class Transitions:
    """The scores between tags, with `IMPOSSIBLE` for what is forbidden."""

    start: Floats  # (tags,)
    between: Floats  # (from tags, to tags)
    end: Floats  # (tags,)
    dense: int  # This many leading tags may follow any tag. The rest are I tags.

    @classmethod
    def from_weights(cls, crf: Mapping[str, Floats], *, penalty: float | None = None) -> Self:
        """Take a `Crf`'s weights. An ill-formed step costs `penalty`, or is forbidden."""
        tags = np.arange(len(crf["start"]))
        roles = len(tags) // 2
        inside = tags > roles
        ill_formed = inside & (tags[:, None] != tags) & (tags[:, None] != tags - roles)
        offset = np.float32(IMPOSSIBLE if penalty is None else -penalty)
        start = np.where(inside, crf["start"] + offset, crf["start"])
        between = np.where(ill_formed, crf["transitions"] + offset, crf["transitions"])
        return cls(start, between, crf["end"], 1 + roles if penalty is None else len(tags))

    @cached_property
    def into_dense(self) -> Floats:
        return np.ascontiguousarray(self.between[:, : self.dense])

    @cached_property
    def continuations(self) -> tuple[Floats, Floats]:
        """The scores of B-X to I-X and of I-X to I-X, each (roles,)."""
        into_inside = self.between[:, self.dense :]
        return into_inside[1 : self.dense].diagonal(), into_inside[self.dense :].diagonal()

    @cached_property
    def handicaps(self) -> Floats:
        """(leader, rival): a tag further than this behind the leader is no tag's best source."""
        return np.asarray((self.into_dense - self.into_dense[:, None]).max(2))

    def contenders(self, scores: Any) -> Any:
        """Tell which of (rows, tags) could be a best source. A trained model leaves few."""
        rows, leaders = np.arange(len(scores)), scores.argmax(1)
        contends = scores + self.handicaps[leaders] > scores[rows, leaders][:, None]
        contends[rows, leaders] = True
        return contends


def best_tags(transitions: Transitions, emissions: Floats, lengths: Integers) -> Integers:
    """Return Viterbi's path, (predicates, words), with O on padding."""
    dense, rows, tags = transitions.dense, np.arange(len(emissions)), emissions.shape[2]
    from_begin, from_inside = transitions.continuations
    scores = _centred(emissions)
    scores[0] += transitions.start
    for previous, current in pairwise(scores):
        rival_rows, rivals = np.divmod(np.flatnonzero(transitions.contenders(previous)), tags)
        reached = transitions.into_dense[rivals] + previous[rival_rows, rivals][:, None]
        current[:, :dense] += np.maximum.reduceat(reached, rival_rows.searchsorted(rows))
        if dense < current.shape[1]:
            begun, inside = previous[:, 1:dense], previous[:, dense:]
            current[:, dense:] += np.maximum(begun + from_begin, inside + from_inside)

    # Recomputing the one best predecessor is cheaper than storing every tag's on the way in.
    past_end = len(transitions.end)
    into = np.vstack([transitions.between.T, transitions.end])
    path = np.full((len(scores) + 1, len(rows)), past_end)
    for word in reversed(range(len(scores))):
        best = (into[path[word + 1]] + scores[word]).argmax(1)
        path[word] = np.where(word < lengths, best, past_end)
    return np.where(path == past_end, 0, path)[:-1].T.copy()


def span_log_probabilities(
    transitions: Transitions, emissions: Floats, tags: Integers, lengths: Integers
) -> Floats:
    """Return the log probability of each span in `tags`, at its last word: (predicates, words).

    That is the mass of all sequences that hold the span with exactly this role and these bounds.
    The transitions must forbid ill-formed steps.
    """
    scores = _centred(emissions)
    forward = _forward_scores(transitions, scores)
    closing = _closing_scores(transitions, scores, lengths)
    rows, words = np.arange(len(tags))[:, None], np.arange(tags.shape[1])
    log_partition = _log_sum(forward[lengths - 1, rows[:, 0]] + transitions.end, 1)

    is_inside = tags >= transitions.dense
    starts = np.maximum.accumulate(words * ~is_inside, 1)
    steps = scores[words, rows, tags] + transitions.between[np.roll(tags, 1, 1), tags]
    continued = np.where(is_inside, steps, 0).cumsum(1)
    opened = forward[words, rows, tags] - continued
    mass = opened[rows, starts] + continued + closing[words, rows, tags]
    return np.asarray(np.minimum(mass - log_partition[:, None], 0))


class _LogProduct:
    """Computes logsumexp_i(scores_i + weights_ij) as a rescaled matrix product."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self.shift = weights.max()
        self.scaled = np.exp(weights - self.shift)
        self.is_safe = np.ptp(weights) < _MAX_SCALED_SPREAD

    def __call__(self, scores: Floats) -> Any:
        if not self.is_safe:
            return _log_sum(scores[:, :, None] + self.weights, 1)
        peak = _peaks(scores)
        return np.log(np.exp(np.maximum(scores - peak, _FLOOR)) @ self.scaled) + (peak + self.shift)


def _forward_scores(transitions: Transitions, emissions: Floats) -> Floats:
    """Return the log mass of the prefixes that end in each tag, (words, predicates, tags)."""
    dense = transitions.dense
    from_begin, from_inside = transitions.continuations
    into_dense = _LogProduct(transitions.into_dense)
    scores = emissions.copy()
    scores[0] += transitions.start
    for previous, current in pairwise(scores):
        current[:, :dense] += into_dense(previous)
        begun, inside = previous[:, 1:dense], previous[:, dense:]
        current[:, dense:] += _log_add(begun + from_begin, inside + from_inside)
    return scores


def _closing_scores(transitions: Transitions, emissions: Floats, lengths: Integers) -> Floats:
    """Return the log mass of the suffixes that end each tag's span, (words, predicates, tags)."""
    dense = transitions.dense
    continuations = np.concatenate(transitions.continuations)
    from_dense = _LogProduct(transitions.into_dense.T)
    closing = np.empty_like(emissions)
    closing[-1] = suffixes = transitions.end
    for word in reversed(range(len(emissions) - 1)):
        ahead = suffixes + emissions[word + 1]
        closing[word] = suffixes = from_dense(ahead[:, :dense])
        suffixes[:, 1:] = _log_add(suffixes[:, 1:], np.tile(ahead[:, dense:], 2) + continuations)
        is_last = word >= lengths - 1
        closing[word, is_last] = suffixes[is_last] = transitions.end
    return closing


def _centred(emissions: Floats) -> Floats:
    """Put words first, and each word's best emission at 0, so that long sums stay precise."""
    by_word = emissions.transpose(1, 0, 2)
    return np.asarray(np.subtract(by_word, _peaks(emissions).transpose(1, 0, 2), order="C"))


def _peaks(scores: Floats) -> Any:
    """As `max` over the last axis, which for short rows is several times slower than `argmax`."""
    rows = scores.reshape(-1, scores.shape[-1])
    return rows[np.arange(len(rows)), rows.argmax(1)].reshape(*scores.shape[:-1], 1)


def _log_add(left: Floats, right: Floats) -> Any:
    """As `np.logaddexp`, which is not vectorised and so many times slower."""
    return np.maximum(left, right) + np.log(1 + np.exp(np.maximum(-np.abs(left - right), _FLOOR)))


def _log_sum(scores: Floats, axis: int) -> Any:
    peak = scores.max(axis, keepdims=True)
    return np.log(np.exp(scores - peak).sum(axis)) + peak.squeeze(axis)
