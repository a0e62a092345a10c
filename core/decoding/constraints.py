"""Decoding under role and parse constraints.

Viterbi's path stands when it breaks no constraint. Otherwise the search is repeated over states
that remember which of the offending roles have begun, until a path breaks none. Each search solves
a relaxation exactly, so that path is the best one that obeys all constraints.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..arrays import IMPOSSIBLE, Floats, Integers
from ..options import Decoding
from ..tags import RoleSpan, is_predicate_role, path_spans
from .role_rules import RoleRules
from .search import Automaton, ParseCosts, Scores, Search
from .viterbi import Transitions, best_tags

Agreement = NDArray[np.bool_]  # Whether each span agrees with a parse, indexed [start, end - 1].

# States double with each role remembered, so a sentence's frames share a budget of states × words.
# A frame that runs out of it keeps its last path, without the spans that break a constraint.
SEARCH_BUDGET = 100_000
_STEP_OVERHEAD = 6  # The fixed cost of a step of the search, measured in states.


def agreeing_spans(test: str, heads: Integers, constituents: Integers) -> Agreement:
    """Test every span of one sentence against its parse.

    `heads` is (words,) and `constituents` is (constituents, 2), padded with empty ones.
    """
    words = len(heads)
    if test == "heads":
        # A span of n words has one head outside it when n - 1 arcs lie within it.
        targets = heads - 1
        sources = np.flatnonzero(targets >= 0)
        arcs = np.zeros((words, words), dtype=np.int64)
        arcs[np.minimum(sources, targets[sources]), np.maximum(sources, targets[sources])] = 1
        within = arcs[::-1].cumsum(0)[::-1].cumsum(1)
        return np.asarray(within == np.arange(words) - np.arange(words)[:, None])
    starts, ends = constituents[constituents[:, 1] > 0].T
    agrees = np.eye(words, dtype=bool) & (test == "phrase-or-word")
    agrees[starts, ends - 1] = True
    return agrees


class Decoder(RoleRules):
    """Finds the best tags that obey a `Decoding`, for one set of roles and transition scores."""

    def __init__(self, roles: Sequence[str], transitions: Transitions, decoding: Decoding) -> None:
        super().__init__(roles, decoding)
        self.transitions = transitions
        self.roles = len(roles)
        self.is_argument = np.array([not is_predicate_role(role) for role in roles], dtype=bool)

    def __call__(
        self,
        emissions: Floats,
        lengths: Integers,
        frames_in_sentence: Integers,
        agreement: Callable[[int], Agreement],
    ) -> Integers:
        """Return tags, (predicates, words). `agreement(row)` gives that row's `agreeing_spans`."""
        tags = best_tags(self.transitions, emissions, lengths)
        for row in self._rows_to_check(tags).tolist():
            path, scores = tags[row], emissions[row, : lengths[row]].astype(np.float64)
            agrees = agreement(row) if self.decoding.parse_penalty else None
            spans = path_spans(path.tolist(), self.roles)
            path[:] = 0
            for role, start, end in self._best_spans(
                spans, scores, agrees, frames_in_sentence[row]
            ):
                path[start] = 1 + role
                path[start + 1 : end] = 1 + self.roles + role
        return tags

    def _rows_to_check(self, tags: Integers) -> Integers:
        """Return the rows that may break a constraint."""
        if self.decoding.parse_penalty:
            return np.arange(len(tags))
        counts = np.zeros((len(tags), 1 + 2 * self.roles), dtype=np.int64)
        np.add.at(counts, (np.arange(len(tags))[:, None], tags), 1)
        begins = counts[:, 1:]
        repeats, depends = begins[:, list(self.unique)] > 1, begins[:, list(self.bases)] > 0
        return np.flatnonzero(repeats.any(1) | depends.any(1))

    def _best_spans(
        self, spans: list[RoleSpan], emissions: Scores, agrees: Agreement | None, frames: int
    ) -> list[RoleSpan]:
        budget = SEARCH_BUDGET // int(frames)
        penalties = min(self.decoding.parse_penalty, -IMPOSSIBLE) * self.is_argument
        parse = None if agrees is None else ParseCosts(agrees, penalties.astype(np.float64))
        enforced: set[int] = set()
        ignores_parse = bool(self._disagreeing(spans, agrees))
        while (offending := self._offending_roles(spans)) or ignores_parse:
            enforced |= offending
            remembered = self._remembered_roles(enforced)
            budget -= (2 ** len(remembered) + _STEP_OVERHEAD) * len(emissions)
            if budget < 0:
                return self._drop_offenders(spans, emissions, agrees)
            automaton = self._automaton(enforced, remembered)
            spans = Search(self.transitions, emissions, automaton, parse).best_spans()
            ignores_parse = False
        return spans

    def _offending_roles(self, spans: list[RoleSpan]) -> set[int]:
        counts = Counter(role for role, _, _ in spans)
        repeated = {role for role, count in counts.items() if count > 1} & self.unique
        return repeated | {role for role, _, _ in self.orphans(spans)}

    def _disagreeing(self, spans: list[RoleSpan], agrees: Agreement | None) -> list[RoleSpan]:
        return [
            (role, start, end)
            for role, start, end in spans
            if agrees is not None and self.is_argument[role] and not agrees[start, end - 1]
        ]

    def _remembered_roles(self, enforced: set[int]) -> list[int]:
        bases = {self.bases[role] for role in enforced if role in self.bases}
        return sorted(((enforced - self.continuations) | bases) - {-1})

    def _drop_offenders(
        self, spans: list[RoleSpan], emissions: Scores, agrees: Agreement | None
    ) -> list[RoleSpan]:
        """Make the spans obey by dropping some. Of a repeated role, the best span is kept."""

        def gain(span: RoleSpan) -> float:
            role, start, end = span
            inside = emissions[start + 1 : end, 1 + self.roles + role].sum()
            return float(emissions[start, 1 + role] + inside - emissions[start:end, 0].sum())

        kept = set(spans)
        if math.isinf(self.decoding.parse_penalty):
            kept -= set(self._disagreeing(spans, agrees))
        for role in self.unique:
            kept -= set(sorted((span for span in kept if span[0] == role), key=gain)[:-1])
        return self.without_orphans([span for span in spans if span in kept])

    def _automaton(self, enforced: set[int], remembered: list[int]) -> Automaton:
        """Build the automaton that accepts a frame only if no `enforced` role offends."""
        states = np.arange(2 ** len(remembered))
        bits = np.zeros(1 + self.roles, dtype=np.int64)
        bits[[1 + role for role in remembered]] = 2 ** np.arange(len(remembered))
        opening = np.zeros((len(states), 1 + self.roles))
        final = np.zeros(len(states))
        for role in enforced:
            has_begun = states & bits[1 + role] > 0
            if role in self.unique:
                opening[has_begun, 1 + role] = -np.inf
                continue
            lacks_base = states & bits[1 + self.bases[role]] == 0
            if role in self.continuations:
                opening[lacks_base, 1 + role] = -np.inf
            else:
                final[has_begun & lacks_base] = -np.inf
        return Automaton(bits, opening, final)
