"""What training minimises: the weighted terms of the loss, each a mean over its own items."""

from typing import Any, cast

import torch
from torch import Tensor, nn

from ...core.arrays import UNKNOWN
from ...core.features.labels import LABELS
from ...core.network.crf import Crf
from ...core.network.losses import count_labels, weigh
from ...core.settings import LOSS_WEIGHTS, Settings
from ..settings.arguments import SgsrlTrainingArguments
from .constraint_terms import Constraints
from .distillation import distillation_loss

TERMS = (*LOSS_WEIGHTS, "semantic", "syntactic")


class Objective:
    """Each term is divided by its own count over all of a step's batches, in all processes.

    So accumulation and DDP give the gradient of one large batch.
    """

    def __init__(
        self, config: Settings, crf: Crf, args: SgsrlTrainingArguments, *, semi_supervised: bool
    ) -> None:
        self.config, self.crf, self.args = config, crf, args
        self.constraints = Constraints(crf, config.roles, args, semi_supervised)
        self.weights = {term: getattr(args, f"{term}_weight", 0.0) for term in TERMS}
        self.weights["pos"] = args.senses_weight * config.names_pos
        config.loss_weights = {term: self.weights[term] for term in LOSS_WEIGHTS}
        # Each term's sum and its count, since they were last logged.
        self.tally = torch.zeros(2, len(TERMS), device=args.device)

    def count(self, batch: dict[str, Tensor]) -> Tensor:
        """Return how many items of the batch each term has: (terms,)."""
        counts = count_labels(cast(Any, self._inputs(batch))) | self.constraints.count(batch)
        if "tag_targets" in batch:
            counts["tags"] = counts["tags"] + batch["tag_targets"].flatten(1).any(1).sum()
        return torch.stack([counts[term] for term in TERMS]).float()

    def loss(
        self,
        model: nn.Module,
        batch: dict[str, Tensor],
        totals: Tensor | None,
        *,
        logs: bool = True,
    ) -> tuple[Tensor, Any]:
        """Return the batch's share of a step that has `totals` items, and the model's outputs."""
        counts, inputs = self.count(batch), self._inputs(batch)
        # DDP averages the processes' gradients, and the totals already count all processes.
        shares = counts if totals is None else totals / self.args.world_size
        label_counts = dict(zip(TERMS, shares, strict=True))
        if (share := self.args.gold_head_share) < 1:
            own = torch.rand(len(batch["heads"]), 1, device=batch["heads"].device) >= share
            inputs["heads"] = batch["heads"].masked_fill(own, UNKNOWN)
        outputs = model(**inputs, label_counts=label_counts)
        added = self.constraints.sums(batch, outputs)
        if "tag_targets" in batch:
            lengths = (batch["word_ends"] > 0).sum(1)[outputs.predicates[:, 0]]
            taught = self.crf.chain(), outputs.emissions, lengths, batch["tag_targets"]
            added["tags"] = distillation_loss(*taught)
        for term, total in [*outputs.loss_sums.items(), *added.items()] if logs else []:
            self.tally[0, TERMS.index(term)] += total.detach()
        self.tally[1] += counts * logs
        return outputs.loss + (weigh(added, label_counts, self.weights) if added else 0), outputs

    def _inputs(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Hide the labels not to learn from: unlabelled sentences teach by constraints alone."""
        inputs = dict(batch)
        inputs.pop("tag_targets", None)
        unlabeled = inputs.pop("unlabeled")
        for name in LABELS:
            inputs[name] = batch[name].index_put((unlabeled,), batch[name].new_tensor(UNKNOWN))
        if not self.config.finds_predicates:
            inputs["predicate_labels"].fill_(UNKNOWN)
        return inputs
