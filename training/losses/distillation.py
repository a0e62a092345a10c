"""The loss by which a student learns a teacher's probabilities of tags."""

import torch
from torch import Tensor
from torch.nn import functional

from ...core.network.crf import Chain, log_marginals

# Teacher's and student's scores are both divided by this (Hinton et al., 2015). Calibration finds
# that a trained model's logits are about twice too large.
TEMPERATURE = 2.0
_LEAST_LOG_PROBABILITY = -30.0


def soft_marginals(chain: Chain, emissions: Tensor, lengths: Tensor) -> Tensor:
    """Return log p(tag at word) at `TEMPERATURE`, (predicates, words, tags), without a gradient."""
    with torch.no_grad():
        *scores, dense = chain
        start, transitions, end = (own / TEMPERATURE for own in scores)
        return log_marginals(
            Chain(start, transitions, end, dense), emissions / TEMPERATURE, lengths
        )


def distillation_loss(chain: Chain, emissions: Tensor, lengths: Tensor, targets: Tensor) -> Tensor:
    """Sum the divergence of the student's tags from the teacher's, over frames and words.

    The gradient is that of the cross-entropy between the two CRFs, at the emissions: the difference
    of their marginals. The transitions' would need the teacher's marginals of tag pairs, so they
    learn from gold alone. As usual, the loss is scaled by the squared temperature.
    """
    log_p = soft_marginals(chain, emissions, lengths).clamp(min=_LEAST_LOG_PROBABILITY)
    marginals = log_p.exp()
    # The student shares out what the teacher left to unlikely tags. So a word for which it gave
    # no tag, as in a gold frame, adds nothing.
    others = marginals * (targets == 0)
    rest = (marginals.sum(2, keepdim=True) - targets.sum(2, keepdim=True)).clamp(min=0)
    targets = targets + rest * functional.normalize(others, p=1, dim=2, eps=1e-30)
    divergence = (torch.xlogy(targets, targets) - targets * log_p).sum()
    slope = ((marginals - targets) * emissions).sum() / TEMPERATURE
    return TEMPERATURE**2 * (divergence + (slope - slope.detach()))
