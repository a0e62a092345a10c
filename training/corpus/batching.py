"""Deals training sentences into batches: the same ones for a seed and epoch, in every process."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from torch.utils.data import Sampler

# Lengths are blurred by this much before sorting, so that each epoch brings other batches. Where
# sentences are plentiful, breaking ties does that, and batches hold 2% of padding in place of 7%.
_LENGTH_NOISE, _TIE_NOISE = 0.1, 0.03


class SentenceBatches(Sampler[list[int]]):
    """This process's batches. Every epoch and every process has the same number of them.

    A batch's `costs` add up to `batch_cost` on average. An epoch sees a sentence `weights` times
    on average, and none again before its like have had their turn. The last `unlabeled` sentences
    do not count toward an epoch: it draws `unlabeled_ratio` of them for each other sentence.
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
        is_plentiful: bool = False,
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
        self.noise = _TIE_NOISE if is_plentiful else _LENGTH_NOISE
        self.process, self.processes = process, processes
        self.drawn = round(unlabeled_ratio * self.labelled) if unlabeled else 0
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
        labelled = self._ordered(self._due(), random)
        batches = _cut(np.resize(labelled, max(count, len(labelled))), self.costs, count)
        if self.drawn:
            pool = random.permutation(np.arange(self.labelled, len(self.lengths)))
            extra = np.array_split(self._ordered(np.resize(pool, self.drawn), random), count)
            batches = [np.concatenate(pair) for pair in zip(batches, extra, strict=True)]
        turns = np.arange(count) if self.order == "sequential" else random.permutation(count)
        for turn in turns[self.process :: self.processes]:
            yield batches[turn].tolist()

    def _due(self) -> NDArray[np.intp]:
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
    """Cut into `count` runs of nearly equal cost, none of them empty."""
    totals = costs[indices].cumsum()
    ranks = np.arange(1, count)
    cuts = np.searchsorted(totals, totals[-1] * ranks / count, side="right")
    slack = np.maximum.accumulate(cuts - ranks).clip(0, len(indices) - count)
    return np.split(indices, slack + ranks)
