"""Tree decoding against enumeration of every tree."""

import functools
import itertools

import pytest
import torch

from sgsrl.core.decoding.trees import best_trees
from sgsrl.core.errors import InputError
from sgsrl.records_sgsrl import check_heads


@functools.cache
def all_trees(length):
    trees = []
    for heads in itertools.product(range(length + 1), repeat=length):
        if heads.count(0) == 1:
            try:
                check_heads(list(heads), length)
            except InputError:
                continue
            trees.append(list(heads))
    return trees


@pytest.mark.parametrize("root_bonus", [-3.0, 0.0, 3.0])
def test_the_best_tree_equals_enumeration(root_bonus):
    torch.manual_seed(0)
    lengths = torch.randint(1, 6, (80,))
    mask = torch.arange(5) < lengths[:, None]
    scores = (torch.randn(80, 5, 5) + root_bonus * torch.eye(5)).masked_fill(~mask[:, None], -1e9)
    found = best_trees(scores.numpy(), lengths.numpy()).tolist()
    for matrix, length, heads in zip(scores.tolist(), lengths.tolist(), found, strict=True):
        totals = [
            sum(matrix[word][head - 1 if head else word] for word, head in enumerate(tree))
            for tree in all_trees(length)
        ]
        assert heads[:length] == all_trees(length)[totals.index(max(totals))]


def test_long_random_scores_give_a_tree_with_one_root():
    torch.manual_seed(0)
    scores = torch.randn(3, 120, 120)
    for heads in best_trees((scores + scores.mT).numpy(), torch.full((3,), 120).numpy()).tolist():
        check_heads(heads, 120)
        assert heads.count(0) == 1
