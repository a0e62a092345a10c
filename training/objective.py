"""What training minimises: the weighted terms of the loss, each a mean over its own items."""

from typing import Any

import torch
from torch import Tensor, nn

from ..labels_sgsrl import LABELS
from ..losses_sgsrl import count_labels
from ..modeling_sgsrl import SgsrlModel
from ..settings_sgsrl import UNKNOWN
from .arguments import SgsrlTrainingArguments
from .constraining import Constraints
from .distilling import distillation_loss

_TERMS = ("tags", "heads", "predicates", "senses", "semantic", "syntactic")


class Objective:
    """Each term is divided by its own count over all of a step's batches, in all processes.

    So accumulation and DDP give the gradient of one large batch.
    """

    def __init__(
        self, model: SgsrlModel, args: SgsrlTrainingArguments, *, semi_supervised: bool
    ) -> None:
        self.config, self.crf, self.args = model.config, model.crf, args
        self.constraints = Constraints(model, args, semi_supervised)
        self.weights = {term: w for term in _TERMS if (w := getattr(args, f"{term}_weight"))}
        if model.config.names_pos and args.senses_weight:
            self.weights["pos"] = args.senses_weight
        # Each term's sum and its count, since they were last logged.
        self.tally = torch.zeros(2, len(self.weights), device=args.device)

    def count(self, batch: dict[str, Tensor]) -> Tensor:
        """Return how many items of the batch each term has: (terms,)."""
        counts = count_labels(self._inputs(batch)) | self.constraints.count(batch)
        if "tag_targets" in batch:
            counts["tags"] = counts["tags"] + batch["tag_targets"].flatten(1).any(1).sum()
        return torch.stack([counts[term] for term in self.weights]).float()

    def loss(
        self, model: nn.Module, batch: dict[str, Tensor], totals: Tensor | None
    ) -> tuple[Tensor, Any]:
        """Return the batch's share of a step that has `totals` items, and the model's outputs."""
        counts, processes = self.count(batch), self.args.world_size
        inputs = self._inputs(batch)
        if (share := self.args.gold_head_share) < 1:
            own = torch.rand(len(batch["heads"]), 1, device=batch["heads"].device) >= share
            inputs["heads"] = batch["heads"].masked_fill(own, UNKNOWN)
        outputs = model(**inputs)
        sums = outputs.loss_sums | self.constraints.sums(batch, outputs)
        if "tag_targets" in batch:
            lengths = (batch["word_ends"] > 0).sum(1)[outputs.predicates[:, 0]]
            taught = self.crf.chain(), outputs.emissions, lengths, batch["tag_targets"]
            sums["tags"] = sums["tags"] + distillation_loss(*taught)

        terms = torch.stack([sums[term] for term in self.weights])
        self.tally += torch.stack([terms.detach(), counts])
        weights = terms.new_tensor(list(self.weights.values()))
        totals = counts * processes if totals is None else totals
        # DDP averages the processes' gradients, and the totals already count all processes.
        loss = (weights * terms / totals.clamp(min=1)).sum() * processes
        # DDP waits for a gradient for everything in the outputs, also terms that weigh nothing.
        return loss + 0 * outputs.loss, outputs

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
