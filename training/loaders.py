"""Makes the loaders of training batches. They can be pickled, for worker processes."""

import math
from collections.abc import Callable, Sequence
from typing import Any, cast

import datasets
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from ..core.arrays import Example, Integers
from ..processing_sgsrl import SgsrlProcessor
from .corpus.batching import SentenceBatches
from .distilling.student_examples import MixedSentences, TeacherLabelledSentences, tag_targets
from .settings.arguments import SgsrlTrainingArguments


def collate(processor: SgsrlProcessor, examples: list[Example]) -> dict[str, Tensor]:
    """Pad a batch, mark the rows that are unlabelled, and add a teacher's tags."""
    unlabeled = torch.tensor([bool(example.get("unlabeled")) for example in examples])
    batch = processor.collate(examples) | {"unlabeled": unlabeled}
    if any(example.get("tag_scores") for example in examples):
        batch["tag_targets"] = tag_targets(examples, processor.examples.tag_ids)
    return batch


class SeededLoader(DataLoader[Any]):
    """Passes the number of the epoch from the Trainer to the batch sampler."""

    def set_epoch(self, epoch: int) -> None:
        cast(SentenceBatches, self.batch_sampler).set_epoch(epoch)


def training_loader(
    labelled: Sequence[tuple[datasets.Dataset, float]],
    collator: Callable[..., Any],
    args: SgsrlTrainingArguments,
    *,
    unlabeled: datasets.Dataset | None = None,
    taught: TeacherLabelledSentences | None = None,
) -> DataLoader[Any]:
    """Return a loader of this process's batches, which `set_epoch` reshuffles.

    Each labelled data set has a weight: how often an epoch sees each sentence, on average.
    """
    parts = [part.add_column("unlabeled", [False] * len(part)) for part, _ in labelled]
    if unlabeled is not None:
        parts.append(unlabeled.add_column("unlabeled", [True] * len(unlabeled)))
    dataset: Any = datasets.concatenate_datasets(parts)
    lengths, predicates = _example_sizes(dataset)
    weights = np.concatenate([np.full(len(part), weight) for part, weight in labelled])
    if taught is not None:
        dataset = MixedSentences(dataset, taught)
        lengths, predicates = np.r_[lengths, taught.subwords], np.r_[predicates, taught.predicates]
        weights = np.r_[weights * args.gold_weight, np.ones(len(taught))]
    batches = SentenceBatches(
        lengths,
        np.maximum(predicates, 1) if args.predicates_per_batch else np.ones_like(predicates),
        batch_cost=args.predicates_per_batch or args.per_device_train_batch_size,
        order=args.train_sampling_strategy,
        seed=args.data_order_seed,
        weights=weights,
        is_large_corpus=taught is not None,
        process=args.process_index,
        processes=args.world_size,
        unlabeled=len(unlabeled or []),
        unlabeled_ratio=args.unlabeled_ratio,
    )
    return SeededLoader(dataset, batch_sampler=batches, collate_fn=collator, **_options(args))


def resumed_loader(
    loader: Any, args: SgsrlTrainingArguments, *, step: int, skipped: int
) -> DataLoader[Any]:
    """Return a loader for the epoch of `step`, without its first `skipped` batches."""
    steps_per_epoch = math.ceil(len(loader) / args.gradient_accumulation_steps)
    loader.set_epoch(step // steps_per_epoch)
    batches = list(loader.batch_sampler)[skipped:]
    return DataLoader(
        loader.dataset, batch_sampler=batches, collate_fn=loader.collate_fn, **_options(args)
    )


def _example_sizes(dataset: datasets.Dataset) -> tuple[Integers, Integers]:
    """Count each example's subwords, and its predicates."""
    subwords = [len(row) for row in dataset["input_ids"][:]]
    return np.array(subwords), np.array([row.count(1) for row in dataset["predicate_marks"][:]])


def _options(args: SgsrlTrainingArguments) -> dict[str, Any]:
    return {
        "num_workers": args.dataloader_num_workers,
        "persistent_workers": args.dataloader_persistent_workers,
        "prefetch_factor": args.dataloader_prefetch_factor,
        "multiprocessing_context": args.dataloader_multiprocessing_context,
        "pin_memory": args.dataloader_pin_memory and not args.use_cpu,
        # A draw from the global generator would make a resumed run differ from an unbroken one.
        "generator": torch.Generator(),
    }
