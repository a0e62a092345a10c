"""What the ready models must get right."""

from tempfile import TemporaryDirectory

import pytest

import sgsrl
from sgsrl.core.tags import base_role, plain_role
from sgsrl.data.sources import read_records
from support import frames_by_word as frames


def roles(frame):
    return {span["role"]: span["text"] for span in frame["spans"]}


def stem(frame):
    return frame["sense"].rpartition(".")[0]


def assert_no_orphans(frame):
    assert {base_role(role) for role in roles(frame)} <= roles(frame).keys()


def test_a_copula_and_an_infinitive_get_frames(srl):
    copula = frames(srl, "The soup is cold.")["is"]
    assert roles(copula) == {"ARG1": "The soup", "V": "is", "ARG2": "cold"}
    assert frames(srl, "We stopped to get fuel.").keys() >= {"stopped", "get"}


def test_a_predicate_at_the_end_of_an_overlong_sentence_gets_its_arguments(srl):
    signed = frames(srl, "xqzvkt, " * 300 + "and Ana signed the lease.")["signed"]
    assert roles(signed)["ARG1"] == "the lease" and "window" in signed


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("She turned off the lamp.", "turned", "turn off"),
        ("Nadia turned it down.", "turned", "turn down"),
        ("The union called the strike off.", "called", "call off"),
        ("The company laid off 300 workers.", "laid", "lay off"),
        ("Stir the soup.", "Stir", "stir"),
        ("Top the rice with them.", "Top", "top"),
        ("The firms lease the trucks.", "lease", "lease"),
        ("Brown the onions.", "Brown", "brown"),
        ("The bank withheld the money.", "withheld", "withhold"),
        ("She ascribed it to luck.", "ascribed", "ascribe"),
    ],
)
def test_the_sense_the_lemma_and_v_agree_about_the_word_and_its_particle(srl, text, word, lemma):
    frame = frames(srl, text)[word]
    assert (stem(frame), frame["lemma"]) == (lemma.replace(" ", "_"), lemma)
    assert frame["definition"]
    in_v = " ".join(span["text"] for span in frame["spans"] if span["role"] in ("V", "C-V"))
    assert in_v.split() == [word, *lemma.split()[1:]]


@pytest.mark.parametrize(
    ("text", "lemma", "roleset"),
    [
        ("The suspicions grew.", "suspicion", "suspect"),
        ("The agreement lapsed.", "agreement", "agree"),
    ],
)
def test_a_noun_says_that_it_is_one_and_keeps_its_own_lemma(srl, text, lemma, roleset):
    frame = frames(srl, text)[text.split()[1]]
    assert (frame["pos"], frame["lemma"], stem(frame)) == ("NOUN", lemma, roleset)


def test_a_new_word_gets_a_frame_and_no_sense(srl):
    frame = frames(srl, "She zorbled the data.")["zorbled"]
    assert frame["sense"] is None and roles(frame)["ARG1"] == "the data"


def test_no_continuation_or_reference_lacks_its_role(srl):
    assert_no_orphans(frames(srl, "The spare parts were paid for.")["paid"])


@pytest.mark.parametrize(
    ("text", "denied", "affirmed"),
    [
        ("The senator is not going to sign the bill.", ["sign"], []),
        ("Neither party shall disclose the terms.", ["disclose"], []),
        ("After not approving the budget, the board raised fees.", ["approving"], ["raised"]),
        ("She not only sang but danced.", [], ["sang", "danced"]),
    ],
)
def test_negation(srl, text, denied, affirmed):
    by_word = frames(srl, text)
    expected = dict.fromkeys(denied, True) | dict.fromkeys(affirmed, False)
    assert {word: by_word[word]["negated"] for word in expected} == expected


def test_a_spans_head_is_its_noun(srl):
    (record,) = srl("The old bridge was closed by the city council.")
    (closed,) = (frame for frame in record["frames"] if frame["lemma"] == "close")
    heads = {span["role"]: record["words"][span["head"]] for span in closed["spans"]}
    assert heads == {"ARG1": "bridge", "V": "closed", "ARG0": "council"}


def test_roles_say_what_they_mean_for_the_sense(srl):
    sold = frames(srl, "Ravi sold the van to Mia on Friday.")["sold"]
    glosses = {span["text"]: span.get("gloss") for span in sold["spans"]}
    assert (glosses["Ravi"], glosses["to Mia"]) == ("seller", "buyer")
    assert "when" in glosses["on Friday"]


def test_broken_words_and_ligatures_read_as_the_word(srl):
    approved = frames(srl, "The ministry ap-\nproved the regu-\nlations.")["approved"]
    assert (approved["sense"], roles(approved)["ARG0"]) == ("approve.01", "The ministry")
    assert frames(srl, "She con\ufb01rmed it.")["confirmed"]["sense"] == "confirm.01"


def test_on_other_genres_no_sense_is_invented_and_no_span_is_an_orphan(srl, shared):
    lexicon = srl.examples.lexicon
    gold = list(read_records("masc:dev", data_dir=shared))[:100]
    predicted = [frame for record in srl.label(gold) for frame in record["frames"]]
    assert len(predicted) > 100
    for frame in predicted:
        assert_no_orphans(frame)
        if frame["sense"] and not lexicon.roleset(frame["sense"]):
            assert lexicon.index(frame["sense"]) < len(lexicon.counts)


@pytest.mark.parametrize(
    ("text", "word", "pieces"),
    [
        ("The van, she said, was too old.", "said", ["The van", "was too old"]),
        (
            '"The bridge," the mayor said, "will reopen in May."',
            "said",
            ["The bridge", "will reopen in May"],
        ),
        ('He said " the deal is off " and left .', "said", ["the deal is off"]),
    ],
)
def test_a_quotation_has_all_its_pieces(srl, text, word, pieces):
    spans = frames(srl, text)[word]["spans"]
    assert [span["text"] for span in spans if plain_role(span["role"]) == "ARG1"] == pieces


@pytest.mark.parametrize(
    ("text", "word", "role", "phrase"),
    [
        ("The decision was made by the board.", "decision", "ARG0", "by the board"),
        ("Mara hit the door with a brick.", "hit", "ARG2", "with a brick"),
        ("Ever so slowly, Ines turned the key.", "turned", "ARGM-MNR", "Ever so slowly"),
        ("Quickly Nick stopped the ball.", "stopped", "ARGM-MNR", "Quickly"),
        ("After reading the report, the judge dismissed the case.", "reading", "ARG0", "the judge"),
        ("Jo cut Maeve.", "cut", "ARG1", "Maeve"),
        ("@railco cancelled my train again", "cancelled", "ARG0", "@railco"),
        ("Which supplier did the clinic pay?", "pay", "ARG2", "Which supplier"),
        ("The spare parts were paid for.", "paid", "ARG3", "The spare parts"),
    ],
)
def test_roles_in_uncommon_constructions(srl, text, word, role, phrase):
    assert roles(frames(srl, text)[word]).get(role) == phrase


@pytest.mark.parametrize(
    ("text", "word", "lemma", "sense"),
    [
        ("The committee organised the vote.", "organised", "organise", "organize.01"),
        ("The committee criticised the plan.", "criticised", "criticise", "criticize.01"),
        ("A storm preceded the flood.", "preceded", "precede", "precede.01"),
        ("Dice the carrots.", "Dice", "dice", "dice.01"),
        # PropBank's frame files list neither of these words, so they must get no sense.
        ("The shipments arrived.", "shipments", "shipment", None),
        ("She pipetted the serum.", "pipetted", "pipette", None),
    ],
)
def test_spellings_and_lemmas(srl, text, word, lemma, sense):
    frame = frames(srl, text)[word]
    assert (frame["lemma"], frame["sense"]) == (lemma, sense)


def test_a_phrasal_verb_that_propbank_lacks_keeps_its_particle_in_the_lemma(srl):
    assert frames(srl, "The teacher told him off.")["told"]["lemma"] == "tell off"


@pytest.mark.xfail(strict=True, reason="the model gives tell.01, 'pass along information'")
def test_a_phrasal_verb_that_propbank_lacks_gets_no_sense(srl):
    assert frames(srl, "The teacher told him off.")["told"]["sense"] is None


def test_a_citation_mark_ends_its_sentence_and_is_in_no_span(srl):
    records = srl("The mill closed in 1920.[12] Tavi bought it.")
    texts = [
        span["text"] for record in records for frame in record["frames"] for span in frame["spans"]
    ]
    assert len(records) == 2 and "Tavi" in texts and not any("12]" in text for text in texts)


def test_an_argument_in_pieces_stays_or_goes_whole(srl):
    def pieces(min_score):
        (record,) = srl("The ferry, he wrote, was late again.", min_span_score=min_score)
        (wrote,) = (frame for frame in record["frames"] if frame["lemma"] == "write")
        return [span["score"] for span in wrote["spans"] if plain_role(span["role"]) == "ARG1"]

    low, high = sorted(pieces(0))
    assert low < high and len(pieces((low + high) / 2)) == 2 and not pieces((high + 1) / 2)


@pytest.fixture
def large_srl(monkeypatch):
    """`english-large`, whose encoder of 1.4 GB is downloaded into a temporary cache."""
    with TemporaryDirectory() as cache:
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", cache)
        yield sgsrl.load("english-large")


def test_the_large_model_labels_an_active_and_a_passive_sentence(large_srl):
    sold = frames(large_srl, "Ravi sold the van to Mia on Friday.")["sold"]
    assert sold["sense"] == "sell.01"
    assert roles(sold) == {
        "ARG0": "Ravi",
        "V": "sold",
        "ARG1": "the van",
        "ARG2": "to Mia",
        "ARGM-TMP": "on Friday",
    }
    closed = frames(large_srl, "The old bridge was closed by the city council.")["closed"]
    assert closed["sense"] == "close.01"
    assert roles(closed) == {"ARG1": "The old bridge", "V": "closed", "ARG0": "by the city council"}
