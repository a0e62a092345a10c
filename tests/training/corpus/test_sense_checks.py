"""Senses that a person typed, against the lexicon of `english`."""

import pytest

import sgsrl
from runs import flags
from sgsrl.core.errors import InputError
from sgsrl.training.abilities import learn_lexicon
from sgsrl.training.settings.recipes import parse_arguments
from support import frame


@pytest.fixture(scope="module")
def labeller():
    return sgsrl.load("english")


@pytest.fixture
def learn(labeller):
    def learn(*pairs):
        train = [{"words": [word], "frames": [frame(0, sense)]} for word, sense in pairs]
        arguments = parse_arguments(flags(dataset_name="starter"))
        return learn_lexicon(arguments, train, labeller.examples.lexicon)

    return learn


def test_every_misspelt_sense_and_every_sense_of_another_word_is_listed(learn):
    wrong = [("sold", sense) for sense in ("Sell.01", "sell 01", "sell.1", "sel.01", "sell")]
    wrong += [("bought", "sell.01"), ("signed", "sing.01"), ("van", "sell.01")]
    with pytest.raises(InputError, match="these 8 sense") as refusal:
        learn(*wrong, ("paid", "pay.01"))
    assert all(repr(sense) in str(refusal.value) for _, sense in wrong)


def test_new_words_new_senses_and_other_schemes_of_senses_are_learnt(learn):
    right = [("sale", "sell.01"), ("sold", "sell.20"), ("Aquire", "acquire.01"), ("'s", "be.01")]
    right += [("cryoablation", "cryoablate.01"), ("made", "make.LV"), ("turned", "turn_down.02")]
    for pairs in right, [("sold", "Commerce_sell")]:
        lexicon = learn(*pairs)
        assert all(sense in lexicon.senses_of(word) for word, sense in pairs)
