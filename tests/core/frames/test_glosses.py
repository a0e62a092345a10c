"""Definitions and glosses are fit to show."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sgsrl
from sgsrl.core.frames.glosses import readable_roleset
from sgsrl.core.languages.english.definitions import tidy_description


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("cf lend and borrow, hire", "hire"),
        ("hum, descibing a tune, hum,", "hum, describing a tune"),
        ("tidy_away: put away (not for people!), phrasal variant", "tidy away: put away"),
        ("yearn-- verb frame only", "yearn"),
        ("same as hire.01", ""),
        ("tool, if seperate from arg 0", "tool"),
        ("helper when separate from arg0 (rare)", "helper"),
        ("driver - animate only!", "driver"),
    ],
)
def test_notes_repeats_and_misspellings_go(written, shown):
    assert tidy_description(written) == shown


@pytest.mark.parametrize(
    "text",
    ["(cause to) melt, thaw", "see the sights", "rare thing", "required", "put in a frame"],
)
def test_a_meaning_that_looks_like_a_note_stays(text):
    assert tidy_description(text) == text


@given(st.text(st.sampled_from("ab ,;:-()!?._")))
def test_tidying_adds_no_letter(text):
    letters = iter(text)
    assert all(letter in letters for letter in re.findall("[ab]", tidy_description(text)))


@pytest.fixture(scope="module")
def english(ready_model):
    return sgsrl.load(ready_model)


def test_no_sense_of_the_ready_model_shows_a_note(english):
    lexicon = english.examples.lexicon
    rolesets = list(filter(None, (readable_roleset(lexicon, sense) for sense in lexicon.senses)))
    assert len(rolesets) > 10_000 and all(roleset.definition for roleset in rolesets)
    texts = [
        text for entry in rolesets for _, text in (("", entry.definition), *entry.roles.values())
    ]
    note = re.compile(r"(?i)\bcf\b|[a-z]\.\d\d|roleset|frame only|\bamr\b|if separate|only!|\(rare")
    assert list(filter(note.search, texts)) == []


def test_records_hold_the_tidy_definitions(english):
    (record,) = english("Mia paid for the van, and explained why.")
    definitions = {frame["sense"]: frame["definition"] for frame in record["frames"]}
    assert definitions["pay.01"] == "pay for, pay for again"
    assert definitions["explain.01"] == "explain, describing, justifying"
