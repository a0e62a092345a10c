"""UD trees turned so that copulas and prepositions are heads."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.data.columns.thesis_trees import thesis_heads
from sgsrl.records_sgsrl import check_heads


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        (
            "The/DET/3/det most/ADV/3/advmod fascinating/ADJ/6/nsubj is/AUX/6/cop the/DET/6/det "
            "maze/NOUN/0/root known/VERB/6/acl as/ADP/10/case Wind/PROPN/10/compound "
            "Cave/PROPN/7/obl ./PUNCT/6/punct",
            [3, 3, 4, 0, 6, 4, 6, 7, 10, 8, 4],
        ),
        (
            "It/PRON/5/nsubj is/AUX/5/cop not/PART/5/advmod very/ADV/5/advmod good/ADJ/0/root",
            [2, 0, 2, 5, 2],
        ),
        (
            "Jo/PROPN/5/nsubj was/AUX/5/cop out/ADP/5/case of/ADP/5/case town/NOUN/0/root",
            [2, 0, 2, 3, 4],
        ),
        ("Jo/PROPN/3/nmod:poss 's/PART/1/case van/NOUN/0/root", [3, 1, 0]),
        (
            "Trouble/NOUN/4/nsubj:outer is/AUX/4/cop he/PRON/4/nsubj left/VERB/0/root",
            [2, 0, 4, 2],
        ),
        ("Is/AUX/3/cop it/PRON/3/nsubj cold/ADJ/0/root ?/PUNCT/3/punct", [0, 1, 1, 1]),
    ],
    ids=["figure 4.3", "negation", "chain", "possessive", "two clauses", "question"],
)
def test_copulas_and_prepositions_become_heads(parse, expected):
    _, tags, heads, relations = zip(*(word.split("/") for word in parse.split()), strict=True)
    assert thesis_heads([int(head) for head in heads], relations, tags) == expected


@given(st.data())
def test_any_tree_stays_a_tree(data):
    order = data.draw(st.permutations(range(1, 10)))
    heads, relations = [0] * 9, ["root"] * 9
    for placed, word in enumerate(order[1:], 1):
        heads[word - 1] = data.draw(st.sampled_from(order[:placed]))
        relations[word - 1] = data.draw(
            st.sampled_from(["cop", "case", "nsubj", "nsubj:outer", "punct", "conj", "obl"])
        )
    turned = thesis_heads(heads, relations, ["NOUN"] * 9)
    check_heads(turned, 9)
    assert turned.count(0) == 1
