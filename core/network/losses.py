"""The supervised loss terms. Each is a sum, with a count of its own to be divided by."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from ..arrays import CERTAIN, IMPOSSIBLE, Arrays
from ..decoding.predicates import Choices
from .crf import Chain, log_likelihood
from .parser import heads_to_columns


def count_labels(batch: Arrays[Tensor]) -> dict[str, Tensor]:
    """Return the denominator of each loss term, for a batch with labels."""
    return {
        "tags": (batch["labels"][:, :, 0] >= 0).sum(),
        "heads": (batch["head_labels"] >= 0).sum(),
        "predicates": (batch["predicate_labels"] >= 0).sum(),
        "senses": (batch["sense_labels"] >= 0).sum(),
        "pos": (batch["pos_labels"] >= 0).sum(),
        "relations": (batch["relation_labels"] >= 0).sum(),
        "happened": (batch["happened_labels"] >= 0).sum(),
    }


def sum_losses(
    batch: Arrays[Tensor],
    scores: Mapping[str, Tensor],
    choices: Choices,
    emissions: Tensor,
    chain: Chain,
) -> dict[str, Tensor]:
    """Return the sum of each term whose layer the model has."""
    sentence_of, positions, rivals, lengths = (
        torch.as_tensor(array, device=emissions.device)
        for array in (choices.sentence_of, choices.positions, choices.rivals, choices.lengths)
    )
    rows = sentence_of, positions
    is_given = batch["predicate_marks"] == 1
    # A sentence's rows of tags follow its given predicates, so this counts those up to each one.
    ranks = is_given.cumsum(1)[rows] - 1
    tags = batch["labels"][sentence_of, ranks]  # (predicates, words)
    likelihoods = log_likelihood(chain, emissions, tags.clamp(min=0), lengths[sentence_of])
    sense_logits = functional.pad(scores["sense_logits"], (0, 1), value=IMPOSSIBLE)[rivals]
    sums = {
        "tags": -(likelihoods * (is_given[rows] & (tags[:, 0] >= 0))).sum(),
        "predicates": _binary_loss(scores["predicate_logits"], batch["predicate_labels"]),
        "senses": _class_loss(sense_logits, batch["sense_labels"][rows]),
    }
    if "head_scores" in scores:
        sums["heads"] = _head_loss(scores["head_scores"], batch["head_labels"])
    if "pos_logits" in scores:
        sums["pos"] = _class_loss(scores["pos_logits"][rows], batch["pos_labels"][rows])
    if "relation_logits" in scores:
        labels = batch["relation_labels"].flatten()
        sums["relations"] = _class_loss(scores["relation_logits"].flatten(0, 1), labels)
    if "happened_logits" in scores:
        shares = batch["happened_labels"] / CERTAIN
        sums["happened"] = _binary_loss(scores["happened_logits"], shares)
    return sums


def weigh(
    sums: Mapping[str, Tensor], counts: Mapping[str, Tensor], weights: Mapping[str, float]
) -> Tensor:
    """Add up the terms' weighted means. One without a weight stays in the graph, as DDP needs."""
    means = [
        weights.get(term, 0) * total / torch.where(counts[term] > 0, counts[term], 1)
        for term, total in sums.items()
    ]
    return torch.stack(means).sum()


def _class_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels, reduction="sum")


def _head_loss(scores: Tensor, heads: Tensor) -> Tensor:
    return -(scores.gather(2, heads_to_columns(heads)[..., None])[..., 0] * (heads >= 0)).sum()


def _binary_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, labels.clamp(min=0).float(), weight=(labels >= 0).float(), reduction="sum"
    )
