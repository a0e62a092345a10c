import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.entities.pair_features import (
    MATCHES,
    PAIR_FEATURES,
    SIGNED_GAPS,
    describe,
    link_inputs,
)
from sgsrl.core.entities.word_features import Section
from support import parsed, tiny_model, trees

SUBWORDS = tiny_model(max_subwords=32)[1].examples.subwords
WORDS = st.sampled_from(["Ann", "ann", "the", '"', "van", "unheardofword", "."])
RELATIONS = st.sampled_from(["flat", "appos", "nsubj", "conj", "det"])


@st.composite
def sections(draw):
    records = []
    for length in draw(st.lists(st.integers(1, 40), min_size=1, max_size=4)):
        words, relations = (
            draw(st.lists(kind, min_size=length, max_size=length)) for kind in (WORDS, RELATIONS)
        )
        records.append({"words": words, "heads": draw(trees(length)), "relations": relations})
    return Section(records, SUBWORDS, ["flat"])


@given(sections())
def test_passages_cover_each_word_once_and_fit_the_encoder(section):
    assert [word for words in section.passages for word in words] == [*range(len(section.words))]
    assert all(len(section.encode(words)[0]) <= 32 for words in section.passages)


@given(sections())
def test_every_feature_has_a_row_of_its_own_in_its_table(section):
    inputs = link_inputs([[describe(section, word) for word in range(len(section.words))], []])
    assert (
        0
        <= inputs["rough_features"].min()
        <= inputs["rough_features"].max()
        < MATCHES * SIGNED_GAPS
    )
    features = inputs["pair_features"].reshape(-1, 4)
    assert (features.max(0) < [*features.min(0)[1:], PAIR_FEATURES]).all()
    assert not inputs["allowed"][1].any() and not np.triu(inputs["allowed"][0]).any()


def test_the_same_name_a_part_of_it_its_initials_and_another_name_are_told_apart():
    names = ["Red/0/root Cross/1/flat"] * 2 + ["Cross/0/root", "RC/0/root", "Acme/0/root"]
    section = Section(list(map(parsed, names)), SUBWORDS, [])
    inputs = link_inputs([[describe(section, start) for start in section.starts[:-1]]])
    assert len(set(inputs["pair_features"][0, 1:5, 0, 0])) == 4
