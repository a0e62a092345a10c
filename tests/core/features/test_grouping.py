"""Work is grouped within its budget, and in no more groups than that needs."""

import math
import random
from itertools import pairwise

import pytest

from sgsrl.core.features.grouping import group_by_size


@pytest.mark.parametrize("padding", [0, 16, math.inf])
def test_groups_hold_each_item_once_and_are_as_large_as_both_limits_allow(padding):
    def fits(group, budget):
        padded = max(group) * len(group)
        return padded <= budget and padded - sum(group) <= padding

    chance = random.Random(0)
    for _ in range(200):
        sizes = [chance.randint(1, 60) for _ in range(chance.randint(0, 40))]
        budget = chance.randint(1, 300)
        rows = [group.tolist() for group in group_by_size(sizes, budget, padding=padding)]
        assert sorted(row for group in rows for row in group) == list(range(len(sizes)))
        groups = [[sizes[row] for row in group] for group in rows]
        assert all(len(group) == 1 or fits(group, budget) for group in groups)
        for group, following in pairwise(groups):
            assert not fits([*group, max(following)], budget)
