"""What the narrow pass is told of the tree, against walking it."""

import torch
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.network.guidance import Trees, arc_matrices
from sgsrl.core.network.narrow_pass import _branches
from support import trees


def way_up(heads, word):
    return [word, *way_up(heads, heads[word] - 1)] if word >= 0 else []


@given(trees(), st.data())
def test_branches_and_paths_are_those_of_the_tree(heads, data):
    predicate, lengths = data.draw(st.integers(0, len(heads) - 1)), torch.tensor([len(heads)])
    tree = Trees.from_arcs(arc_matrices(torch.tensor([heads]), lengths, None), lengths, len(heads))
    (tops,), (together,), (places,) = _branches(tree, torch.tensor([predicate]))
    spine = way_up(heads, predicate)
    climbs = [[at for at in way_up(heads, word) if at not in spine] for word in range(len(heads))]
    for word, climb in enumerate(climbs):
        assert tops[word].nonzero().flatten().tolist() == climb[-1:]
        assert together[word].tolist() == [bool(climb) and climb[-1:] == c[-1:] for c in climbs]
        down = spine.index(way_up(heads, word)[len(climb)])
        assert places[word, :-2].nonzero().item() == 4 * min(len(climb), 4) + min(down, 3)
