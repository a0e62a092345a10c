"""Groups work by a budget, and gathers the inputs of the predicate pass for each run of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .choices_sgsrl import Choices
from .examples_sgsrl import Batch
from .settings_sgsrl import Settings
from .viterbi_sgsrl import Integers

# What `SgsrlModel.score_sentences` takes of a batch.
SENTENCE_INPUTS = (
    *("input_ids", "attention_mask", "word_starts", "word_ends", "candidates"),
    *("sense_ids", "sense_counts", "sense_numbers", "sense_meanings"),
)


class Budget(NamedTuple):
    """How much goes through the network at once."""

    subwords: int  # In a padded batch of sentences.
    positions: int  # In a padded run of predicates.
    padding: float = math.inf  # In either. More than this would cost more than another call.

    @classmethod
    def for_device(cls, kind: str) -> "Budget":
        return cls(1024, 1024) if kind == "cpu" else cls(16384, 32768)


class Run(NamedTuple):
    rows: Integers  # Which of the batch's predicates.
    width: int  # The words of the longest sentence among them.
    inputs: dict[str, Any]  # The arguments of `SgsrlModel.score_frames`.


def group_by_size(
    sizes: Sequence[int] | Integers, budget: int, *, padding: float = math.inf
) -> Iterator[Integers]:
    """Group indices, largest first, so that no padded group of several exceeds the budget.

    No group needs more than `padding` to bring all of its members to the size of its first.
    """
    order = np.argsort(np.negative(sizes), kind="stable")
    falling = np.asarray(sizes)[order]
    start = 0
    while start < len(order):
        fitting = falling[start : start + max(budget // int(falling[start]), 1)]
        end = start + int(((fitting[0] - fitting).cumsum() <= padding).sum())
        yield order[start:end]
        start = end


def predicate_runs(
    settings: Settings,
    batch: Batch,
    shared: Mapping[str, Any],
    choices: Choices,
    budget: Budget,
    *,
    wanted: Integers | None = None,
) -> Iterator[Run]:
    """Give the runs of the `wanted` predicates, or of all.

    `shared` is what `score_sentences` gave, as arrays or as tensors on any device.
    """
    wanted = np.arange(len(choices.positions)) if wanted is None else wanted
    sizes = choices.lengths[choices.sentence_of[wanted]]
    for group in group_by_size(sizes, budget.positions, padding=budget.padding):
        rows = wanted[group]
        sentences, sentence_of = np.unique(choices.sentence_of[rows], return_inverse=True)
        lengths, positions = choices.lengths[sentences], choices.positions[rows]
        width = int(lengths.max())
        inputs: dict[str, Any] = {
            "sentence_of": sentence_of,
            "positions": positions,
            "word_mask": np.arange(width) < lengths[sentence_of, None],
        }
        if settings.shared_layers:
            inputs["states"] = shared["states"][sentences, : 1 + width]
        else:
            inputs |= pair_inputs(settings, batch, choices.sentence_of[rows], positions)
            inputs["word_starts"] = batch["word_starts"][choices.sentence_of[rows], :width]
        if settings.needs_heads:
            is_soft = settings.parses and settings.guidance_heads == "distribution"
            heads = batch["heads"] if is_soft else choices.heads
            inputs |= {"lengths": lengths, "heads": heads[sentences, :width]}
            if is_soft:
                inputs["head_scores"] = shared["head_scores"][sentences, :width, :width]
        if settings.senses_inform_roles:
            for name in ("role_functions", "role_meanings"):
                inputs[name] = batch[name][choices.sense_rows[rows]]
        yield Run(rows, width, inputs)


def pair_inputs(
    settings: Settings, batch: Batch, sentence_of: Integers, positions: Integers
) -> dict[str, Integers]:
    """Turn `[CLS] sentence [SEP]` rows into `[CLS] sentence [SEP] predicate [SEP]` rows."""
    ids, lengths = batch["input_ids"][sentence_of], batch["attention_mask"][sentence_of].sum(1)
    starts, ends = (
        batch[name][sentence_of, positions, None] for name in ("word_starts", "word_ends")
    )
    copy_start = lengths[:, None] + len(settings.pair_infix)
    copy_end = copy_start + (ends - starts)
    pair_lengths = copy_end + len(settings.pair_suffix)
    subwords = np.arange(pair_lengths.max())
    sources = np.where(subwords < copy_start, subwords, subwords - copy_start + starts)
    # Padding repeats whatever lies there: it is masked, and comes after every real position.
    ids = np.take_along_axis(ids, sources.clip(0, ids.shape[1] - 1), 1)
    for first, tokens in (lengths[:, None], settings.pair_infix), (copy_end, settings.pair_suffix):
        for offset, token in enumerate(tokens):
            ids[subwords == first + offset] = token
    mask = subwords < pair_lengths
    inputs = {
        "input_ids": ids,
        "attention_mask": mask.astype(np.int64),
        "marks": ((subwords >= starts) & (subwords < ends)).astype(np.int64),
    }
    if settings.pair_token_type:
        inputs["token_type_ids"] = ((subwords >= copy_start) & mask) * settings.pair_token_type
    return inputs
