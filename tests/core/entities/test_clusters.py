import pytest

from sgsrl.core.entities.clusters import Clusters
from sgsrl.core.entities.names import read_name
from sgsrl.core.languages.english.genders import GENDERS
from sgsrl.core.languages.english.language import ENGLISH

PERSON = [1.0, 0, 0, 0, 0]


def link(*mentions):
    """Take `(text, {antecedent: probability})`. A capital makes a name, and `the` a description."""
    clusters, links = Clusters(), []
    for text, antecedents in mentions:
        name = read_name(text, text.split(), ENGLISH) if text[0].isupper() else None
        weighted = [(links[index], probability) for index, probability in antecedents.items()]
        description, gender = text if text[:4] == "the " else None, GENDERS.get(text, "")
        links.append(clusters.add(weighted, PERSON, name, description, gender, text.split()[-1]))
    return links


def names(*mentions):
    return [each.name for each in link(*mentions)]


def test_a_mention_joins_the_entity_with_most_probability_and_not_the_best_antecedent():
    *_, last = link(("Ann", {}), ("she", {0: 1}), ("Bo", {}), ("her", {0: 0.3, 1: 0.3, 2: 0.4}))
    assert last.entity.fullest.text == "Ann" and last.score == pytest.approx(0.6)


def test_the_fullest_name_holds_also_before_it_comes():
    mentions = ("the chief", {}), ("Ms Delgado", {0: 0.95}), ("Maria Delgado", {1: 0.99})
    assert names(*mentions) == ["Maria Delgado"] * 3


def test_an_entity_without_a_name_has_its_first_description():
    assert names(("he", {}), ("the cook", {0: 0.98}), ("the man", {1: 0.98})) == ["the cook"] * 3


def test_a_capital_makes_no_name_of_an_entitys_own_noun():
    assert names(("the city government", {}), ("Government", {0: 1})) == ["the city government"] * 2
    assert names(("the bush", {}), ("Bush", {})) == ["the bush", "Bush"]


def test_a_description_with_a_new_noun_needs_a_surer_link():
    known = ("Acme", {}), ("the company", {0: 0.99})
    assert names(*known, ("the company", {1: 0.8}))[-1] == "Acme"
    assert names(*known, ("the union", {1: 0.9}), ("it", {2: 0.99}))[2:] == [None, None]


def test_an_unsure_link_gives_no_name_and_nor_does_a_sure_link_to_it():
    assert names(("Ann", {}), ("she", {0: 0.55}), ("her", {1: 0.99})) == ["Ann", None, None]
    assert names(("she", {}), ("Ann", {0: 0.55}), ("her", {1: 0.99})) == [None, "Ann", "Ann"]


def test_he_is_not_the_one_who_was_she():
    mentions = ("Jo", {}), ("her", {0: 0.99}), ("Kim", {}), ("he", {0: 0.5, 2: 0.45})
    assert names(*mentions) == ["Jo", "Jo", "Kim", "Kim"]


def test_a_shared_surname_does_not_join_two_people():
    mentions = ("Anna Berg", {}), ("Berg", {0: 0.99}), ("Karl Berg", {1: 0.8})
    assert names(*mentions) == ["Anna Berg", "Anna Berg", "Karl Berg"]


def test_a_name_finds_its_entity_however_far_back_unless_two_fit():
    first, man, again = link(("Joy Okafor", {}), ("the woman", {}), ("Okafor", {1: 0.9}))
    assert first.entity.whole is man.entity.whole is again.entity.whole
    assert names(("Anna Berg", {}), ("Karl Berg", {}), ("Berg", {}))[2] == "Berg"
