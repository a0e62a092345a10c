"""The lexicon, as built from rolesets and training data, and as saved."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.features.lexicon import Lexicon, Roleset
from sgsrl.core.languages.english.language import ENGLISH
from sgsrl.core.storage.upgrades import upgrade_processor
from sgsrl.core.text.spelling import spelling
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.data.corpora.frame_files import FrameEntry, read_rolesets
from sgsrl.training.corpus.lexicon_building import build_lexicon


def roleset(*aliases, roles=(0, 1)):
    meaning = Roleset("a name", {number: ("PAG", f"role {number}") for number in roles})
    return FrameEntry(meaning, tuple(tuple(alias.split("/")) for alias in aliases))


ROLESETS = {
    "turn.01": roleset("turn/v", "turn/n", "take_turn/l"),
    "turn_off.07": roleset("turn_off/v"),
    "turn_on.13": roleset("turn_on/v"),
    "check_in.02": roleset("check/v", "check_in/v", "checkin/n"),
    "break.02": roleset("break/v", "break_in/v"),
    "set_up.03": roleset("set_up/v", "set_up/n"),
    "agree.01": roleset("agree/v", "agreement/n"),
    "find.01": roleset("find/v"),
    "found.01": roleset("found/v", roles=()),
}


def seen(sentence, sense, *spans, **keys):
    """Build a record whose first word is its predicate."""
    listed = [{"role": role, "start": start, "end": end} for role, start, end in spans]
    frame = {"predicate": 0, "sense": sense, "spans": listed, **keys}
    return {"words": sentence.split(), "frames": [frame]}


def readings(lexicon, sentence, word=0):
    words = sentence.split()
    return {
        lexicon.senses[sense] + ("" if partner == word else f"@{partner}")
        for position, partner, sense, _ in lexicon.candidates(words)
        if position == word
    }


@pytest.fixture(scope="module")
def lexicon():
    train = [
        seen(
            "turned on it", "turn_on.13", ("V", 0, 2), ("ARG3", 2, 3), lemma="turn on", pos="VERB"
        ),
        seen("gave", "give.LV", lemma="give", pos="VERB"),
        seen("giv", "give.LV", lemma="give", pos="VERB"),
    ]
    saved = build_lexicon(train, Lexicon(), ROLESETS).to_saved()
    return Lexicon(json.loads(json.dumps(saved, sort_keys=True)))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Turned", {"turn.01"}),
        ("turns it OFF", {"turn.01", "turn_off.07@2"}),
        ("turning on and on and on", {"turn.01", "turn_on.13@1", "turn_on.13@3"}),
        ("turn" + " far" * 8 + " off", {"turn.01"}),
        ("checked", set()),
        ("checked in", {"check_in.02@1"}),
        ("checkins", {"check_in.02"}),
        ("broke in", {"break.02", "break.02@1"}),
        ("setups", {"set_up.03"}),
        ("found", {"find.01", "found.01"}),
        ("gives", {"give.LV"}),
        ("giv", {"give.LV"}),
        ("take turn", set()),
        ("zorbled", set()),
    ],
)
def test_candidates_fit_the_lemma_and_the_particle(lexicon, sentence, expected):
    assert readings(lexicon, sentence) == expected


def test_candidates_say_by_which_parts_of_speech_a_form_reaches_them(lexicon):
    turn, agree = lexicon.index("turn.01"), lexicon.index("agree.01")
    assert lexicon.candidates(["turns", "the", "turned", "agreements"]) == [
        (0, 0, turn, 3),
        (2, 2, turn, 1),
        (3, 3, agree, 2),
    ]


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        (("Found", "VERB", "find.01"), "find"),
        (("found", "VERB", "found.01"), "found"),
        (("agreements", "NOUN", "agree.01"), "agreement"),
        (("agreed", "ADJ", "agree.01"), "agreed"),
        (("broke", None, None), "break"),
        (("turned", "VERB", "turn_off.07", "OFF"), "turn off"),
        (("Zorbled", "VERB", None), "zorble"),
    ],
)
def test_the_lemma_follows_the_sense_and_the_part_of_speech(lexicon, asked, expected):
    assert lexicon.lemma(asked[0], ENGLISH, *asked[1:]) == expected


def test_rolesets_are_kept_with_their_credit(lexicon):
    assert all(lexicon.roleset(sense) == entry.roleset for sense, entry in ROLESETS.items())
    assert lexicon.roleset("give.LV") is lexicon.roleset("zorb.01") is None
    assert "CC BY-SA 4.0" in lexicon.to_saved()["credit"]


def test_a_sense_lacks_only_what_neither_its_roleset_nor_training_has(lexicon):
    assert lexicon.lacks("turn.01") == {2, 3, 4, 5}
    assert lexicon.lacks("turn_on.13") == {2, 4, 5}
    assert lexicon.lacks("give.LV") == set()


def test_further_training_keeps_the_senses_places_and_their_larger_counts(lexicon):
    assert (lexicon.senses[:2], lexicon.counts) == (["give.LV", "turn_on.13"], [2, 1])
    more = build_lexicon([seen("agreed", "agree.01"), seen("gave", "give.LV")], lexicon, None)
    assert (more.senses[:3], more.counts) == (["give.LV", "turn_on.13", "agree.01"], [2, 1, 1])
    assert more.lacks("turn_on.13") == {2, 4, 5}
    assert readings(more, "turns off") == {"turn.01", "turn_off.07@1"}


def test_a_corpus_needs_neither_propbank_nor_lemmas():
    train = [
        seen("sold", "Commerce_sell"),
        seen("buys", "buy_goods"),
        seen("decisions", "decide.01"),
        seen("\u2019s", "have.03"),
        seen("called it off", "call.06", ("V", 0, 1), ("C-V", 2, 3)),
        seen("ran", None),
    ]
    built = build_lexicon(train, Lexicon(), None)
    assert not built.has_rolesets
    assert readings(built, "'s") == {"have.03"}
    assert readings(built, "bought") == {"buy_goods"}
    found = [readings(built, text) for text in ("selling", "decision", "is", "calls", "calls off")]
    assert found == [{"Commerce_sell"}, {"decide.01"}, set(), set(), {"call.06@1"}]
    assert (readings(built, "runs"), built.lemma("runs", ENGLISH, None, None)) == (set(), "run")


def test_a_format_1_lexicon_lists_words_and_learns_particles_when_trained_further():
    saved = {"senses": ["turn_on.13", "sell.01"], "lexicon": {"turned": [0], "sold": [1]}}
    old = Lexicon(upgrade_processor(saved, inflect=False)["lexicon"])
    found = [readings(old, word) for word in ("Turned", "sell", "sells")]
    assert found == [{"turn_on.13"}, {"sell.01"}, set()]
    assert (old.has_lemmas, old.counts) == (False, [1000, 1000])
    new = build_lexicon([], old, None)
    assert (new.has_lemmas, new.senses) == (True, old.senses)
    found = [readings(new, text) for text in ("turned", "turned on", "sells")]
    assert found == [set(), {"turn_on.13@1"}, {"sell.01"}]


@given(st.dictionaries(st.text("aé1:.' \t\n-", max_size=4), st.text("a.: \t", min_size=1)))
def test_any_training_word_keeps_its_sense_through_saving(senses):
    train = [{"words": [w], "frames": [{"predicate": 0, "sense": s}]} for w, s in senses.items()]
    built = Lexicon(json.loads(json.dumps(build_lexicon(train, Lexicon(), None).to_saved())))
    for word, sense in senses.items():
        assert built.index(sense) in {
            found for _, _, found, _ in built.candidates([spelling(word)])
        }


@pytest.fixture(scope="module")
def propbank(shared):
    """The frame files alone, with no training data."""
    return build_lexicon([], Lexicon(), read_rolesets(shared))


@pytest.mark.parametrize(
    ("sentence", "names", "lemma"),
    [
        ("turned off the lamp", {"turn", "turn_off"}, "turn"),
        ("called the strike off", {"call", "call_off"}, "call"),
        ("Stir the soup", {"stir"}, "stir"),
        ("lease the trucks", {"lease"}, "lease"),
        ("withheld the money", {"withhold"}, "withhold"),
        ("ascribed it to luck", {"ascribe"}, "ascribe"),
        ("suspicions grew", {"suspect"}, "suspicion"),
        ("takeover", {"take_over"}, "takeover"),
    ],
)
def test_propbank_gives_real_rolesets(propbank, sentence, names, lemma):
    assert {sense.partition(".")[0] for sense in readings(propbank, sentence)} == names
    assert propbank.lemma(sentence.split()[0], ENGLISH, None, None) == lemma


def test_propbank_alone_fits_nearly_all_of_ewt_dev(propbank, shared):
    senses, lemmas = [], []
    for record in read_ewt("dev", shared):
        candidates = propbank.candidates(record["words"])
        found = {(word, propbank.senses[sense]) for word, _, sense, _ in candidates}
        for frame in record["frames"]:
            word = record["words"][frame["predicate"]]
            senses.append((frame["predicate"], frame["sense"]) in found)
            lemma = propbank.lemma(word, ENGLISH, frame.get("pos"), frame["sense"])
            lemmas.append(lemma == frame.get("lemma", "").partition(" ")[0])
    assert len(propbank.senses) == 10_687
    assert sum(senses) / len(senses) > 0.94
    assert sum(lemmas) / len(lemmas) > 0.94


@pytest.mark.parametrize(
    ("language", "word", "senses"),
    [
        ("pt", "venderam", {"sell.01"}),
        ("pt", "compraram", {"buy.01"}),  # Its longest stem is not that of `compreende`.
        ("pt", "vendo", set()),  # The stem is too short.
        ("pt", "vendedores", set()),  # The ending is too long.
        ("en", "venderam", set()),
    ],
)
def test_outside_english_an_unseen_form_takes_the_senses_of_its_stem(language, word, senses):
    seen = {"vender": "sell.01", "comprar": "buy.01", "compreende": "understand.01"}
    train = [
        {"words": [form], "language": language, "frames": [{"predicate": 0, "sense": sense}]}
        for form, sense in seen.items()
    ]
    lexicon = build_lexicon(train, Lexicon(), {}).of_language(language)
    assert {lexicon.senses[sense] for _, _, sense, _ in lexicon.candidates([word])} == senses
