"""The losses for structural constraints. Each is a sum over frames, for the Trainer to divide."""

import functools
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ...core.decoding.constraints import agreeing_spans
from ...core.decoding.viterbi import Transitions, best_tags
from ...core.network.crf import Chain, Crf, log_likelihood, log_marginals
from ...core.tags import is_core_role, is_predicate_role, path_spans


def semantic_loss(chain: Chain, emissions: Tensor, lengths: Tensor, roles: list[str]) -> Tensor:
    """Sum -log P(at most one word begins the role) over core roles (Wang, 2020, equation 4.6)."""
    begins = [1 + index for index, role in enumerate(roles) if is_core_role(role)]
    marginals = log_marginals(chain, emissions, lengths)
    log_p = marginals[..., begins]  # (predicates, words, core roles)
    # 1 - p as the sum of the other tags' marginals stays exact where p rounds to 1.
    others = ~functional.one_hot(log_p.new_tensor(begins).long(), marginals.shape[2]).bool()
    log_not_p = marginals[:, :, None].masked_fill(~others, -torch.inf).logsumexp(3)
    is_word = torch.arange(emissions.shape[1], device=lengths.device) < lengths[:, None]
    log_not_p = log_not_p * is_word[..., None]
    # P = Π(1 - p) · (1 + Σ p / (1 - p))
    odds = functional.pad(log_p - log_not_p, (0, 0, 1, 0))
    return -(log_not_p.sum(1) + odds.logsumexp(1)).sum()


def inconsistency_loss(
    chain: Chain, emissions: Tensor, lengths: Tensor, tags: Tensor, scores: Tensor
) -> Tensor:
    """Sum s · log p(ŷ | x) over frames (Mehta et al., 2018).

    With s > 0 this has no lower bound for a fixed ŷ. But such a ŷ is decoded anew at each step, so
    it is pushed down only while it is the best path.
    """
    return (scores * log_likelihood(chain, emissions, tags, lengths)).sum()


def best_paths(crf: Crf, emissions: Tensor, lengths: Tensor) -> Tensor:
    """Return each frame's best well-formed tags, (predicates, words)."""
    scores = emissions.detach().cpu().numpy()
    tags = best_tags(Transitions.from_weights(crf.arrays()), scores, lengths.cpu().numpy())
    return torch.as_tensor(tags, device=emissions.device)


def inconsistency_scores(
    tags: Tensor,
    sentence_of: Tensor,
    *,
    roles: list[str],
    test: str,
    heads: Tensor,
    constituents: Tensor,
) -> Tensor:
    """Return s = 2d - 1 for each frame, where d is the share of its spans that disagree.

    V is left out. A frame without other spans gets 0, or the loss would reward having none.
    """
    trees, phrases = heads.cpu().numpy(), constituents.cpu().numpy()

    @functools.cache
    def agreement(sentence: int) -> Any:
        return agreeing_spans(test, trees[sentence], phrases[sentence])

    scores = []
    for path, sentence in zip(tags.tolist(), sentence_of.tolist(), strict=True):
        disagree = [
            not agreement(sentence)[start, end - 1]
            for role, start, end in path_spans(path, len(roles))
            if not is_predicate_role(roles[role])
        ]
        scores.append(2 * sum(disagree) / len(disagree) - 1 if disagree else 0.0)
    return torch.tensor(scores, device=tags.device)
