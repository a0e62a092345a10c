"""A linear-chain CRF over BIO tags (Lafferty et al., 2001): its likelihood and marginals.

Tags come in the order O, every B-role, every I-role. The first two kinds are "opening" tags, which
may follow any tag. In a well-formed sequence an I tag has only two possible predecessors, which
halves the work. Time is O(words × tags²) and memory O(words × tags) for each predicate. Everything
runs in float32, and no loop over words reads a value back to the host.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ..arrays import IMPOSSIBLE

# exp(-87) is the smallest normal float32. Past this spread of scores a product could underflow.
_MAX_SCALED_SPREAD = 60.0


class Chain(NamedTuple):
    """The scores between tags, with `IMPOSSIBLE` for what is forbidden."""

    start: Tensor  # (tags,)
    transitions: Tensor  # (from tags, to tags)
    end: Tensor  # (tags,)
    dense: int  # This many leading tags may follow any tag. The rest are I tags.

    def continuations(self) -> tuple[Tensor, Tensor]:
        """Return the scores of B-X to I-X and of I-X to I-X, each (roles,)."""
        into_inside = self.transitions[:, self.dense :]
        return into_inside[1 : self.dense].diagonal(), into_inside[self.dense :].diagonal()


class Crf(nn.Module):
    """Holds the transition scores. `bio_transitions` says how ill-formed ones are treated."""

    def __init__(self, roles: int, *, bio_transitions: str, bio_penalty: float = 0.0) -> None:
        super().__init__()
        self.roles = roles
        # What is added to the score of an ill-formed step. The scores start at zero, so a fixed
        # offset acts as a trainable penalty η.
        offsets = {"learnt": 0.0, "penalised": -bio_penalty, "forbidden": IMPOSSIBLE}
        self.offset = offsets[bio_transitions]
        tags = 1 + 2 * roles
        self.dense = 1 + roles if bio_transitions == "forbidden" else tags
        self.start = nn.Parameter(torch.zeros(tags))
        self.transitions = nn.Parameter(torch.zeros(tags, tags))
        self.end = nn.Parameter(torch.zeros(tags))

    def arrays(self) -> dict[str, Any]:
        """Return a copy of the weights in numpy, for decoding."""
        return {
            name: weight.float().cpu().numpy().copy() for name, weight in self.state_dict().items()
        }

    def chain(self) -> Chain:
        tags = torch.arange(len(self.start), device=self.start.device)
        inside = tags > self.roles
        ill_formed = inside & (tags[:, None] != tags) & (tags[:, None] != tags - self.roles)
        return Chain(
            start=self.start.float() + self.offset * inside,
            transitions=self.transitions.float() + self.offset * ill_formed,
            end=self.end.float(),
            dense=self.dense,
        )


def log_likelihood(chain: Chain, emissions: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
    """Return log p(tags), (predicates,). Emissions are (predicates, words, tags)."""
    emissions = _centred(emissions)
    log_partition = (_last(_forward_scores(chain, emissions), lengths) + chain.end).logsumexp(1)
    arrivals = [chain.start[tags[:, :1]], chain.transitions[tags[:, :-1], tags[:, 1:]]]
    steps = emissions.gather(2, tags[..., None])[..., 0] + torch.cat(arrivals, 1)
    return (
        (steps * _word_mask(tags, lengths)).sum(1) + chain.end[_last(tags, lengths)] - log_partition
    )


def log_marginals(chain: Chain, emissions: Tensor, lengths: Tensor) -> Tensor:
    """Return log p(tag at word), (predicates, words, tags), and `IMPOSSIBLE` on padding."""
    emissions = _centred(emissions)
    scores = _forward_scores(chain, emissions) + _backward_scores(chain, emissions, lengths)
    padding = ~_word_mask(emissions, lengths)
    return scores.log_softmax(2).masked_fill(padding[..., None], IMPOSSIBLE)


class _LogProduct:
    """Computes logsumexp_i(scores_i + weights_ij) as a rescaled matrix product."""

    def __init__(self, weights: Tensor) -> None:
        self.weights = weights
        self.shift = weights.detach().max()
        self.scaled = (weights - self.shift).exp()
        self.is_safe = bool(self.shift - weights.detach().min() < _MAX_SCALED_SPREAD)

    def __call__(self, scores: Tensor) -> Tensor:
        if not self.is_safe:
            return (scores[:, :, None] + self.weights).logsumexp(1)
        peak = scores.detach().amax(1, keepdim=True)
        return ((scores - peak).exp() @ self.scaled).log() + (peak + self.shift)


def _forward_scores(chain: Chain, emissions: Tensor) -> Tensor:
    """Return the log mass of the prefixes that end in each tag, (predicates, words, tags)."""
    dense = chain.dense
    from_begin, from_inside = chain.continuations()
    into_dense = _LogProduct(chain.transitions[:, :dense])
    first, *rest = emissions.unbind(1)
    scores = [first + chain.start]
    with torch.autocast(emissions.device.type, enabled=False):
        for emission in rest:
            previous = scores[-1]
            reached = into_dense(previous)
            if dense < len(chain.end):
                _, begin, inside = previous.split([1, dense - 1, dense - 1], 1)
                continued = torch.logaddexp(begin + from_begin, inside + from_inside)
                reached = torch.cat([reached, continued], 1)
            scores.append(reached + emission)
    return torch.stack(scores, 1)


def _backward_scores(chain: Chain, emissions: Tensor, lengths: Tensor) -> Tensor:
    """Return the log mass of the suffixes after each tag, (predicates, words, tags)."""
    dense = chain.dense
    continuations = torch.cat([chain.end.new_full((1,), IMPOSSIBLE), *chain.continuations()])
    from_dense = _LogProduct(chain.transitions[:, :dense].T)
    has_next = _word_mask(emissions, lengths - 1)[..., None]
    steps = emissions.unbind(1)
    scores = [chain.end.expand_as(steps[0])]
    with torch.autocast(emissions.device.type, enabled=False):
        for word in reversed(range(len(steps) - 1)):
            ahead = scores[-1] + steps[word + 1]
            score = from_dense(ahead[:, :dense])
            if dense < len(chain.end):
                inside = ahead[:, dense:]
                continued = torch.cat([inside[:, :1], inside, inside], 1) + continuations
                score = torch.logaddexp(score, continued)
            scores.append(torch.where(has_next[:, word], score, chain.end))
    return torch.stack(scores[::-1], 1)


def _centred(emissions: Tensor) -> Tensor:
    """Shift each word's best emission to 0: no probability changes, and long sums stay precise."""
    emissions = emissions.float()
    return emissions - emissions.detach().amax(2, keepdim=True)


def _last(values: Tensor, lengths: Tensor) -> Tensor:
    return values[torch.arange(len(values), device=values.device), lengths - 1]


def _word_mask(values: Tensor, lengths: Tensor) -> Tensor:
    return torch.arange(values.shape[1], device=values.device) < lengths[:, None]
