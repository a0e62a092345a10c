"""Semi-Markov Viterbi over (state, tag), where a state remembers which roles have begun.

Time is O(words × states × tags²). A parse adds O(words² × states × roles), as a span's cost then
depends on both its ends.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..tags import RoleSpan
from .viterbi import Transitions

Scores = NDArray[np.float64]


class Automaton(NamedTuple):
    """A state has one bit for each role that it remembers."""

    bits: NDArray[np.int64]  # (opening tags,): the bit that the tag sets, or 0
    opening: Scores  # (states, opening tags): 0, or -inf where the tag may not come
    final: Scores  # (states,): 0, or -inf where the frame may not end


class ParseCosts(NamedTuple):
    agrees: NDArray[np.bool_]  # (start, end - 1)
    penalties: Scores  # (roles,): the cost of a span that does not agree


class Search:
    """Finds a frame's best spans that the automaton accepts. `emissions` is (words, tags)."""

    def __init__(
        self,
        transitions: Transitions,
        emissions: Scores,
        automaton: Automaton,
        parse: ParseCosts | None,
    ) -> None:
        self.transitions, self.emissions = transitions, emissions
        self.automaton, self.parse = automaton, parse
        dense, (words, tags) = transitions.dense, emissions.shape
        self.states = np.arange(len(automaton.final))[:, None]
        # A tag leads to a state that has its bit, from that state or from the one without the bit.
        self.without_bit = (self.states & ~automaton.bits) * dense + np.arange(dense)
        self.reachable = np.where(self.states & automaton.bits == automaton.bits, 0.0, -np.inf)
        # closed[t]: the best prefix whose last span ends at word t.
        self.closed = np.full((words, len(self.states), tags), -np.inf)
        # begun[s] + continued[t]: the best prefix with a span of two or more words from s to t.
        self.begun = np.empty((words, len(self.states), dense - 1))
        from_begin, from_inside = transitions.continuations
        self.continued = (emissions[:, dense:] + from_inside).cumsum(0)
        self.rebase = from_begin - self.continued - from_inside
        self.best_begun = np.full(self.begun.shape[1:], -np.inf)

    def best_spans(self) -> list[RoleSpan]:
        for word in range(len(self.emissions)):
            self._open_spans(word)
            if word:
                self._close_long_spans(word)
        return self._trace_back()

    def _open_spans(self, word: int) -> None:
        """Score each opening tag here: as a span of one word, and as a longer one's start."""
        dense = self.transitions.dense
        if word:
            previous = self.closed[word - 1]
            sources = self.transitions.contenders(previous).any(0)
            arrivals = (previous[:, sources, None] + self.transitions.into_dense[sources]).max(1)
        else:
            arrivals = np.where(self.states == 0, self.transitions.start[:dense], -np.inf)
        arrivals = arrivals + self.automaton.opening
        opened = np.maximum(arrivals, arrivals.take(self.without_bit))
        opened += self.reachable + self.emissions[word, :dense]
        self.closed[word, :, :dense] = opened
        self.begun[word] = opened[:, 1:] + self.rebase[word]
        if self.parse and not self.parse.agrees[word, word]:
            self.closed[word, :, 1:dense] -= self.parse.penalties

    def _close_long_spans(self, word: int) -> None:
        if self.parse:
            self.best_begun = self._starts(word).max(0)
        else:
            self.best_begun = np.maximum(self.best_begun, self.begun[word - 1])
        self.closed[word, :, self.transitions.dense :] = self.best_begun + self.continued[word]

    def _starts(self, last: int) -> Scores:
        """Score each start of a long span that ends at word `last`: (starts, states, roles)."""
        if not self.parse:
            return self.begun[:last]
        disagrees = ~self.parse.agrees[:last, last, None, None]
        return self.begun[:last] - disagrees * self.parse.penalties

    def _trace_back(self) -> list[RoleSpan]:
        dense, (end, tags) = self.transitions.dense, self.emissions.shape
        endings = self.closed[-1] + self.transitions.end + self.automaton.final[:, None]
        state, tag = divmod(int(endings.argmax()), tags)
        spans = []
        while end:
            start = end - 1
            if tag >= dense:
                tag -= dense - 1
                start = int(self._starts(start)[:, state, tag - 1].argmax())
            if tag:
                spans.append((tag - 1, start, end))
            if end := start:
                state, tag = self._before(start, state, tag)
        return spans[::-1]

    def _before(self, word: int, state: int, tag: int) -> tuple[int, int]:
        """Return the state and tag at the word before an opening tag."""
        states = [state, state & ~int(self.automaton.bits[tag])]
        scores = self.closed[word - 1, states] + self.transitions.into_dense[:, tag]
        scores += self.automaton.opening[states, tag, None]
        choice, previous = divmod(int(scores.argmax()), scores.shape[1])
        return states[choice], previous
