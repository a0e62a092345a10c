"""The CRF at labelling time, in numpy: its transitions, and the best tags.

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
    def max_gains(self) -> Floats:
        """(best tag, other tag): the most that the other tag can gain on the best in one step."""
        return np.asarray((self.into_dense - self.into_dense[:, None]).max(2))

    def contenders(self, scores: Any) -> Any:
        """Mark the (rows, tags) scores that could be some tag's best predecessor. Few can."""
        rows, leaders = np.arange(len(scores)), scores.argmax(1)
        contends = scores + self.max_gains[leaders] > scores[rows, leaders][:, None]
        contends[rows, leaders] = True
        return contends


def best_tags(transitions: Transitions, emissions: Floats, lengths: Integers) -> Integers:
    """Return Viterbi's path, (predicates, words), with O on padding."""
    dense, rows, tags = transitions.dense, np.arange(len(emissions)), emissions.shape[2]
    from_begin, from_inside = transitions.continuations
    scores = _centred(emissions)
    scores[0] += transitions.start
    for previous, current in pairwise(scores):
        source_rows, sources = np.divmod(np.flatnonzero(transitions.contenders(previous)), tags)
        reached = transitions.into_dense[sources] + previous[source_rows, sources][:, None]
        current[:, :dense] += np.maximum.reduceat(reached, source_rows.searchsorted(rows))
        if dense < current.shape[1]:
            begun, inside = previous[:, 1:dense], previous[:, dense:]
            current[:, dense:] += np.maximum(begun + from_begin, inside + from_inside)

    # Recomputing the one best predecessor is cheaper than storing every tag's in the loop above.
    past_end = len(transitions.end)
    into = np.vstack([transitions.between.T, transitions.end])
    path = np.full((len(scores) + 1, len(rows)), past_end)
    for word in reversed(range(len(scores))):
        best = (into[path[word + 1]] + scores[word]).argmax(1)
        path[word] = np.where(word < lengths, best, past_end)
    return np.where(path == past_end, 0, path)[:-1].T.copy()


def _centred(emissions: Floats) -> Floats:
    """Put words first, and each word's best emission at 0, so that long sums stay precise."""
    # For short rows, `max` is several times slower than `argmax`.
    peaks = np.take_along_axis(emissions, emissions.argmax(2, keepdims=True), 2)
    return np.asarray(np.subtract(emissions.swapaxes(0, 1), peaks.swapaxes(0, 1), order="C"))
