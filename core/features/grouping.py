"""Groups items of similar sizes into batches that fit a budget."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Integers


class Budget(NamedTuple):
    """How much goes through the network at once."""

    subwords: int  # In a padded batch of sentences.
    positions: int  # In a padded run of predicates.
    # The most padding in such a batch, and in such a run. More would cost more than another call.
    padding: float = math.inf
    run_padding: float = math.inf


def group_by_size(
    sizes: Sequence[int] | Integers, budget: int, *, padding: float = math.inf
) -> Iterator[Integers]:
    """Group indices, largest first, so that no padded group of several exceeds the budget.

    `padding` is the limit on the total padding within one group.
    """
    order = np.argsort(np.negative(sizes), kind="stable")
    sorted_sizes = np.asarray(sizes)[order]
    start = 0
    while start < len(order):
        fitting = sorted_sizes[start : start + max(budget // int(sorted_sizes[start]), 1)]
        end = start + int(((fitting[0] - fitting).cumsum() <= padding).sum())
        yield order[start:end]
        start = end
