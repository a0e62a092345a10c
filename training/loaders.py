"""Makes the loaders of training batches. All that a loader holds can be sent to a worker."""

from dataclasses import dataclass
from typing import Any

import datasets
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from ..examples_sgsrl import Example
from ..processing_sgsrl import SgsrlProcessor
from .arguments import SgsrlTrainingArguments
from .batching import SentenceBatches


@dataclass
class Collator:
    """Pads examples into a batch, and marks the rows that are unlabelled."""

    processor: SgsrlProcessor

    def __call__(self, examples: list[Example]) -> dict[str, Tensor]:
        unlabeled = torch.tensor([bool(example.get("unlabeled")) for example in examples])
        return self.processor.collate(examples) | {"unlabeled": unlabeled}


class _SeededLoader(DataLoader[Any]):
    def set_epoch(self, epoch: int) -> None:
        batches: Any = self.batch_sampler
        batches.set_epoch(epoch)


def training_loader(
    labelled: datasets.Dataset,
    unlabeled: datasets.Dataset | None,
    collator: Collator,
    args: SgsrlTrainingArguments,
) -> DataLoader[Any]:
    """Return this process's batches, which `set_epoch` deals anew."""
    parts = [part for part in (labelled, unlabeled) if part is not None]
    dataset = datasets.concatenate_datasets(
        [part.add_column("unlabeled", [bool(n)] * len(part)) for n, part in enumerate(parts)]
    )
    predicates = [row.count(1) for row in dataset["predicate_marks"][:]]
    batches = SentenceBatches(
        [len(row) for row in dataset["input_ids"]],
        [max(count, 1) if args.predicates_per_batch else 1 for count in predicates],
        batch_cost=args.predicates_per_batch or args.per_device_train_batch_size,
        order=args.train_sampling_strategy,
        seed=args.seed if args.data_seed is None else args.data_seed,
        process=args.process_index,
        processes=args.world_size,
        unlabeled=len(unlabeled or []),
        unlabeled_ratio=args.unlabeled_ratio,
    )
    return _SeededLoader(dataset, batch_sampler=batches, collate_fn=collator, **_options(args))


def resumed_loader(
    loader: Any, args: SgsrlTrainingArguments, *, step: int, skipped: int
) -> DataLoader[Any]:
    """Return what is left of the epoch that holds `step`, after `skipped` batches."""
    steps_per_epoch = -(-len(loader) // args.gradient_accumulation_steps)
    loader.set_epoch(step // steps_per_epoch)
    batches = list(loader.batch_sampler)[skipped:]
    return DataLoader(
        loader.dataset, batch_sampler=batches, collate_fn=loader.collate_fn, **_options(args)
    )


def _options(args: SgsrlTrainingArguments) -> dict[str, Any]:
    return {
        "num_workers": args.dataloader_num_workers,
        "persistent_workers": args.dataloader_persistent_workers,
        "prefetch_factor": args.dataloader_prefetch_factor,
        "multiprocessing_context": args.dataloader_multiprocessing_context,
        "pin_memory": args.dataloader_pin_memory and not args.use_cpu,
        # Its own generator, as a draw from the global one would differ after resuming.
        "generator": torch.Generator(),
    }
