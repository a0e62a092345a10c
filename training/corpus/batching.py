"""Groups training sentences into batches, which depend only on the seed and the epoch."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from torch.utils.data import Sampler

# Lengths get this much random noise before sorting, so that each epoch has different batches.
# A large corpus needs only enough noise to break ties, which cuts the padding from 7% to 2%.
_LENGTH_NOISE, _TIE_NOISE = 0.1, 0.03


class SentenceBatches(Sampler[list[int]]):
    """This process's batches. Every epoch and every process has the same number of them.

    The `costs` of a batch's sentences add up to `batch_cost` on average. `weights` says how often
    an epoch sees each sentence on average, and sentences of the same weight take turns.
    The last `unlabeled` sentences are unlabelled. Each epoch adds `unlabeled_ratio` of them for
    each labelled sentence, without making more batches.
    """

    def __init__(
        self,
        lengths: ArrayLike,
        costs: ArrayLike,
        *,
        batch_cost: int,
        order: str,
        seed: int,
        weights: ArrayLike = 1.0,
        is_large_corpus: bool = False,
        process: int = 0,
        processes: int = 1,
        unlabeled: int = 0,
        unlabeled_ratio: float = 1.0,
    ) -> None:
        self.lengths = np.array(lengths)
        self.labelled = len(self.lengths) - unlabeled
        self.costs = np.array(costs)
        self.weights = np.broadcast_to(weights, self.labelled)
        self.order = order
        self.seed = seed
        self.noise = _TIE_NOISE if is_large_corpus else _LENGTH_NOISE
        self.process, self.processes = process, processes
        self.unlabeled_per_epoch = round(unlabeled_ratio * self.labelled) if unlabeled else 0
        steps = math.ceil(self.costs[: self.labelled] @ self.weights / batch_cost / processes)
        self.steps = max(1, min(steps, int(self.weights.sum()) // processes))
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return self.steps

    def __iter__(self) -> Iterator[list[int]]:
        random = np.random.default_rng([self.seed, self.epoch])
        count = self.steps * self.processes
        labelled = self._ordered(self._epoch_indices(), random)
        batches = _cut(np.resize(labelled, max(count, len(labelled))), self.costs, count)
        if self.unlabeled_per_epoch:
            pool = random.permutation(np.arange(self.labelled, len(self.lengths)))
            extra = np.array_split(
                self._ordered(np.resize(pool, self.unlabeled_per_epoch), random), count
            )
            batches = [np.concatenate(pair) for pair in zip(batches, extra, strict=True)]
        batch_order = np.arange(count) if self.order == "sequential" else random.permutation(count)
        return (batches[index].tolist() for index in batch_order[self.process :: self.processes])

    def _epoch_indices(self) -> NDArray[np.intp]:
        """Return this epoch's labelled sentences, each as often as it is due.

        A sentence's counter starts at a random fraction, and grows by its weight each epoch.
        The sentence is due each time that the counter passes a whole number.
        """
        phases = np.random.default_rng(self.seed).random(self.labelled)
        before, after = (np.floor(phases + self.weights * (self.epoch + n)) for n in (0, 1))
        return np.repeat(np.arange(self.labelled), (after - before).astype(int))

    def _ordered(self, indices: NDArray[np.intp], random: np.random.Generator) -> NDArray[np.intp]:
        if self.order == "sequential":
            return indices
        if self.order == "random":
            return random.permutation(indices)
        noise = random.uniform(1 - self.noise, 1 + self.noise, len(indices))
        return indices[np.argsort(self.lengths[indices] * noise)]


def _cut(indices: NDArray[np.intp], costs: NDArray[np.intp], count: int) -> list[NDArray[np.intp]]:
    """Cut the indices into `count` batches of nearly equal cost, none of them empty."""
    totals = costs[indices].cumsum()
    ranks = np.arange(1, count)
    cuts = np.searchsorted(totals, totals[-1] * ranks / count, side="right")
    # Move the cuts where necessary, so that every batch gets at least one sentence.
    slack = np.maximum.accumulate(cuts - ranks).clip(0, len(indices) - count)
    return np.split(indices, slack + ranks)
