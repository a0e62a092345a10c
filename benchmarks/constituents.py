"""An experiment's learnt scorer of constituents on the sentence pass, and a trainer for it."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sgsrl.records_sgsrl import Record
from sgsrl.runs_sgsrl import group_by_size
from sgsrl.training.trainer import SgsrlTrainer

WEIGHT = 4.0  # Of its loss for each word, where the head scorer's is 8.
_WIDTH, _MAX_LENGTH = 128, 16


class ConstituentScorer(nn.Module):
    """Scores a span by the product of its two edges, each read from the words on both sides."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.edges = nn.Sequential(nn.Linear(2 * hidden, 2 * _WIDTH), nn.GELU())
        self.bilinear = nn.Linear(_WIDTH, _WIDTH)
        self.lengths = nn.Linear(_WIDTH, _MAX_LENGTH + 1)

    def forward(self, features: Tensor, is_word: Tensor) -> tuple[Tensor, Tensor]:
        """Return logits, (sentences, start, end), and a mask of the spans of several words."""
        padded = functional.pad(features * is_word[..., None], (0, 0, 1, 1))
        starts, ends = self.edges(torch.cat([padded[:, :-1], padded[:, 1:]], 2)).chunk(2, 2)
        edges = torch.arange(starts.shape[1], device=features.device)
        lengths = edges - edges[:, None]
        logits = self.bilinear(starts) @ ends.mT / _WIDTH**0.5
        by_length = self.lengths(starts).gather(2, lengths.clamp(0, _MAX_LENGTH).expand_as(logits))
        return logits + by_length, (lengths > 1) & (edges <= is_word.sum(1)[:, None, None])


class ConstituentTrainer(SgsrlTrainer):
    """Adds the scorer's loss to ours. It reads the features that the predicate finder does."""

    def __init__(self, model: Any, *args: Any, **options: Any) -> None:
        self.scorer = model.constituent_scorer = ConstituentScorer(model.finder.in_features)
        model.finder.register_forward_pre_hook(lambda _, given: setattr(self, "features", given[0]))
        self.features: Tensor
        super().__init__(model, *args, **options)

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **options: Any) -> Any:
        loss = super().compute_loss(model, inputs, *args, **options)
        is_word = inputs["word_ends"] > 0
        logits, is_span = self.scorer(self.features, is_word)
        targets = torch.zeros_like(logits)
        sentences = torch.arange(len(logits), device=logits.device)[:, None]
        targets[sentences, *inputs["constituents"].unbind(2)] = 1
        total = functional.binary_cross_entropy_with_logits(
            logits[is_span], targets[is_span], reduction="sum"
        )
        return loss + WEIGHT * total / is_word.sum()

    @torch.no_grad()
    def probabilities(self, records: list[Record]) -> list[Tensor]:
        """Return each sentence's (start, end) probabilities of being a constituent."""
        found: dict[int, Tensor] = {}
        for rows in group_by_size([len(record["words"]) for record in records], 1024):
            batch = self.processing_class(
                [{"words": records[i]["words"], "frames": []} for i in rows]
            )
            self.model.eval()(**batch.to(self.args.device))
            logits, is_span = self.scorer(self.features, batch["word_ends"] > 0)
            found |= dict(zip(rows.tolist(), (logits.sigmoid() * is_span).cpu(), strict=True))
        return [found[row] for row in range(len(records))]
