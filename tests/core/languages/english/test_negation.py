"""Which events a sentence denies, on made-up sentences."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring_cases import corpora
from sgsrl.core.features.lexicon import Lexicon
from sgsrl.core.languages.english.negation import mark_negation
from sgsrl.core.syntax import ParsedSentence

# A sentence with its heads; its frames, as `predicate/pos role:start-end ...`; what is denied.
CASES = [
    (
        "The senator is not going to sign the bill",
        "2 5 5 5 0 7 5 9 7",
        ["2/AUX", "4", "6 ARG0:0-2 ARG1:7-9"],
        "sign",
    ),
    ("Neither party shall disclose the terms", "2 4 4 0 6 4", ["3 ARG0:0-2 ARG1:4-6"], "disclose"),
    (
        "After not approving it , they raised fees",
        "3 3 7 3 3 7 0 7",
        ["2 ARGM-NEG:1-2 ARG1:3-4", "6 ARGM-TMP:0-4 ARG0:5-6"],
        "approving",
    ),
    ("She not only sang but danced", "4 3 4 0 6 4", ["3 ARGM-NEG:1-2", "5 ARG0:0-1"], ""),
    ("She did n't just sing", "5 5 5 5 0", ["1/AUX", "4 ARG0:0-1 ARGM-NEG:2-3"], ""),
    ("She ca n't just leave", "5 5 5 5 0", ["4 ARGM-MOD:1-2 ARGM-NEG:2-3"], "leave"),
    ("Ask whether or not he left", "0 6 2 2 6 1", ["0 ARG1:1-6", "5 ARGM-NEG:3-4"], ""),
    ("He DOESN\u2019T really have to pay", "4 4 4 0 6 4", ["3", "5 ARG0:0-1"], "pay"),
    ("He never used to smoke", "3 3 0 5 3", ["2", "4 ARG0:0-1"], "smoke"),
    ("He is not used to working", "4 4 4 0 6 4", ["3 ARG1:0-1", "5 ARG0:0-1"], "used"),
    ("It is not gon na be sold", "4 4 4 0 7 7 4", ["3", "5/AUX", "6 ARG1:0-1"], "sold"),
    ("He is not going to trial", "4 4 4 0 6 4", ["3 ARG4:4-6", "5/NOUN"], "going"),
    ("He does not want to go", "4 4 4 0 6 4", ["3 ARGM-NEG:2-3", "5 ARG0:0-1"], "want"),
    ("He decided not to go", "2 0 5 5 2", ["1 ARG1:2-5", "4 ARG0:0-1"], "go"),
    ("Those who do n't are fined", "6 3 1 3 6 0", ["4/AUX", "5 ARG1:0-4"], ""),
    ("We do n't have good food", "4 4 4 0 6 4", ["3 ARG1:4-6", "4/ADJ ARG1:5-6"], "have"),
    ("It no longer works", "4 3 4 0", ["3 ARG0:0-1 ARGM-TMP:1-3"], "works"),
    ("It worked in no time", "2 0 5 5 2", ["1 ARG0:0-1 ARGM-TMP:2-5"], ""),
    ("It is never late", "4 4 4 0", ["1/AUX ARG1:0-1 ARG2:3-4"], "is"),
    ("She neither sang nor danced", "3 3 0 5 3", ["2 ARG0:0-1", "4 ARG0:0-1"], "sang danced"),
    ("It was seen by no one", "3 3 0 6 6 3", ["2 ARG1:0-1 ARG0:3-6"], "seen"),
    ("She said nobody came", "2 0 4 2", ["1 ARG1:2-4", "3 ARG0:2-3"], "came"),
    ("She said no train came", "2 0 4 5 2", ["1 ARG1:2-5", "4 ARG0:2-4"], "came"),
    ("She said no", "2 0 2", ["1 ARG0:0-1 ARG1:2-3"], ""),
    ("Nobody who came left", "4 3 1 0", ["2 ARG0:0-1 R-ARG0:1-2", "3 ARG0:0-3"], "left"),
    ("Nobody but Mia came", "4 3 1 0", ["3 ARG0:0-3"], ""),
    ("No fewer than five came", "2 4 2 5 0", ["4 ARG0:0-4"], ""),
    ("No agreement lapsed", "2 3 0", ["1/NOUN", "2 ARG1:0-2"], "agreement lapsed"),
]
NEEDING_HEADS = [
    (
        "He is not going to sign , amend or veto",
        "4 4 4 0 6 4 8 6 10 6",
        ["3", "5 ARG0:0-1", "7 ARG0:0-1", "9 ARG0:0-1"],
        "sign amend veto",
    ),
    ("He did not sign and left", "4 4 4 0 6 4", ["3 ARGM-NEG:2-3", "5 ARG0:0-1"], "sign"),
    ("Nobody I know came", "4 3 1 0", ["2 ARG1:0-1 ARG0:1-2", "3 ARG0:0-3"], "came"),
    ("Nor did he sign", "4 4 4 0", ["1/AUX", "3 ARG0:2-3"], "sign"),
]


def parse(sentence, heads, frames):
    return {
        "words": sentence.split(),
        "heads": [int(head) for head in heads.split()],
        "frames": [
            {
                "predicate": int(re.match(r"\d+", frame)[0]),
                "pos": frame.split()[0].partition("/")[2] or "VERB",
                "spans": [
                    {"role": role, "start": int(start), "end": int(end)}
                    for role, start, end in re.findall(r"(\S+):(\d+)-(\d+)", frame)
                ],
            }
            for frame in frames
        ],
    }


def denied(record):
    mark_negation(ParsedSentence(record), Lexicon())
    return " ".join(record["words"][f["predicate"]] for f in record["frames"] if f["negated"])


@pytest.mark.parametrize(("sentence", "heads", "frames", "expected"), CASES + NEEDING_HEADS)
def test_the_denied_events_are_marked(sentence, heads, frames, expected):
    assert denied(parse(sentence, heads, frames)) == expected


@pytest.mark.parametrize(("sentence", "heads", "frames", "expected"), CASES)
def test_no_tree_is_needed_and_roles_may_be_spelt_as_in_2005(sentence, heads, frames, expected):
    assert denied(parse(sentence, "", [frame.replace("ARG", "A") for frame in frames])) == expected


@given(corpora(), st.data())
def test_only_a_negative_word_can_deny_and_nothing_else_changes(corpus, data):
    vocabulary = st.sampled_from(["not", "no", "nobody", "or", "to", "is", "going", "only", ","])
    for record in corpus[0]:
        record["words"] = [data.draw(vocabulary) for _ in record["words"]]
        before = repr(record)
        assert not denied(record) or {"not", "no", "nobody"} & set(record["words"])
        assert all(isinstance(frame.pop("negated"), bool) for frame in record["frames"])
        assert repr(record) == before
