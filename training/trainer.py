"""The `Trainer` subclass: batches of sentences, several loss terms, and official scoring."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import datasets
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from ..evaluation.metrics import measure
from ..labeller_sgsrl import Labeller
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import InputError
from .arguments import SgsrlTrainingArguments
from .checking import without_predicted_heads
from .choosing import ChoosingTrainer
from .divergence import DivergenceGuard
from .evaluating import float32_labeller, label_gold
from .loaders import Collator, resumed_loader, training_loader
from .objective import Objective
from .optimizer import parameter_groups
from .saving import check_hooks
from .taught import TaughtSentences


class SgsrlTrainer(ChoosingTrainer):
    """Trains an `SgsrlModel`.

    `train_dataset` and `unlabeled_dataset` come from `data.builder`, and `eval_dataset` is a list
    of records. `taught` are a teacher's sentences, which take the place of unlabelled ones.
    """

    args: SgsrlTrainingArguments
    model: SgsrlModel
    processing_class: SgsrlProcessor
    data_collator: Collator
    objective: Objective
    loss_is_scaled_for_ga = True

    def __init__(
        self,
        model: SgsrlModel,
        args: SgsrlTrainingArguments,
        *,
        processing_class: SgsrlProcessor,
        train_dataset: datasets.Dataset | None = None,
        unlabeled_dataset: datasets.Dataset | None = None,
        taught: TaughtSentences | None = None,
        eval_dataset: Any = None,
        **options: Any,
    ) -> None:
        check_hooks()
        if args.n_gpu > 1:
            raise InputError(
                "several GPUs need one process each: start with `accelerate launch --multi_gpu`, "
                "or choose one with CUDA_VISIBLE_DEVICES"
            )
        if args.freeze_word_embeddings:
            model.get_input_embeddings().requires_grad_(False)
        super().__init__(
            model,
            args,
            data_collator=Collator(processing_class),
            train_dataset=train_dataset,
            eval_dataset=eval_dataset,
            processing_class=processing_class,
            **options,
        )
        if self.is_fsdp_enabled or self.is_deepspeed_enabled:
            raise InputError("FSDP and DeepSpeed are not supported: launch without them")
        self._guard = DivergenceGuard(self)
        self.add_callback(self._guard)
        self.unlabeled_dataset, self.taught = unlabeled_dataset, taught
        self.objective = Objective(model, args, semi_supervised=unlabeled_dataset is not None)

    def train(self, *args: Any, **kwargs: Any) -> Any:
        encoder = self.model.encoder
        attention = encoder.config._attn_implementation
        if self.args.use_cpu and self.args.bf16:
            # The fused kernel's backward pass is six times slower than this in bf16 on a CPU.
            encoder.set_attn_implementation("eager")
        try:
            return super().train(*args, **kwargs)
        finally:
            encoder.set_attn_implementation(attention)

    def get_train_dataloader(self) -> DataLoader[Any]:
        return training_loader(
            self.train_dataset,
            self.data_collator,
            self.args,
            unlabeled=self.unlabeled_dataset,
            taught=self.taught,
        )

    def get_resumed_dataloader(self, dataloader: Any, num_batches: int) -> DataLoader[Any]:
        step = self.state.global_step
        return resumed_loader(dataloader, self.args, step=step, skipped=num_batches)

    def get_batch_samples(
        self, epoch_iterator: Iterator[Any], num_batches: int, device: torch.device
    ) -> tuple[list[Any], Tensor]:
        """Return a step's batches, and the count of each loss term's items in all processes."""
        batches = list(islice(epoch_iterator, num_batches))
        counts = torch.stack([self.objective.count(batch) for batch in batches]).sum(0)
        return batches, self.accelerator.reduce(counts.to(device), "sum")

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            decayed = set(self.get_decay_parameter_names(self.model))
            kind, options = self.get_optimizer_cls_and_kwargs(self.args, self.model)
            options["params"] = parameter_groups(self.model, self.args, decayed=decayed)
            self.optimizer_cls_and_kwargs = (kind, options)
        return super().create_optimizer(model)

    def create_scheduler(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().create_scheduler(*args, **kwargs)
        except (TypeError, ValueError) as error:
            raise InputError(f"lr_scheduler_kwargs do not suit the schedule: {error}") from error

    def training_step(
        self, model: nn.Module, inputs: Any, num_items_in_batch: Any = None
    ) -> Tensor:
        loss = super().training_step(model, inputs, num_items_in_batch)
        self._guard.watch(inputs, loss)
        return loss

    def compute_loss(
        self,
        model: nn.Module,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Any = None,
    ) -> Any:
        loss, outputs = self.objective.loss(model, inputs, num_items_in_batch)
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            sums, counts = self.accelerator.reduce(self.objective.tally, "sum").tolist()
            self.objective.tally.zero_()
            for term, total, count in zip(self.objective.weights, sums, counts, strict=True):
                if count:
                    logs[f"{term}_loss"] = total / count
        super().log(logs, start_time)

    def labeller(self) -> Labeller:
        """Return a labeller over the model as it is now."""
        return float32_labeller(self.model, self.processing_class)

    def evaluate(
        self,
        eval_dataset: Any = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        gold: Any = self.eval_dataset if eval_dataset is None else eval_dataset
        started = time.perf_counter()
        predicted = label_gold(self.labeller(), gold, self.args)
        figures = measure(list(map(without_predicted_heads, gold)), predicted, seqeval=False)
        figures["runtime"] = time.perf_counter() - started
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in figures.items()}
        wanted = str(self.args.metric_for_best_model).removeprefix("eval_")
        if self.is_in_train and wanted not in figures:
            raise InputError(f"metric_for_best_model must be one of {', '.join(figures)}")
        if self.is_in_train and self.state.global_step == 0:
            self.weigh_start(metrics)
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics
