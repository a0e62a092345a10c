"""What training minimises: the weighted terms of the loss, each a mean over its items."""

import torch
from torch import Tensor, nn

from ...configuration_sgsrl import SgsrlConfig
from ...core.arrays import UNKNOWN
from ...core.heads.table import OUTPUT_HEADS, word_label_keys
from ...core.network.crf import Crf
from ...core.network.losses import count_labels, total_loss
from ..settings.arguments import SgsrlTrainingArguments
from .constraint_terms import constraint_sums, count_frames
from .distillation import distillation_loss


class Objective:
    """Each term is divided by its count over all of a step's batches, in all processes.

    So gradient accumulation and DDP give the gradient of one large batch.
    """

    def __init__(
        self, config: SgsrlConfig, crf: Crf, args: SgsrlTrainingArguments, *, semi_supervised: bool
    ) -> None:
        self.config, self.crf, self.args = config, crf, args
        self.semi_supervised = semi_supervised
        config.loss_weights = {
            "tags": args.tags_weight,
            "heads": args.heads_weight,
            "predicates": args.predicates_weight,
            "senses": args.senses_weight,
            **{
                head.key: head.weight_in(args) if head.is_in(config) else 0.0
                for head in OUTPUT_HEADS
            },
        }
        self.weights = config.loss_weights | {
            "semantic": args.semantic_weight,
            "syntactic": args.syntactic_weight,
        }
        # Each term's sum and its count since they were last logged, in the order of `weights`.
        self.tally = torch.zeros(2, len(self.weights), device=args.device)

    def count(self, batch: dict[str, Tensor]) -> Tensor:
        """Return how many items of the batch each term has: (terms,)."""
        counts = count_labels(self._inputs(batch)) | count_frames(
            batch, self.args, semi_supervised=self.semi_supervised
        )
        if "tag_targets" in batch:
            counts["tags"] = counts["tags"] + batch["tag_targets"].flatten(1).any(1).sum()
        return torch.stack([counts[term] for term in self.weights]).float()

    def loss(
        self,
        model: nn.Module,
        batch: dict[str, Tensor],
        totals: Tensor | None,
        *,
        logs: bool = True,
    ) -> Tensor:
        """Return the batch's share of a step that has `totals` items."""
        counts, inputs = self.count(batch), self._inputs(batch)
        if (share := self.args.gold_head_share) < 1:
            hides_heads = torch.rand(len(batch["heads"]), 1, device=batch["heads"].device) >= share
            inputs["heads"] = batch["heads"].masked_fill(hides_heads, UNKNOWN)
        outputs = model(**inputs)
        sums = outputs.loss_sums | constraint_sums(
            batch,
            outputs,
            self.crf,
            self.config.roles,
            self.args,
            semi_supervised=self.semi_supervised,
        )
        if "tag_targets" in batch:
            lengths = (batch["word_ends"] > 0).sum(1)[outputs.predicates[:, 0]]
            sums["tags"] = sums["tags"] + distillation_loss(
                self.crf.chain(), outputs.emissions, lengths, batch["tag_targets"]
            )
        if logs:
            zero = counts.new_zeros(())
            self.tally[0] += torch.stack([sums.get(term, zero) for term in self.weights]).detach()
            self.tally[1] += counts
        # DDP averages the processes' gradients, and the totals already count all processes.
        denominators = counts if totals is None else totals / self.args.world_size
        by_term = dict(zip(self.weights, denominators, strict=True))
        return total_loss(sums, by_term, self.weights)

    def _inputs(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Return the model's inputs. Unlabelled sentences get `UNKNOWN` in place of all labels."""
        inputs = {key: batch[key] for key in batch if key not in ("tag_targets", "unlabeled")}
        for key in "labels", *word_label_keys().values():
            inputs[key] = batch[key].index_put(
                (batch["unlabeled"],), batch[key].new_tensor(UNKNOWN)
            )
        if not self.config.finds_predicates:
            inputs["predicate_labels"].fill_(UNKNOWN)
        return inputs
