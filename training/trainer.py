"""The `Trainer` subclass: batches of sentences, several loss terms, and official scoring."""

import copy
import re
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import datasets
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader
from transformers import TrainerCallback

from ..configuration_sgsrl import UNKNOWN
from ..crf_sgsrl import viterbi
from ..evaluation.metrics import measure
from ..modeling_sgsrl import SgsrlModel, count_labels
from ..processing_sgsrl import Example, SgsrlProcessor
from ..records_sgsrl import InputError, Record
from .arguments import SgsrlTrainingArguments
from .batching import SentenceBatches
from .evaluating import heads_source, label_across_processes, without_labels
from .losses import inconsistency_loss, inconsistency_scores, semantic_loss
from .publishing import PublishingTrainer

_LAYER_NUMBER = re.compile(r"\.layers?\.(\d+)\.")
_LABELS = ("labels", "head_labels", "predicate_labels", "sense_labels")


class _SeededLoader(DataLoader[Any]):
    def set_epoch(self, epoch: int) -> None:
        batches: Any = self.batch_sampler
        batches.set_epoch(epoch)


class _SaveWhenEvaluated(TrainerCallback):
    """Any evaluated model may turn out the best, so it needs a checkpoint whatever the schedule."""

    def on_evaluate(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        control.should_save = True


class SgsrlTrainer(PublishingTrainer):
    """Trains an `SgsrlModel`.

    `train_dataset` and `unlabeled_dataset` come from `data.builder`, and `eval_dataset` is a list
    of records. Each loss term is divided by its own count over all of a step's batches, in all
    processes, so accumulation and DDP give the gradient of one large batch.
    """

    args: SgsrlTrainingArguments
    model: SgsrlModel
    processing_class: SgsrlProcessor
    loss_is_scaled_for_ga = True

    def __init__(
        self,
        model: SgsrlModel,
        args: SgsrlTrainingArguments,
        *,
        processing_class: SgsrlProcessor,
        train_dataset: datasets.Dataset | None = None,
        unlabeled_dataset: datasets.Dataset | None = None,
        eval_dataset: Any = None,
        **options: Any,
    ) -> None:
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
            data_collator=self._collate,
            train_dataset=train_dataset,
            eval_dataset=eval_dataset,
            processing_class=processing_class,
            **options,
        )
        if args.keep_best_model and "no" not in (args.eval_strategy, args.save_strategy):
            args.load_best_model_at_end = True
            self.add_callback(_SaveWhenEvaluated())
        self.unlabeled_dataset = unlabeled_dataset
        weights = {
            "tags": args.tags_weight,
            "heads": args.heads_weight,
            "predicates": args.predicates_weight,
            "senses": args.senses_weight,
            "semantic": args.semantic_weight,
            "syntactic": args.syntactic_weight,
        }
        self.loss_weights = {term: weight for term, weight in weights.items() if weight}
        self._term_sums = torch.zeros(2, len(self.loss_weights), device=args.device)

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
        args = self.args
        given: list[Any] = [self.train_dataset, self.unlabeled_dataset]
        parts = [part for part in given if part is not None]
        dataset = datasets.concatenate_datasets(
            [part.add_column("unlabeled", [bool(n)] * len(part)) for n, part in enumerate(parts)]
        )
        predicates = [row.count(1) for row in dataset[:]["predicates"]]
        batches = SentenceBatches(
            [len(row) for row in dataset["input_ids"]],
            [max(count, 1) if args.predicates_per_batch else 1 for count in predicates],
            batch_cost=args.predicates_per_batch or self._train_batch_size,
            order=args.train_sampling_strategy,
            seed=args.seed if args.data_seed is None else args.data_seed,
            process=args.process_index,
            processes=args.world_size,
            unlabeled=len(self.unlabeled_dataset or []),
            unlabeled_ratio=args.unlabeled_ratio,
        )
        return self._loader(dataset, batches)

    def get_resumed_dataloader(self, dataloader: Any, num_batches: int) -> DataLoader[Any]:
        dataloader.set_epoch(self.state.global_step // self._steps_per_epoch(dataloader))
        batches = list(dataloader.batch_sampler)[num_batches:]
        return self._loader(dataloader.dataset, batches, DataLoader)

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        """Give the new layers their own learning rate, and the encoder's layers decaying ones."""
        if self.optimizer is None:
            decayed = set(self.get_decay_parameter_names(self.model))
            groups = defaultdict(list)
            for name, parameter in self.model.named_parameters():
                if parameter.requires_grad:
                    decay = self.args.weight_decay if name in decayed else 0.0
                    groups[self._learning_rate_of(name), decay].append(parameter)
            kind, options = self.get_optimizer_cls_and_kwargs(self.args, self.model)
            options["params"] = [
                {"params": parameters, "lr": rate, "weight_decay": decay}
                for (rate, decay), parameters in groups.items()
            ]
            self.optimizer_cls_and_kwargs = (kind, options)
        return super().create_optimizer(model)

    def compute_loss(
        self,
        model: nn.Module,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Any = None,
    ) -> Any:
        counts = self._count(inputs)
        totals = counts * self.args.world_size if num_items_in_batch is None else num_items_in_batch
        inputs = dict(inputs)
        constrained, frozen = inputs.pop("constrained"), inputs.pop("frozen_tags")
        parses = inputs["heads"]
        if (share := self.args.gold_head_share) < 1:
            own = torch.rand(len(parses), 1, device=parses.device) >= share
            inputs["heads"] = parses.masked_fill(own, UNKNOWN)
        outputs = model(**inputs)
        sums = outputs.loss_sums
        sums |= self._constraint_losses(outputs, inputs, parses, constrained, frozen)

        terms = torch.stack([sums[term] for term in self.loss_weights])
        self._term_sums += torch.stack([terms.detach(), counts])
        weights = terms.new_tensor(list(self.loss_weights.values()))
        # DDP averages the processes' gradients, and the totals already count all processes.
        loss = (weights * terms / totals.clamp(min=1)).sum() * self.args.world_size
        # DDP waits for a gradient for everything in the outputs, also terms that weigh nothing.
        loss = loss + 0 * outputs.loss
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            sums, counts = self.accelerator.reduce(self._term_sums, "sum").tolist()
            self._term_sums.zero_()
            for term, total, count in zip(self.loss_weights, sums, counts, strict=True):
                if count:
                    logs[f"{term}_loss"] = total / count
        super().log(logs, start_time)

    def label(self, gold: Sequence[Record]) -> list[Record]:
        """Label gold sentences as `sgsrl predict` would, in float32 unless asked otherwise."""
        # Mixed precision lives in the wrapper that accelerate puts around `forward`.
        model = copy.copy(self.model)
        if not (self.args.bf16_full_eval or self.args.fp16_full_eval):
            vars(model).pop("forward", None)
        self.model.eval()
        return label_across_processes(
            model.eval(),
            self.processing_class,
            [without_labels(record) for record in gold],
            heads=heads_source(model, self.args.heads),
            predicates=self.args.predicates,
            decoding=self.args.decoding,
        )

    def evaluate(
        self,
        eval_dataset: Any = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        gold: Any = self.eval_dataset if eval_dataset is None else eval_dataset
        started = time.perf_counter()
        figures = measure(gold, self.label(gold), seqeval=False)
        figures["runtime"] = time.perf_counter() - started
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in figures.items()}
        wanted = str(self.args.metric_for_best_model).removeprefix("eval_")
        if self.is_in_train and wanted not in figures:
            raise InputError(f"metric_for_best_model must be one of {', '.join(figures)}")
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(
            self.args, self.state, self.control, metrics
        )
        return metrics

    def _get_num_items_in_batch(self, batch_samples: list[Any], device: torch.device) -> Tensor:
        counts = torch.stack([self._count(batch) for batch in batch_samples]).sum(0)
        totals: Tensor = self.accelerator.reduce(counts.to(device), "sum")
        return totals

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        """Save without `training_args.bin`, which would hold the Hub token and local paths."""
        if self.args.should_save:
            folder = Path(output_dir or str(self.args.output_dir))
            self.processing_class.save_pretrained(folder)
            self._save_card(folder)
            self.model.save_pretrained(folder, state_dict=state_dict)

    def _save_rng_state(self, output_dir: str) -> None:
        super()._save_rng_state(output_dir)
        # The trainer state is written next, and marks the checkpoint as whole.
        self.accelerator.wait_for_everyone()

    def _collate(self, examples: list[Example]) -> dict[str, Tensor]:
        batch = self.processing_class.collate(examples)
        unlabeled = torch.tensor([bool(example.get("unlabeled")) for example in examples])
        frames = (batch["predicates"] == 1).sum(1, keepdim=True)
        is_frame = torch.arange(batch["labels"].shape[1]) < frames
        batch["frozen_tags"] = batch["labels"][is_frame].clamp(min=0)  # (predicates, words)
        # Unlabelled sentences teach through the constraints alone.
        for name in _LABELS:
            batch[name][unlabeled] = UNKNOWN
        if not self.model.config.finds_predicates:
            batch["predicate_labels"].fill_(UNKNOWN)
        if self.args.parse_test == "heads":
            has_parse = batch["heads"][:, 0] != UNKNOWN
        else:
            has_parse = batch["constituents"].flatten(1).any(1)
        batch["constrained"] = has_parse & (unlabeled | (self.unlabeled_dataset is None))
        return batch

    def _count(self, batch: dict[str, Tensor]) -> Tensor:
        frames = (batch["predicates"] == 1).sum(1)
        counts = count_labels(batch)
        counts["semantic"] = frames.sum()
        counts["syntactic"] = (frames * batch["constrained"]).sum()
        return torch.stack([counts[term] for term in self.loss_weights]).float()

    def _constraint_losses(
        self,
        outputs: Any,
        inputs: dict[str, Tensor],
        parses: Tensor,
        constrained: Tensor,
        frozen: Tensor,
    ) -> dict[str, Tensor]:
        crf, roles = self.model.crf, self.model.config.roles
        sentence_of = outputs.predicates[:, 0]
        lengths = (inputs["word_ends"] > 0).sum(1)[sentence_of]
        sums = {}
        if "semantic" in self.loss_weights:
            sums["semantic"] = semantic_loss(crf.chain(), outputs.emissions, lengths, roles)
        if "syntactic" in self.loss_weights:
            rows = constrained[sentence_of]
            frames = (outputs.emissions[rows], lengths[rows])
            if self.unlabeled_dataset is not None and self.args.unlabeled_path == "agreeing":
                tags = frozen[rows]
            else:
                tags = viterbi(crf.chain(well_formed=True), *frames)
            scores = inconsistency_scores(
                tags,
                sentence_of[rows],
                roles=roles,
                test=self.args.parse_test,
                heads=parses,
                constituents=inputs["constituents"],
            )
            sums["syntactic"] = inconsistency_loss(crf.chain(), *frames, tags, scores)
        return sums

    def _learning_rate_of(self, name: str) -> float:
        args = self.args
        if not name.startswith("encoder."):
            return args.head_learning_rate or args.learning_rate
        layers: int = self.model.config.encoder_config.num_hidden_layers
        if match := _LAYER_NUMBER.search(name):
            return args.learning_rate * args.layer_decay ** (layers - 1 - int(match[1]))
        return args.learning_rate * args.layer_decay ** (layers if "embeddings" in name else 0)

    def _steps_per_epoch(self, dataloader: DataLoader[Any]) -> int:
        return -(-len(dataloader) // self.args.gradient_accumulation_steps)

    def _loader(self, dataset: Any, batches: Any, kind: Any = _SeededLoader) -> DataLoader[Any]:
        loader: DataLoader[Any] = kind(
            dataset,
            batch_sampler=batches,
            collate_fn=self.data_collator,
            num_workers=self.args.dataloader_num_workers,
            pin_memory=self.args.dataloader_pin_memory and not self.args.use_cpu,
            # Its own generator, as a draw from the global one would differ after resuming.
            generator=torch.Generator(),
        )
        return loader
