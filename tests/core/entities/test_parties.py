"""Parties and sources get their mentions' names, and a quotation's `I` is its speaker."""

import copy
import json

import pytest

from mentioned import named, run_stages, with_mentions
from sgsrl.core.languages.english.mention_index import MentionIndex
from sgsrl.core.syntax import ParsedSentence
from support import parsed


def personal_names(records):
    mentions = (mention for record in records for mention in record["mentions"])
    return [(each["text"], each["name"]) for each in mentions if each["form"] == "pronoun"]


def parties(records):
    spans = (span for record in records for frame in record["frames"] for span in frame["spans"])
    return {party["text"]: party for span in spans for party in span.get("parties", [])}


@pytest.mark.parametrize("has_text", [True, False])
@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('"[I]r signed [my]m lease," said [Omar Haddad]o.', ["Omar Haddad"] * 2),
        ('"[I]r hurt [myself]r. Nobody helped [me]r," [he]o said.', ["Omar Haddad"] * 4),
        ('"[I]r signed the lease," [he]o? said.', [None, None]),
        ('"[I]r signed the lease."', [None]),
        ("[Reilly]r left. [I]r stayed.", [None]),
        ('"[We]o told [you]m so," said [Haddad]o.', [None, None]),
        ('"[We]r will close [our]r plant," [Northfield]n said.', ["Northfield Energy"] * 2),
        ('"[I]n am sorry," [Northfield]n said.', [None]),
        ('"[I]p saw it," [police]p said.', [None]),
        (
            "\"[Delgado]m said, '[I]o will pay,' and [I]m laughed,\" said [Haddad]o.",
            ["Maria Delgado", "Omar Haddad"],
        ),
    ],
)
def test_who_a_personal_pronoun_is_depends_on_who_speaks(srl, text, names, has_text):
    assert [name for _, name in personal_names(named(srl, text, has_text=has_text))] == names


def test_i_in_a_turn_is_the_label(srl):
    text = "[Haddad]o: [I]m signed it.\n[Delgado]m: [I]o know.\n[Haddad]o: Good. [I]m am glad."
    records = named(srl, text)
    assert [name for _, name in personal_names(records)] == [
        *("Omar Haddad", "Maria Delgado", "Omar Haddad")
    ]
    assert records[-1]["mentions"][0]["entity"] == records[0]["mentions"][0]["entity"]


def test_the_callers_mentions_and_a_corpus_s_are_not_changed(srl):
    records = with_mentions(srl, '"[I]r signed the lease," said [Omar Haddad]o.')
    given = records[0]["mentions"]
    before = copy.deepcopy(given)
    assert run_stages(srl, records)[0]["mentions"] != before == given
    gold = [{key: each[key] for key in each if key != "name"} for each in given]
    assert run_stages(srl, [records[0] | {"mentions": copy.deepcopy(gold)}])[0]["mentions"] == gold


def test_a_party_has_its_mentions_keys_and_its_offsets(srl):
    found = parties(named(srl, "It rained. [He]r and [the chief]m? sold a van."))
    assert found["He"] == {
        **{"start": 0, "end": 1, "text": "He", "char_start": 11, "char_end": 13},
        **{"entity": ord("r"), "type": "person", "name": "Tom Reilly"},
    }
    assert (found["chief"]["entity"], found["chief"]["name"]) == (ord("m"), None)
    assert [found["van"][key] for key in ("entity", "type", "name")] == [None] * 3


@pytest.mark.parametrize("has_text", [True, False])
def test_a_source_is_named_in_its_own_sentence_and_in_another(srl, has_text):
    text = '"The dam broke. Fish died," [he]r said. [She]m thinks that crops failed.'
    records = named(srl, text, has_text=has_text)
    sources = [frame["source"] for each in records for frame in each["frames"] if frame["source"]]
    assert [(source["name"], "start" in source) for source in sources] == [
        *(("Tom Reilly", False), ("Tom Reilly", True), ("Maria Delgado", True))
    ]
    assert all(("char_start" in source) == has_text for source in sources)


def test_a_relative_pronoun_stands_for_its_noun():
    record = parsed("Jo/0/root who/3/nsubj left/1/acl:relcl")
    jo, who = ({"start": at, "end": at + 1, "head": at, "entity": at} for at in (0, 1))
    assert MentionIndex(ParsedSentence(record | {"mentions": [jo, who]})).find(1, 2) == jo


def test_labelling_again_leaves_no_earlier_name(srl):
    records = named(srl, '"The dam broke. Fish died," [he]r said. [She]m sold the van.')
    assert "Tom Reilly" in json.dumps([record["frames"] for record in records])
    again = srl.label([each | {"predicted": ["mentions"]} for each in records], entities=False)
    assert not any("mentions" in record for record in again)
    assert "Reilly" not in json.dumps(again)
    assert "Delgado" not in json.dumps(again)
