"""Decoding under role and parse constraints.

Viterbi's path stands when it breaks no constraint. Otherwise the search is repeated over states
that remember which of the offending roles have begun, until a path breaks none. Each search solves
a relaxation exactly, so that path is the best one that obeys all constraints.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .crf_sgsrl import IMPOSSIBLE, Chain, viterbi
from .records_sgsrl import AGREEMENT_TESTS, InputError, is_core_role

Scores = NDArray[np.float64]
RoleSpan = tuple[int, int, int]  # role, start, end

# States double with each role remembered, so a sentence's frames share a budget of states × words.
# A frame that runs out of it keeps its last path, less the spans that offend.
SEARCH_BUDGET = 100_000
_STEP_OVERHEAD = 6  # What a step costs beside its states, in states.


@dataclass(frozen=True, kw_only=True)
class Decoding:
    """What decoding enforces, beyond well-formed spans."""

    unique_core_roles: bool = True
    dependent_roles: bool = False  # R-X only with an X, and C-X only after one.
    parse_penalty: float = 0.0  # For each span that disagrees with the parse; inf forbids them.
    parse_test: str = "heads"
    raw_tags: bool = False  # Also report the best tags under no constraint at all.

    def __post_init__(self) -> None:
        if self.parse_test not in AGREEMENT_TESTS:
            raise InputError(
                f"parse_test must be one of {', '.join(AGREEMENT_TESTS)}, got {self.parse_test!r}"
            )
        if not self.parse_penalty >= 0:
            raise InputError(f"parse_penalty must be 0 or more, got {self.parse_penalty}")


def agreeing_spans(test: str, heads: Tensor, constituents: Tensor | None) -> NDArray[np.bool_]:
    """Tell for one sentence whether each span agrees with its parse, indexed [start, end - 1].

    `heads` is (words,) and `constituents` is (constituents, 2), padded with empty ones.
    """
    words = len(heads)
    if test == "heads":
        # A span of n words has one head outside it when n - 1 arcs lie within it.
        targets = heads.cpu().numpy() - 1
        sources = np.flatnonzero(targets >= 0)
        arcs = np.zeros((words, words), dtype=np.int64)
        arcs[np.minimum(sources, targets[sources]), np.maximum(sources, targets[sources])] = 1
        within = arcs[::-1].cumsum(0)[::-1].cumsum(1)
        return np.asarray(within == np.arange(words) - np.arange(words)[:, None])
    bounds = np.empty((0, 2), np.int64) if constituents is None else constituents.cpu().numpy()
    starts, ends = bounds[bounds[:, 1] > 0].T
    agrees = np.eye(words, dtype=bool) & (test == "phrase-or-word")
    agrees[starts, ends - 1] = True
    return agrees


def path_spans(path: list[int], roles: int) -> list[RoleSpan]:
    """Read well-formed tag ids as spans."""
    spans: list[RoleSpan] = []
    for position, tag in enumerate(path):
        if tag > roles:
            spans[-1] = (spans[-1][0], spans[-1][1], position + 1)
        elif tag:
            spans.append((tag - 1, position, position + 1))
    return spans


class Decoder:
    """Finds the best tags that obey a `Decoding`, for one set of roles and transition scores."""

    def __init__(self, roles: list[str], chain: Chain, decoding: Decoding) -> None:
        self.chain = chain
        self.decoding = decoding
        self.roles = len(roles)
        self.is_argument = np.array([role not in ("V", "C-V") for role in roles], dtype=bool)
        self.unique = {
            index
            for index, role in enumerate(roles)
            if decoding.unique_core_roles and (is_core_role(role) or role == "V")
        }
        # Each dependent role's base role, or -1 where the model has no such role.
        self.bases = {
            index: roles.index(role[2:]) if role[2:] in roles else -1
            for index, role in enumerate(roles)
            if decoding.dependent_roles and role.startswith(("R-", "C-"))
        }
        self.continuations = {index for index in self.bases if roles[index].startswith("C-")}
        self.start, self.transitions, self.end = (_to_host(scores) for scores in chain[:3])

    def __call__(
        self,
        emissions: Tensor,
        lengths: Tensor,
        frames_in_sentence: Tensor,
        agreement: Callable[[int], NDArray[np.bool_]],
    ) -> Tensor:
        """Return tags, (predicates, words). `agreement(row)` gives that row's `agreeing_spans`."""
        tags = viterbi(self.chain, emissions, lengths)
        if self.bases or self.decoding.parse_penalty:
            suspects = torch.arange(len(tags), device=tags.device)
        else:
            counts = tags.new_zeros(len(tags), len(self.end))
            counts.scatter_add_(1, tags, torch.ones_like(tags))
            suspects = (counts[:, [role + 1 for role in self.unique]] > 1).any(1).nonzero()[:, 0]
        if not len(suspects):
            return tags
        paths, scores = tags[suspects].cpu().numpy(), _to_host(emissions[suspects])
        rows = torch.stack([suspects, lengths[suspects], frames_in_sentence[suspects]], 1).tolist()
        for path, score, (row, length, frames) in zip(paths, scores, rows, strict=True):
            agrees = agreement(row) if self.decoding.parse_penalty else None
            spans = path_spans(path[:length].tolist(), self.roles)
            path[:] = 0
            for role, start, end in self._best(spans, score[:length], agrees, frames):
                path[start] = 1 + role
                path[start + 1 : end] = 1 + self.roles + role
        tags[suspects] = torch.from_numpy(paths).to(tags.device)
        return tags

    def _best(
        self,
        spans: list[RoleSpan],
        emissions: Scores,
        agrees: NDArray[np.bool_] | None,
        frames: int,
    ) -> list[RoleSpan]:
        budget = SEARCH_BUDGET // frames
        enforced: set[int] = set()
        ignores_parse = bool(self._disagreeing(spans, agrees))
        while (offending := self._offending_roles(spans)) or ignores_parse:
            enforced |= offending
            remembered = self._remembered_roles(enforced)
            budget -= (2 ** len(remembered) + _STEP_OVERHEAD) * len(emissions)
            if budget < 0:
                return self._drop_offenders(spans, emissions, agrees)
            spans = self._search(emissions, agrees, enforced, remembered)
            ignores_parse = False
        return spans

    def _offending_roles(self, spans: list[RoleSpan]) -> set[int]:
        counts = Counter(role for role, _, _ in spans)
        repeated = {role for role, count in counts.items() if count > 1} & self.unique
        return repeated | {role for role, _, _ in self._orphans(spans)}

    def _orphans(self, spans: list[RoleSpan]) -> list[RoleSpan]:
        firsts = {role: start for role, start, _ in reversed(spans)}
        return [
            (role, start, end)
            for role, start, end in spans
            if role in self.bases
            and (
                self.bases[role] not in firsts
                or (role in self.continuations and firsts[self.bases[role]] > start)
            )
        ]

    def _disagreeing(
        self, spans: list[RoleSpan], agrees: NDArray[np.bool_] | None
    ) -> list[RoleSpan]:
        if agrees is None:
            return []
        return [
            (role, start, end)
            for role, start, end in spans
            if self.is_argument[role] and not agrees[start, end - 1]
        ]

    def _remembered_roles(self, enforced: set[int]) -> list[int]:
        bases = {self.bases[role] for role in enforced if role in self.bases}
        return sorted(((enforced - self.continuations) | bases) - {-1})

    def _drop_offenders(
        self, spans: list[RoleSpan], emissions: Scores, agrees: NDArray[np.bool_] | None
    ) -> list[RoleSpan]:
        def gain(span: RoleSpan) -> float:
            role, start, end = span
            inside = emissions[start + 1 : end, 1 + self.roles + role].sum()
            return float(emissions[start, 1 + role] + inside - emissions[start:end, 0].sum())

        kept = set(spans)
        if math.isinf(self.decoding.parse_penalty):
            kept -= set(self._disagreeing(spans, agrees))
        for role in self.unique:
            kept -= set(sorted((span for span in kept if span[0] == role), key=gain)[:-1])
        while orphans := self._orphans([span for span in spans if span in kept]):
            kept -= set(orphans)
        return [span for span in spans if span in kept]

    def _automaton(
        self, enforced: set[int], remembered: list[int]
    ) -> tuple[NDArray[np.int64], Scores, Scores]:
        """Return each opening tag's bit, its score in each state, and each final state's score."""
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
        return bits, opening, final

    def _search(
        self,
        emissions: Scores,
        agrees: NDArray[np.bool_] | None,
        enforced: set[int],
        remembered: list[int],
    ) -> list[RoleSpan]:
        """Semi-Markov Viterbi over (state, tag), in O(words × states × tags²).

        A parse adds O(words² × states × roles), as a span's cost then depends on both its ends.
        """
        words, dense = len(emissions), 1 + self.roles
        bits, allowed, final = self._automaton(enforced, remembered)
        states = np.arange(len(final))[:, None]
        # A tag leads to a state that has its bit, from that state or from the one without the bit.
        without_bit = (states & ~bits) * dense + np.arange(dense)
        reachable = np.where(states & bits == bits, 0.0, -np.inf)
        into_opening = np.ascontiguousarray(self.transitions[:, :dense])
        from_begin = self.transitions[1:dense, dense:].diagonal()
        from_inside = self.transitions[dense:, dense:].diagonal()
        continued = (emissions[:, dense:] + from_inside).cumsum(0)
        rebase = from_begin - from_inside - continued
        penalty = min(self.decoding.parse_penalty, -IMPOSSIBLE) * self.is_argument

        # closed[t]: the best prefix whose last span ends at word t.
        # begun[s] + continued[t]: the best prefix with a span of two or more words from s to t.
        closed = np.full((words, len(states), len(self.end)), -np.inf)
        begun = np.empty((words, len(states), self.roles))
        best_begun = np.full(begun.shape[1:], -np.inf)
        arrivals = np.where(states == 0, self.start[:dense], -np.inf)
        for word in range(words):
            if word:
                arrivals = (closed[word - 1, :, :, None] + into_opening).max(1)
                if agrees is None:
                    best_begun = np.maximum(best_begun, begun[word - 1])
                else:
                    best_begun = (begun[:word] - ~agrees[:word, word, None, None] * penalty).max(0)
                closed[word, :, dense:] = best_begun + continued[word]
            arrivals += allowed
            opened = np.maximum(arrivals, arrivals.take(without_bit))
            opened += reachable + emissions[word, :dense]
            closed[word, :, :dense] = opened
            begun[word] = opened[:, 1:] + rebase[word]
            if agrees is not None and not agrees[word, word]:
                closed[word, :, 1:dense] -= penalty

        spans = []
        state, tag = divmod(int((closed[-1] + self.end + final[:, None]).argmax()), len(self.end))
        end = words
        while end:
            start = end - 1
            if tag >= dense:
                tag -= self.roles
                starts = begun[:start, state, tag - 1]
                if agrees is not None:
                    starts = starts - ~agrees[:start, start] * penalty[tag - 1]
                start = int(starts.argmax())
            if tag:
                spans.append((tag - 1, start, end))
            end = start
            if end:
                before = [state, state & ~int(bits[tag])]
                scores = closed[end - 1, before] + into_opening[:, tag] + allowed[before, tag, None]
                choice, tag = divmod(int(scores.argmax()), len(self.end))
                state = before[choice]
        return spans[::-1]


def _to_host(scores: Tensor) -> Scores:
    return scores.detach().cpu().double().numpy()
