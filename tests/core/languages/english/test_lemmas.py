"""British spellings, typos, and the lemmas of words that have no sense."""

import pytest

from sgsrl.core.features.lexicon import Lexicon, Roleset
from sgsrl.core.languages.english.language import ENGLISH
from sgsrl.data.corpora.frame_files import FrameEntry
from sgsrl.training.corpus.lexicon_building import build_lexicon

VERBS = ["organize", "analyze", "favor", "center", "label", "fulfill", "proceed", "precede"]
TYPO = {"predicate": 0, "sense": "proceed.01", "lemma": "proceed", "pos": "VERB"}
TRAIN = [{"words": [word], "frames": [TYPO]} for word in ("preceded", "proceded")]


@pytest.fixture(scope="module")
def lexicon():
    rolesets = {f"{verb}.01": FrameEntry(Roleset(verb, {}), ((verb, "v"),)) for verb in VERBS}
    return build_lexicon(TRAIN, Lexicon(), rolesets)


def senses(lexicon, word):
    return [lexicon.senses[sense] for _, _, sense, _ in lexicon.candidates([word])]


@pytest.mark.parametrize(
    "case",
    [
        "organised organize.01 organise",
        "analysing analyze.01 analyse",
        "favours favor.01 favour",
        "centred center.01 centre",
        "labelled label.01 label",
        "fulfils fulfill.01 fulfil",
        "preceded precede.01 precede",  # Not `proceed`, though training has that typo.
        "proceded proceed.01 proceed",  # This one is no other word.
    ],
)
def test_a_spelling_has_its_sense_and_its_own_lemma(lexicon, case):
    word, sense, lemma = case.split()
    assert senses(lexicon, word) == [sense]
    assert lexicon.lemma(word, ENGLISH, "VERB", sense) == lemma


@pytest.mark.parametrize(
    ("pos", "pairs"),
    [
        ("NOUN", "shipments:shipment mice:mouse analyses:analysis glass:glass zorbaries:zorbary"),
        ("VERB", "pipetted:pipette swum:swim hoped:hope hopped:hop rejigging:rejig re-ran:re-run"),
        ("VERB", "blorged:blorge snargles:snargle glomping:glomp vlogged:vlog tokenized:tokenize"),
    ],
)
def test_a_word_without_a_sense_gets_its_lemma(lexicon, pos, pairs):
    expected = dict(pair.split(":") for pair in pairs.split())
    assert {word: lexicon.lemma(word, ENGLISH, pos, None) for word in expected} == expected


def test_the_same_data_is_counted_once(lexicon):
    assert build_lexicon(TRAIN, lexicon, None).counts == lexicon.counts == [2]
