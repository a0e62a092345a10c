"""Groups work of like sizes, under a budget."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Integers


class Budget(NamedTuple):
    """How much goes through the network at once."""

    subwords: int  # In a padded batch of sentences.
    positions: int  # In a padded run of predicates.
    # In each of those, more padding than this would cost more than another call.
    padding: float = math.inf
    run_padding: float = math.inf

    @classmethod
    def for_device(cls, kind: str) -> "Budget":
        return cls(1024, 1024) if kind == "cpu" else cls(16384, 32768)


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
