"""Parents, sources and parties, over trees and frames that are written out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.features.lexicon import Lexicon
from sgsrl.core.frames.headwords import span_head
from sgsrl.core.frames.parents import mark_parents
from sgsrl.core.languages.english.parties import find_parties
from sgsrl.core.languages.english.status import mark_status
from sgsrl.core.syntax import ParsedSentence
from support import frame, parsed, trees

LEXICON = Lexicon({"reports": {"say.01": [0, [1]]}})


def linked(text, *frames):
    record = parsed(text) | {"frames": [{"pos": "VERB"} | event for event in frames]}
    for span in (span for event in record["frames"] for span in event["spans"]):
        span["head"] = span_head(record["heads"], span["start"], span["end"])
    mark_parents(ParsedSentence(record), LEXICON)
    mark_status(ParsedSentence(record), LEXICON)
    return {record["words"][event["predicate"]]: event for event in record["frames"]}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "by/2/case Irena/0/obl Kovac/2/flat and/7/cc the/7/det city/7/compound council/2/conj",
            ["Irena Kovac", "city council"],
        ),
        ("the/5/det young/5/amod New/4/amod Zealand/5/compound team/0/obj", ["New Zealand team"]),
        ("the/2/det Bank/0/obj of/4/case England/2/nmod", ["Bank of England"]),
        ("the/2/det price/0/obj of/4/case Brent/2/nmod", ["price"]),
        ("hundreds/0/obj of/3/case cooks/1/nmod or/5/cc maids/3/conj", ["cooks", "maids"]),
        ("the/2/det mayor/0/obj ,/4/punct Jo/2/appos Li/4/flat", ["Jo Li"]),
        ("$/0/obj 5/3/compound million/1/nummod", ["$ 5 million"]),
        ("that/5/mark Jo/5/nsubj is/5/cop a/5/det nurse/0/ccomp", []),
    ],
)
def test_parties_are_whole_names_one_for_each_conjunct(text, names):
    record = parsed(text)
    span = {"role": "ARG1", "start": 0, "end": len(record["words"])}
    found = find_parties(ParsedSentence(record), span | {"head": record["heads"].index(0)})
    assert [party["text"] for party in found] == names


def test_the_tightest_argument_is_the_parent_and_the_nearest_speaker_the_source():
    found = linked(
        "Police/2/nsubj said/0/root Jo/4/nsubj claimed/2/ccomp he/6/nsubj tried/4/ccomp "
        "to/8/mark flee/6/xcomp",
        frame(1, "say.01", ARG0=(0, 1), ARG1=(2, 8)),
        frame(3, "say.01", ARG0=(2, 3), ARG1=(4, 8)),
        frame(5, "try.01", ARG0=(4, 5), ARG1=(6, 8)),
        frame(7, "flee.05", ARG0=(4, 5)),
    )
    assert [event["parent"] for event in found.values()] == [None, 1, 3, 5]
    sources = [event["source"] and event["source"]["text"] for event in found.values()]
    assert sources == [None, "Police", "Jo", "Jo"]


def test_both_pieces_of_a_quotation_have_its_speaker_whatever_the_verb():
    found = linked(
        "Cheating/4/csubj Jo/3/nsubj zorbled/4/parataxis hurts/0/root",
        frame(0),
        frame(2, ARG1_DSP=(0, 1), ARG0=(1, 2), C_ARG1_DSP=(3, 4)),
        frame(3),
    )
    for word in "Cheating", "hurts":
        assert (found[word]["source"]["text"], found[word]["parent_role"]) == ("Jo", "ARG1")


def test_a_thing_that_is_named_has_no_source_and_a_light_verb_is_no_parent():
    found = linked(
        "Jo/2/nsubj said/0/root words/2/obj making/3/acl sense/4/obj",
        frame(1, "say.01", ARG0=(0, 1), ARG1=(2, 5)),
        frame(3, "make.LV", ARGM_PRR=(4, 5)),
        frame(4, ARGM_LVB=(3, 4)) | {"pos": "NOUN"},
    )
    assert [(event["source"], event["parent"]) for event in found.values()][1:] == [(None, 1)] * 2


@pytest.mark.parametrize(("comma", "source"), [(",", "police"), ("fast", None)])
def test_according_to_names_a_source_where_it_is_set_apart(comma, source):
    text = f"He/2/nsubj fled/0/root {comma}/2/dep according/6/case to/4/fixed police/2/obl"
    found = linked(text, frame(1))["fled"]["source"]
    assert (found and found["text"]) == source


@given(st.data())
def test_a_parent_holds_its_child_and_parents_never_run_in_a_circle(data):
    heads = data.draw(trees(8))
    frames = []
    for at in data.draw(st.sets(st.integers(1, 6))):
        before, after = data.draw(st.integers(0, at - 1)), data.draw(st.integers(at + 2, 8))
        frames.append(frame(at, ARG0=(before, at), ARG1=(at + 1, after)))
    mark_parents(ParsedSentence({"words": ["a"] * 8, "heads": heads, "frames": frames}), LEXICON)
    by_position = {event["predicate"]: event for event in frames}
    for event in frames:
        for _ in frames:
            if parent := by_position.get(event["parent"]):
                (span,) = (s for s in parent["spans"] if s["role"] == event["parent_role"])
                assert span["start"] <= event["predicate"] < span["end"]
                event = parent
        assert event["parent"] is None
