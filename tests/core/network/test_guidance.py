"""The tensor masks against the plain ones, which equal Figure 4.3, and equations 4.1 to 4.3."""

import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.network.guidance import Trees, guidance_mask, guided_weights
from sgsrl.evaluation import masks
from support import trees

GUIDANCES = ["parent", "tree", "predicate", "subclause", "path"]
FIGURE_HEADS = [3, 3, 4, 0, 6, 7, 4, 7, 8, 8, 4]


def tensor_masks(heads, guidance, padding=0):
    """Return the mask for each word as the predicate."""
    words = len(heads)
    arcs = torch.zeros(words, words + padding, words + padding)
    for word, head in enumerate(heads):
        if head:
            arcs[:, word, head - 1] = 1
    forest = Trees.from_arcs(arcs, torch.full((words,), words), arcs.shape[1])
    return guidance_mask(guidance, forest, torch.arange(words))[:, :words, :words].tolist()


@pytest.mark.parametrize("guidance", GUIDANCES)
def test_masks_equal_the_figures(guidance):
    assert tensor_masks(FIGURE_HEADS, guidance)[6] == masks.guidance_mask(FIGURE_HEADS, 6, guidance)


@pytest.mark.parametrize("guidance", GUIDANCES)
@given(trees(), st.integers(0, 3))
def test_masks_equal_the_plain_ones_on_any_tree(guidance, heads, padding):
    expected = [masks.guidance_mask(heads, word, guidance) for word in range(len(heads))]
    assert tensor_masks(heads, guidance, padding) == expected


@pytest.mark.parametrize("words", [2, 3, 8, 9, 33])
def test_the_deepest_word_of_a_chain_reaches_the_root(words):
    assert tensor_masks(list(range(words)), "tree")[0][-1] == [1] * (words - 1) + [0]


def test_an_uncertain_head_weighs_its_ancestors_by_its_probability():
    arcs = torch.tensor([[[0, 0.75, 0.25, 0], [0, 0, 0, 1], [0, 0, 0, 1], [0, 0, 0, 0]]])
    forest = Trees.from_arcs(arcs, torch.tensor([4]), 4)
    assert guidance_mask("tree", forest, torch.tensor([3]))[0, 0].tolist() == [0, 0.75, 0.25, 1]


@pytest.mark.parametrize("softmax", ["all", "allowed"])
def test_attention_follows_the_equations(softmax):
    torch.manual_seed(0)
    words, width = len(FIGURE_HEADS), 6
    states = torch.randn(1, words + 2, width)
    allowed = masks.guidance_mask(FIGURE_HEADS, 6, "predicate")
    mask = torch.ones(1, words + 2, words + 2)
    mask[0, :words, :words] = torch.tensor(allowed)
    weights = guided_weights(states, mask, torch.arange(words + 2)[None] < words, softmax)

    for i in range(words):
        powers = [math.exp(states[0, i] @ states[0, j] / width**0.5) for j in range(words)]
        kept = [power * is_allowed for power, is_allowed in zip(powers, allowed[i], strict=True)]
        total = sum(powers if softmax == "all" else kept) or 1
        expected = [power / total for power in kept] + [0, 0]
        assert weights[0, i].tolist() == pytest.approx(expected, abs=1e-6)
