import pytest

from sgsrl.senses_sgsrl import SenseLexicon

WORDS = {
    "sold": ["sell.01", "sell_out.04"],
    "walked": ["walk.01"],
    "talked": ["talk.01"],
    "baking": ["bake.01"],
    "making": ["make.02"],
    "tried": ["try.01"],
    "cried": ["cry.02"],
    "jump": ["jump.03"],
}


@pytest.fixture
def sense_of():
    senses = sorted(sense for listed in WORDS.values() for sense in listed)
    lexicon = SenseLexicon(senses, {w: [senses.index(s) for s in WORDS[w]] for w in WORDS})
    return lambda word: [senses[i] for i in lexicon.candidates(word)] or lexicon.invent(word)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("Sold", ["sell.01", "sell_out.04"]),
        ("sell", ["sell.01", "sell_out.04"]),
        ("jumped", ["jump.03"]),
        ("stalked", "stalk.01"),
        ("Fried", "fry.01"),
        ("quaking", "quake.01"),
        ("zorb", "zorb.01"),
    ],
)
def test_a_word_gets_its_own_senses_then_its_lemmas_then_a_new_one(sense_of, word, expected):
    assert sense_of(word) == expected


def test_only_a_doubled_letter_is_undoubled():
    words = {"robbed": [0], "rubbed": [1], "walked": [2], "jumped": [3]}
    lexicon = SenseLexicon(["rob.01", "rub.01", "walk.01", "jump.01"], words)
    assert [lexicon.invent(word) for word in ("blobbed", "zorbed")] == ["blob.01", "zorb.01"]
