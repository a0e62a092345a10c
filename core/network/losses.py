"""The supervised terms of the loss, and the one function that adds terms up.

Each term is a sum over its items. It is divided by their count only in `total_loss`.
"""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from ..arrays import IMPOSSIBLE
from ..decoding.predicates import Choices
from ..heads.table import OUTPUT_HEADS, word_label_keys
from .crf import Chain, log_likelihood


def count_labels(batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Return the denominator of each loss term, for a batch with labels."""
    counts = {term: (batch[key] >= 0).sum() for term, key in word_label_keys().items()}
    return counts | {"tags": (batch["labels"][:, :, 0] >= 0).sum()}


def sum_losses(
    batch: Mapping[str, Tensor],
    scores: Mapping[str, Tensor],
    choices: Choices,
    emissions: Tensor,
    chain: Chain,
) -> dict[str, Tensor]:
    """Return the sum of each term whose layer the model has."""
    sentence_of, positions, candidates, lengths = (
        torch.as_tensor(array, device=emissions.device)
        for array in (choices.sentence_of, choices.positions, choices.candidates, choices.lengths)
    )
    rows = sentence_of, positions
    is_given = batch["predicate_marks"] == 1
    # A sentence has one row of tags for each given predicate, in the order of the words.
    frame_numbers = is_given.cumsum(1)[rows] - 1
    tags = batch["labels"][sentence_of, frame_numbers]  # (predicates, words)
    likelihoods = log_likelihood(chain, emissions, tags.clamp(min=0), lengths[sentence_of])
    sense_logits = functional.pad(scores["sense_logits"], (0, 1), value=IMPOSSIBLE)[candidates]
    is_predicate = batch["predicate_labels"]
    sums = {
        "tags": -(likelihoods * (is_given[rows] & (tags[:, 0] >= 0))).sum(),
        "predicates": functional.binary_cross_entropy_with_logits(
            scores["predicate_logits"],
            is_predicate.clamp(min=0).float(),
            weight=(is_predicate >= 0).float(),
            reduction="sum",
        ),
        "senses": functional.cross_entropy(
            sense_logits, batch["sense_labels"][rows], reduction="sum"
        ),
    }
    if "head_scores" in scores:
        sums["heads"] = _parser_loss(scores["head_scores"], batch["head_labels"])
    return sums | {
        head.key: head.loss(scores[head.logits_key], batch[head.labels_key])
        for head in OUTPUT_HEADS
        if head.logits_key in scores
    }


def total_loss(
    sums: Mapping[str, Tensor], counts: Mapping[str, Tensor], weights: Mapping[str, float]
) -> Tensor:
    """Add up the terms' weighted means.

    A term without a weight is multiplied by 0, because DDP needs a gradient for every parameter.
    """
    means = [
        weights.get(term, 0) * total / torch.where(counts[term] > 0, counts[term], 1)
        for term, total in sums.items()
    ]
    return torch.stack(means).sum()


def _parser_loss(log_probabilities: Tensor, heads: Tensor) -> Tensor:
    """Heads count from 1. The root's score lies on the diagonal of the matrix of arcs."""
    columns = torch.where(heads > 0, heads - 1, torch.arange(heads.shape[1], device=heads.device))
    return -(log_probabilities.gather(2, columns[..., None])[..., 0] * (heads >= 0)).sum()
