"""The `Trainer` subclass: batches of sentences, several loss terms, and safe saving."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import datasets
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader
from transformers import Trainer

from ..core.errors import InputError
from ..core.storage.model_files import CARD
from ..hub.card import add_linker, address_card, write_card
from ..hub.provenance import Provenance
from ..hub.published_files import drop_local_paths
from ..labeller_sgsrl import Labeller
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from .best_model import BestModel
from .distilling.student_examples import TeacherLabelledSentences
from .divergence import DivergenceGuard
from .evaluating import float32_labeller, label_gold, measure_on_gold
from .half_precision import tuned_for_bfloat16
from .loaders import collate, resumed_loader, training_loader
from .losses.objective import Objective
from .muon import MuonBeside
from .optimizer import parameter_groups
from .output.checkpoints import (
    CheckpointRotation,
    begin_checkpoint,
    checkpoint_path,
    remove_checkpoint,
)
from .output.publishing import Uploads, publish
from .output.run_folder import explain_write_errors, replace_output
from .ranks import on_main
from .settings.arguments import SgsrlTrainingArguments

# We override these attributes of `Trainer`. If a release renamed one, its own version would run and
# would pickle the Hub token, upload the output folder, or train on other batches and losses.
HOOKS = (
    *("_save", "_save_checkpoint", "_save_rng_state"),
    *("_push_from_checkpoint", "_finish_current_push", "init_hf_repo", "push_to_hub"),
    *("get_batch_samples", "get_resumed_dataloader", "loss_is_scaled_for_ga"),
)


class SgsrlTrainer(Trainer):
    """Trains an `SgsrlModel`.

    `train_dataset` and `unlabeled_dataset` come from `data.builder`, and `eval_dataset` is a list
    of records. `taught` are a teacher's sentences, which take the place of unlabelled ones.
    `mixed` are more data sets, each with its weight. The model card reports `provenance`.
    """

    args: SgsrlTrainingArguments
    model: SgsrlModel
    processing_class: SgsrlProcessor
    objective: Objective
    loss_is_scaled_for_ga = True
    _uploads: Uploads | None = None

    def __init__(
        self,
        model: SgsrlModel,
        args: SgsrlTrainingArguments,
        *,
        processing_class: SgsrlProcessor,
        train_dataset: datasets.Dataset | None = None,
        mixed: Sequence[tuple[datasets.Dataset, float]] = (),
        unlabeled_dataset: datasets.Dataset | None = None,
        taught: TeacherLabelledSentences | None = None,
        eval_dataset: Any = None,
        provenance: Provenance | None = None,
        starts_trained: bool = False,
        objective: Any = None,
    ) -> None:
        if missing := [name for name in HOOKS if not hasattr(Trainer, name)]:
            raise InputError(
                f"the Trainer of the installed transformers has no {missing[0]}, without which "
                "sgsrl cannot train safely: upgrade sgsrl, or install an earlier transformers"
            )
        if args.n_gpu > 1:
            raise InputError(
                "several GPUs need one process each: start with `accelerate launch --multi_gpu`, "
                "or choose one with CUDA_VISIBLE_DEVICES"
            )
        if model.config.lora_rank:
            for name, parameter in model.encoder.named_parameters():
                parameter.requires_grad_(".lora_" in name)
        if args.freeze_word_embeddings:
            model.get_input_embeddings().requires_grad_(False)
        self.provenance = provenance or Provenance()
        self.mixed, self.unlabeled_dataset, self.taught = mixed, unlabeled_dataset, taught
        self.objective = objective or Objective(
            model.config, model.crf, args, semi_supervised=unlabeled_dataset is not None
        )
        self.best = BestModel(model, args, starts_trained=starts_trained)
        self._guard = DivergenceGuard(args, self.objective)
        super().__init__(
            model,
            args,
            data_collator=partial(collate, processing_class),
            train_dataset=train_dataset,
            eval_dataset=eval_dataset,
            processing_class=processing_class,
            callbacks=[self._guard, self.best, CheckpointRotation()],
        )
        if self.is_fsdp_enabled or self.is_deepspeed_enabled:
            raise InputError("FSDP and DeepSpeed are not supported: launch without them")

    def train(self, *args: Any, **kwargs: Any) -> Any:
        with self.bfloat16_speed_ups() if self.args.bf16 else nullcontext():
            return super().train(*args, **kwargs)

    def bfloat16_speed_ups(self) -> AbstractContextManager[None]:
        return tuned_for_bfloat16(self.model)

    def get_train_dataloader(self) -> DataLoader[Any]:
        return training_loader(
            [(self.train_dataset, 1.0), *self.mixed],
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
        decayed = set(self.get_decay_parameter_names(self.model))
        kind, options = self.get_optimizer_cls_and_kwargs(self.args, self.model)
        options["params"] = parameter_groups(self.model, self.args, decayed=decayed)
        self.optimizer_cls_and_kwargs = (kind, options)
        optimizer = super().create_optimizer(model)
        if (rate := self.args.muon_learning_rate) and not isinstance(optimizer, MuonBeside):
            self.optimizer = optimizer = MuonBeside(optimizer, rate, self.args.weight_decay)
        return optimizer

    def create_scheduler(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().create_scheduler(*args, **kwargs)
        except (TypeError, ValueError) as error:
            raise InputError(f"lr_scheduler_kwargs do not suit the schedule: {error}") from error

    def training_step(
        self, model: nn.Module, inputs: Any, num_items_in_batch: Any = None
    ) -> Tensor:
        loss = super().training_step(model, inputs, num_items_in_batch)
        self._guard.watch(inputs, loss, self.state.global_step)
        return loss

    def compute_loss(
        self,
        model: nn.Module,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Any = None,
    ) -> Any:
        """Return only the loss. Outputs are asked for by an evaluation loop that never runs."""
        return self.objective.loss(model, inputs, num_items_in_batch)

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            sums, counts = self.accelerator.reduce(self.objective.tally, "sum").tolist()
            self.objective.tally.zero_()
            logs |= {
                f"{term}_loss": total / count
                for term, total, count in zip(self.objective.weights, sums, counts, strict=True)
                if count and self.objective.weights[term]
            }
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
        predicted = label_gold(self.labeller(), gold, self.args)
        figures = measure_on_gold(gold, predicted, self.args, seqeval=False)
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in figures.items()}
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics

    def write_model(
        self, draft: Path, *, finished: bool, results: dict[str, Any] | None = None
    ) -> None:
        """Write the model and its card into an empty folder. A finished one gets examples."""
        model, processor = self.model, self.processing_class
        model.save_pretrained(draft, processor=processor)
        drop_local_paths(draft)
        step = None if finished else self.state.global_step
        if self.args.task == "entities":
            earlier_card = (draft / CARD).read_text(encoding="utf-8")
            card = add_linker(earlier_card, self.provenance, results or {}, step=step)
        else:
            card = write_card(model, processor, self.provenance, results or {}, step=step)
        card = address_card(card, self.hub_model_id, self.args.hub_space_id)
        (draft / CARD).write_text(card, encoding="utf-8")

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        """Save without `training_args.bin`, which would hold the Hub token and local paths."""
        if self.args.should_save:
            with replace_output(Path(output_dir or str(self.args.output_dir))) as draft:
                self.write_model(draft, finished=not self.is_in_train)

    def _save_checkpoint(self, model: Any, trial: Any) -> None:
        checkpoint = checkpoint_path(self.args.output_folder, self.state.global_step)
        on_main(lambda: begin_checkpoint(checkpoint))
        try:
            with explain_write_errors(checkpoint):
                super()._save_checkpoint(model, trial)
        except (InputError, OSError):
            if self.args.should_save:
                remove_checkpoint(checkpoint)
            raise

    def _save_rng_state(self, output_dir: str) -> None:
        super()._save_rng_state(output_dir)
        # The trainer state is written next and marks the checkpoint as complete, so every process
        # must have written its part by then.
        self.accelerator.wait_for_everyone()

    def create_model_card(self, *args: Any, **kwargs: Any) -> None:
        """Save the model with our card, which the Trainer's own would replace."""
        self.save_model(_internal_call=True)

    def init_hf_repo(self) -> None:  # type: ignore[override]
        if self.is_world_process_zero():
            self._uploads = Uploads(self.args)
            self.hub_model_id = self._uploads.repository.repo_id  # type: ignore[assignment]

    def push_to_hub(  # type: ignore[override]
        self,
        commit_message: str | None = None,
        *,
        token: str | None = None,
        revision: str | None = None,
    ) -> Any:
        """Save the model into the output folder, and upload it with an export."""
        self.save_model(_internal_call=True)
        return on_main(
            lambda: publish(
                str(self.args.output_dir),
                self.args,
                token=token,
                message=commit_message,
                revision=revision,
            )
        )

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """Upload the model as it is now, but with no export, which is slow to make."""
        uploads, args = self._uploads, self.args
        if uploads and args.hub_strategy != "end" and (args.hub_always_push or not uploads.is_busy):
            self.callback_handler.on_push_begin(args, self.state, self.control)
            message = f"Upload step {self.state.global_step} of training"
            uploads.push(partial(self.write_model, finished=False), message)

    def _finish_current_push(self) -> None:
        if self._uploads:
            self._uploads.wait()
