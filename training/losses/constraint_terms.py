"""The loss terms that come from constraints (Mehta et al., 2018), and the frames they cover."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from ...core.arrays import UNKNOWN
from ...core.network.crf import Crf
from ..settings.arguments import SgsrlTrainingArguments
from .structural import best_paths, inconsistency_loss, inconsistency_scores, semantic_loss


@dataclass
class Constraints:
    """The semantic and the syntactic loss. Each method takes a batch as the collator made it."""

    crf: Crf
    roles: list[str]
    args: SgsrlTrainingArguments
    semi_supervised: bool  # If true, only unlabelled sentences get the syntactic loss.

    def count(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        frames = (batch["predicate_marks"] == 1).sum(1)  # (sentences,)
        return {
            "semantic": frames.sum(),
            "syntactic": (frames * self._has_syntactic_loss(batch)).sum(),
        }

    def sums(self, batch: dict[str, Tensor], outputs: Any) -> dict[str, Tensor]:
        """Return each loss that has a weight, summed over the frames of the model's `outputs`."""
        crf, roles = self.crf, self.roles
        sentence_of = outputs.predicates[:, 0]
        lengths = (batch["word_ends"] > 0).sum(1)[sentence_of]
        sums = {}
        if self.args.semantic_weight:
            sums["semantic"] = semantic_loss(crf.chain(), outputs.emissions, lengths, roles)
        if self.args.syntactic_weight:
            rows = self._has_syntactic_loss(batch)[sentence_of]
            frames = (outputs.emissions[rows], lengths[rows])
            if self.semi_supervised and self.args.unlabeled_path == "agreeing":
                tags = _frozen_tags(batch)[rows]
            else:
                tags = best_paths(crf, *frames)
            scores = inconsistency_scores(
                tags,
                sentence_of[rows],
                roles=roles,
                test=self.args.parse_test,
                heads=batch["heads"],
                constituents=batch["constituents"],
            )
            sums["syntactic"] = inconsistency_loss(crf.chain(), *frames, tags, scores)
        return sums

    def _has_syntactic_loss(self, batch: dict[str, Tensor]) -> Tensor:
        """Mark the sentences whose spans must agree with their parse."""
        if self.args.parse_test == "heads":
            has_parse = batch["heads"][:, 0] != UNKNOWN
        else:
            has_parse = batch["constituents"].flatten(1).any(1)
        return has_parse & (batch["unlabeled"] | (not self.semi_supervised))


def _frozen_tags(batch: dict[str, Tensor]) -> Tensor:
    """Return the paths that were stored as labels before training: (predicates, words)."""
    labels = batch["labels"]  # (sentences, frames, words)
    frames = (batch["predicate_marks"] == 1).sum(1, keepdim=True)
    return labels[torch.arange(labels.shape[1], device=labels.device) < frames].clamp(min=0)
