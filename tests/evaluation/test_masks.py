"""The plain masks against the thesis's Figure 4.3, and against a search of the tree."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring_cases import forests
from sgsrl.evaluation.masks import guidance_mask

HEADS, PREDICATE = [3, 3, 4, 0, 6, 7, 4, 7, 8, 8, 4], 6
# For each row of the figure, the columns that hold a 1, counted from 0.
FIGURE_4_3 = {
    "tree": ["23", "23", "3", "", "356", "36", "3", "36", "367", "367", "3"],
    "predicate": ["", "", "", "", "56", "6", "", "6", "67", "67", ""],
    "subclause": ["", "", "", "", "56789", "46789", "45789", "45689", "45679", "45678", ""],
}


def columns(mask):
    return [{column for column, allowed in enumerate(row) if allowed} for row in mask]


@pytest.mark.parametrize("guidance", FIGURE_4_3)
def test_masks_equal_the_figures_matrices(guidance):
    expected = [
        [str(column) in row for column in range(10)] + [False] for row in FIGURE_4_3[guidance]
    ]
    assert guidance_mask(HEADS, PREDICATE, guidance) == expected


def test_none_full_and_parent():
    assert columns(guidance_mask([2, 0, 2], 1, "none")) == [set()] * 3
    assert columns(guidance_mask([2, 0, 2], 1, "full")) == [{0, 1, 2}] * 3
    assert columns(guidance_mask([2, 0, 2], 1, "parent")) == [{1}, set(), {1}]


@given(st.integers(1, 8).flatmap(lambda n: st.tuples(forests(n), st.integers(0, n - 1))))
def test_path_equals_a_search_outward_from_the_predicate(case):
    heads, predicate = case
    edges = [(word, head - 1) for word, head in enumerate(heads)]  # Roots meet at word -1.
    passed = {predicate: set()}
    for _ in heads:
        for near, far in edges + [edge[::-1] for edge in edges]:
            if near in passed and far not in passed:
                passed[far] = passed[near] | {near}
    expected = [passed[word] - {-1} for word in range(len(heads))]
    assert columns(guidance_mask(heads, predicate, "path")) == expected
