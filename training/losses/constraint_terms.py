"""The loss terms that come from constraints (Mehta et al., 2018), and the frames they cover."""

from typing import Any

import torch
from torch import Tensor

from ...core.arrays import UNKNOWN
from ...core.network.crf import Crf
from ..settings.arguments import SgsrlTrainingArguments
from .structural import best_paths, inconsistency_loss, inconsistency_scores, semantic_loss


def count_frames(
    batch: dict[str, Tensor], args: SgsrlTrainingArguments, *, semi_supervised: bool
) -> dict[str, Tensor]:
    """Return how many of the batch's frames the semantic and the syntactic loss each cover."""
    frames = (batch["predicate_marks"] == 1).sum(1)  # (sentences,)
    return {
        "semantic": frames.sum(),
        "syntactic": (frames * _has_syntactic_loss(batch, args.parse_test, semi_supervised)).sum(),
    }


def constraint_sums(
    batch: dict[str, Tensor],
    outputs: Any,
    crf: Crf,
    roles: list[str],
    args: SgsrlTrainingArguments,
    *,
    semi_supervised: bool,
) -> dict[str, Tensor]:
    """Return each loss that has a weight, summed over the frames of the model's `outputs`."""
    sentence_of = outputs.predicates[:, 0]
    lengths = (batch["word_ends"] > 0).sum(1)[sentence_of]
    sums = {}
    if args.semantic_weight:
        sums["semantic"] = semantic_loss(crf.chain(), outputs.emissions, lengths, roles)
    if args.syntactic_weight:
        rows = _has_syntactic_loss(batch, args.parse_test, semi_supervised)[sentence_of]
        frames = (outputs.emissions[rows], lengths[rows])
        if semi_supervised and args.unlabeled_path == "agreeing":
            tags = _frozen_tags(batch)[rows]
        else:
            tags = best_paths(crf, *frames)
        scores = inconsistency_scores(
            tags,
            sentence_of[rows],
            roles=roles,
            test=args.parse_test,
            heads=batch["heads"],
            constituents=batch["constituents"],
        )
        sums["syntactic"] = inconsistency_loss(crf.chain(), *frames, tags, scores)
    return sums


def _has_syntactic_loss(batch: dict[str, Tensor], test: str, semi_supervised: bool) -> Tensor:
    """Mark the sentences whose spans must agree with their parse.

    In a `semi_supervised` run, these are only the unlabelled ones.
    """
    if test == "heads":
        has_parse = batch["heads"][:, 0] != UNKNOWN
    else:
        has_parse = batch["constituents"].flatten(1).any(1)
    return has_parse & (batch["unlabeled"] | (not semi_supervised))


def _frozen_tags(batch: dict[str, Tensor]) -> Tensor:
    """Return the paths that were stored as labels before training: (predicates, words)."""
    labels = batch["labels"]  # (sentences, frames, words)
    frames = (batch["predicate_marks"] == 1).sum(1, keepdim=True)
    return labels[torch.arange(labels.shape[1], device=labels.device) < frames].clamp(min=0)
