"""The loss by which a student learns a teacher's probabilities of tags."""

import torch
from torch import Tensor
from torch.nn import functional

from ...core.network.crf import Chain, log_marginals

# Teacher's and student's scores are both divided by this (Hinton et al., 2015). Calibration finds
# that a trained model's logits are about twice too large.
TEMPERATURE = 2.0
_MIN_LOG_PROBABILITY = -30.0


@torch.no_grad()
def soft_marginals(chain: Chain, emissions: Tensor, lengths: Tensor) -> Tensor:
    """Return log p(tag at word) at `TEMPERATURE`, (predicates, words, tags), without a gradient."""
    start, transitions, end = (scores / TEMPERATURE for scores in chain[:3])
    return log_marginals(
        Chain(start, transitions, end, chain.dense), emissions / TEMPERATURE, lengths
    )


def distillation_loss(chain: Chain, emissions: Tensor, lengths: Tensor, targets: Tensor) -> Tensor:
    """Sum the divergence of the student's tags from the teacher's, over frames and words.

    The emissions get the gradient of the cross-entropy between the two CRFs, which is the
    difference of their marginals. The transitions learn only from gold, because their gradient
    would need the teacher's marginals of tag pairs. The loss is scaled by the squared temperature.
    """
    log_p = soft_marginals(chain, emissions, lengths).clamp(min=_MIN_LOG_PROBABILITY)
    marginals = log_p.exp()
    # The teacher lists only likely tags. The remaining probability is divided among the other tags
    # as the student divides it. So a word without teacher tags, as in a gold frame, adds no loss.
    others = marginals * (targets == 0)
    rest = (marginals.sum(2, keepdim=True) - targets.sum(2, keepdim=True)).clamp(min=0)
    targets = targets + rest * functional.normalize(others, p=1, dim=2, eps=1e-30)
    divergence = (torch.xlogy(targets, targets) - targets * log_p).sum()
    # This term adds nothing to the value, and supplies the gradient.
    slope = ((marginals - targets) * emissions).sum() / TEMPERATURE
    return TEMPERATURE**2 * (divergence + (slope - slope.detach()))
