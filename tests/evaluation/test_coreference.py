"""The scores of linked mentions."""

import random

import pytest
from scorch import scores

from sgsrl.evaluation.coreference import score_entities, score_gap, score_names


def sentence(text, *mentions, **keys):
    """A mention is its start, its end, its entity, and then perhaps a dictionary of other keys."""
    listed = [
        {"start": start, "end": end, "entity": entity, **dict(*others)}
        for start, end, entity, *others in mentions
    ]
    return {"document": "a", "words": text.split(), "mentions": listed, **keys}


def words_as_mentions(entities, document="a"):
    mentions = [(word, word + 1, entity, {"head": word}) for word, entity in entities.items()]
    return sentence("x " * 30, *mentions, document=document)


def clusters(documents):
    groups = {}
    for number, entities in enumerate(documents):
        for word, entity in entities.items():
            groups.setdefault((number, entity), set()).add((number, word))
    return [group for group in groups.values() if len(group) > 1]


@pytest.mark.parametrize("seed", range(60))
def test_the_scores_are_scorchs(seed):
    rng = random.Random(seed)
    size = rng.randint(2, 12)
    sides = [
        [{word: rng.randrange(size) for word in rng.sample(range(30), 22)} for _ in range(3)]
        for _ in range(2)
    ]
    gold, predicted = (
        [words_as_mentions(entities, f"d{number}") for number, entities in enumerate(side)]
        for side in sides
    )
    key, response = map(clusters, sides)
    figures = score_entities(gold, predicted)
    assert figures["muc_f1"] == pytest.approx(scores.muc(key, response)[2])
    assert figures["b_cubed_f1"] == pytest.approx(scores.b_cubed(key, response)[2])
    assert figures["ceaf_e_f1"] == pytest.approx(scores.ceaf_e(key, response)[2])
    assert figures["conll_f1"] == pytest.approx(scores.conll2012(key, response))


def test_the_worked_example_of_pradhan_and_others_2014():
    gold = words_as_mentions({0: 0, 1: 0, 2: 0, 3: 1, 4: 1, 5: 1, 6: 1})
    predicted = words_as_mentions({0: 0, 1: 0, 2: 1, 3: 1, 5: 2, 6: 2, 7: 2, 8: 2})
    expected = {"muc_f1": 0.4, "b_cubed_f1": 0.455, "ceaf_e_f1": 0.52, "mention_f1": 0.8}
    assert score_entities([gold], [predicted]) == pytest.approx(
        expected | {"conll_f1": 0.458}, abs=0.001
    )


def test_with_no_predicted_links_every_figure_is_0():
    figures = score_entities([words_as_mentions({0: 0, 1: 0})], [words_as_mentions({0: 0})])
    assert set(figures.values()) == {0}


def test_gold_without_heads_takes_them_from_the_predicted_tree():
    text = "The old pilot lost her cap"
    gold = sentence(text, (0, 3, 1), (4, 5, 1))
    predicted = sentence(text, (1, 3, 7, {"head": 2}), (4, 5, 7, {"head": 4}))
    assert score_entities([gold], [predicted | {"heads": [3, 3, 4, 0, 6, 4]}])["conll_f1"] == 1
    # With no tree on either side, spans must be the same.
    assert score_entities([gold], [predicted])["mention_f1"] == 0.5
    assert score_entities([gold], [gold])["conll_f1"] == 1


def test_two_gold_mentions_may_share_a_head():
    mentions = [(0, 1, 1, {"head": 0}), (0, 3, 2, {"head": 0}), (3, 4, 1, {"head": 3})]
    gold = sentence("Ann , Bo she they", *mentions, (4, 5, 2, {"head": 4}))
    assert score_entities([gold], [gold | {"mentions": gold["mentions"][::-1]}])["conll_f1"] == 1


def test_mentions_that_the_gold_data_does_not_label_are_no_errors():
    text, person, other = "Ann said she fed Rex as it howled", {"type": "person"}, {"type": "other"}
    gold = sentence(text, (0, 1, 0), (2, 3, 0))

    def f1(kind, **keys):
        predicted = sentence(text, (0, 1, 0, other), (2, 3, 0), (4, 5, 1, kind), (6, 7, 1, kind))
        return score_entities([gold | keys], [predicted])["conll_f1"]

    assert f1(other, labelled_types=["person"]) == f1(person, labelled_types=[]) == 1
    assert f1(person, labelled_types=["person"]) == f1(other) < 1


NAME = {"form": "name"}
STORY = "Ann Lee met Bo and a cook . She waved , he bowed , she ate and it rained"
GOLD = sentence(
    STORY, (0, 2, 0, NAME), (3, 4, 1, NAME), (5, 7, 2), (8, 9, 0), (11, 12, 1), (14, 15, 2)
)


@pytest.mark.parametrize(
    ("word", "entity", "name", "precision", "recall"),
    [
        (11, 1, "Bo", 1, 1),
        (11, 1, None, 1, 0.5),  # The link is not sure.
        (11, 0, "Ann Lee", 0.5, 0.5),
        (11, 2, "a cook", 1, 0.5),  # This is no proper name.
        (14, 0, "Ann Lee", 0.5, 0.5),  # The cook has no name.
        (17, 1, "Bo", 0.5, 0.5),  # This `it` refers to nothing.
    ],
)
def test_the_names_of_pronouns(word, entity, name, precision, recall):
    mentions = [(0, 2, 0, NAME), (3, 4, 1, NAME), (5, 7, 2), (8, 9, 0, {"name": "Ann Lee"})]
    predicted = sentence(STORY, *mentions, (word, word + 1, entity, {"name": name}))
    expected = {"names_precision": precision, "names_recall": recall}
    assert score_names([GOLD], [predicted]) == expected


def test_a_name_is_judged_by_the_mention_that_it_comes_from():
    """`he` is linked to `Bo`, but is shown as `Ann Lee`, since the two were joined."""
    predicted = sentence(STORY, (0, 2, 0, NAME), (3, 4, 0, NAME), (11, 12, 0, {"name": "Ann Lee"}))
    assert score_names([GOLD], [predicted]) == {"names_precision": 0, "names_recall": 0}


def test_gap_counts_a_decision_for_each_name():
    def passage(number, pronoun, *entities):
        forms = [NAME, NAME, {"form": "pronoun"}]
        mentions = [(n, n + 1, entity, forms[n]) for n, entity in enumerate(entities)]
        return sentence(f"Kim Lee {pronoun}", *mentions, document=f"p{number}", labelled_types=[])

    cases = [
        ("she", (0, 1, 0), (5, 6, 5)),  # One is right.
        ("Her", (0, 1, 1), (5, 5, 5)),  # One is right, and one is too many.
        ("he", (0, 1, 0), (5, 6)),  # The pronoun was not found, so one is missed.
        ("his", (0, 1, 1), (5, 6, 6)),
        ("him", (0, 1, 2), (5, 6, 7)),  # It is neither.
    ]
    gold = [passage(number, case[0], *case[1]) for number, case in enumerate(cases)]
    predicted = [passage(number, case[0], *case[2]) for number, case in enumerate(cases)]
    expected = {"gap_f1": 6 / 8, "gap_bias": (4 / 5) / (2 / 3)}
    assert score_gap(gold, predicted) == pytest.approx(expected)
