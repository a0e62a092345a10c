"""Runs the network's two passes over a batch, in any runtime, with the decisions between them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Final, Protocol

import numpy as np

from .arrays import Batch, Floats, Integers
from .decoding.predicates import Choices, choose
from .features.grouping import Budget, group_by_size
from .settings import Settings

# The arrays of a batch that `SgsrlModel.score_sentences` takes.
_SENTENCE_INPUTS: Final = (
    "input_ids", "attention_mask", "word_starts", "word_ends", "heads", "candidates",
    "sense_ids", "sense_counts", "sense_numbers", "sense_meanings",
)  # fmt: skip


class Scorer(Protocol):
    """The scoring methods of `SgsrlModel`, in torch or in ONNX Runtime."""

    settings: Settings
    budget: Budget
    workers: int  # The number of threads, each of which labels one batch at a time.

    @property
    def crf(self) -> Mapping[str, Floats]: ...
    def use_threads(self, threads: int) -> None: ...
    def score_sentences(self, inputs: Mapping[str, Any]) -> Mapping[str, Any]: ...
    def score_frames(self, inputs: Mapping[str, Any], output: str) -> Any: ...
    def run_linker(self, method: str, inputs: Mapping[str, Any]) -> Mapping[str, Any]: ...
    def zeros(self, shape: tuple[int, ...]) -> Any: ...
    def to_numpy(self, scores: Any) -> Floats: ...
    def labelling(self) -> AbstractContextManager[None]: ...


def run_passes(
    scorer: Scorer,
    batch: Batch,
    *,
    skipped: Sequence[int] = (),
    learning: bool = False,
    entities: bool = True,
    output: str = "emissions",
) -> tuple[Mapping[str, Any], Choices, Any]:
    """Score the sentences, then their predicates. Those of the `skipped` senses get zeros.

    Returns:
        shared: what `score_sentences` gave.
        choices: the decisions between the two passes.
        results: (predicates, words, tags) emissions, or (predicates, words, words) attention.
    """
    settings = scorer.settings
    shared = scorer.score_sentences(sentence_inputs(batch, entities=entities))
    scores = {name: scorer.to_numpy(array) for name, array in shared.items() if name != "states"}
    choices = choose(settings, batch, scores, learning=learning)
    wanted = np.flatnonzero(~np.isin(batch["sense_ids"][choices.sense_rows], skipped))
    words = batch["heads"].shape[1]
    columns = 1 + 2 * len(settings.roles) if output == "emissions" else words
    results = scorer.zeros((len(choices.positions), words, columns))
    for rows, inputs in predicate_runs(settings, batch, shared, choices, scorer.budget, wanted):
        run_scores = scorer.score_frames(inputs, output)
        results[rows, : run_scores.shape[1], : run_scores.shape[2]] = run_scores
    return shared, choices, results


def sentence_inputs(batch: Batch, *, entities: bool = True) -> dict[str, Integers]:
    """Return the arguments of `score_sentences`.

    A graph always computes all its outputs. So without `entities`, the work for the linker is cut
    down to each sentence's first word.
    """
    linked_starts = batch["word_starts"] if entities else batch["word_starts"][:, :1]
    return {key: batch[key] for key in _SENTENCE_INPUTS} | {"linked_starts": linked_starts}


def predicate_runs(
    settings: Settings,
    batch: Batch,
    shared: Mapping[str, Any],
    choices: Choices,
    budget: Budget,
    wanted: Integers,
) -> Iterator[tuple[Integers, dict[str, Any]]]:
    """Group the `wanted` predicates into runs of similar length, to be scored together.

    For each run, yield its indices among the predicates and the arguments of `score_frames`.
    """
    sizes = choices.lengths[choices.sentence_of[wanted]]
    for group in group_by_size(sizes, budget.positions, padding=budget.run_padding):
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
            inputs |= {
                "role_functions": batch["role_functions"][choices.sense_rows[rows]],
                "role_meanings": batch["role_meanings"][choices.sense_rows[rows]],
            }
        yield rows, inputs


def pair_inputs(
    settings: Settings, batch: Batch, sentence_of: Integers, positions: Integers
) -> dict[str, Integers]:
    """Turn `[CLS] sentence [SEP]` rows into `[CLS] sentence [SEP] predicate [SEP]` rows."""
    ids, lengths = batch["input_ids"][sentence_of], batch["attention_mask"][sentence_of].sum(1)
    starts = batch["word_starts"][sentence_of, positions, None]
    ends = batch["word_ends"][sentence_of, positions, None]
    copy_start = lengths[:, None] + len(settings.pair_infix)
    copy_end = copy_start + (ends - starts)
    pair_lengths = copy_end + len(settings.pair_suffix)
    subwords = np.arange(pair_lengths.max())
    sources = np.where(subwords < copy_start, subwords, subwords - copy_start + starts)
    # Padding gets arbitrary ids. That is harmless, as it is masked and follows all real subwords.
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
