import json
import runpy
from itertools import pairwise

import pytest

import sgsrl
from sgsrl.hub.handler import MAX_CHARACTERS, MAX_TEXTS, main_frame
from support import frame

TEXT = "  Zoë 🙂 didn’t\tcall  Zoë. I saw a saw saw it.\n\nRavi sold the van."


@pytest.fixture(scope="module")
def handler(saved_model):
    """The saved model's own copy, outside any package, as an endpoint loads it."""
    return runpy.run_path(str(saved_model / "handler.py"))["EndpointHandler"](str(saved_model))


def ask(handler, inputs=TEXT, **parameters):
    return json.loads(json.dumps(handler({"inputs": inputs, "parameters": parameters})))


def test_entities_index_the_text_and_do_not_overlap(handler):
    entities = handler({"inputs": TEXT})
    assert len(entities) > 3
    for entity in entities:
        assert entity.keys() == {"entity_group", "word", "start", "end", "score"}
        assert TEXT[entity["start"] : entity["end"]] == entity["word"]
        assert 0 <= entity["score"] <= 1
    assert all(left["end"] <= right["start"] for left, right in pairwise(entities))
    assert ask(handler, aggregation_strategy="simple") == entities
    assert handler({"inputs": TEXT, "options": {"wait_for_model": True}}) == entities


def test_a_list_of_texts_gets_a_list_of_answers(handler):
    assert ask(handler, ["", TEXT, "  "]) == [[], ask(handler), []]
    assert ask(handler, []) == ask(handler, "") == []


def test_records_are_the_labellers(handler, saved_model):
    assert ask(handler, records=True) == sgsrl.load(saved_model)(TEXT)


@pytest.mark.parametrize(
    ("predicate", "start"),
    [("SAW", TEXT.index("saw")), (TEXT.rindex("saw") + 1, TEXT.rindex("saw")), ("🙂", 6)],
)
def test_a_named_word_is_labelled_whatever_it_is(handler, predicate, start):
    entities = ask(handler, predicate=predicate)
    assert any(e["entity_group"] == "V" and e["start"] <= start < e["end"] for e in entities)
    (record,) = ask(handler, predicate=predicate, records=True)
    (labelled,) = record["frames"]
    before = "".join(TEXT[record["char_start"] : start].split())
    assert "".join(record["words"][: labelled["predicate"]]) == before


def test_an_offset_finds_a_word_that_typesetting_has_changed(handler):
    text = "They ap-\nproved the conﬁrmed plan."
    (record,) = ask(handler, text, predicate=text.index("rmed"), records=True)
    assert record["words"][record["frames"][0]["predicate"]] == "confirmed"


def test_the_main_predicate_is_the_highest_one_with_arguments():
    # "Kim who sold the old van was glad": only the auxiliary and "glad" are above "sold".
    sold, was = frame(2, ARG0=(0, 1), ARG1=(3, 6)), frame(6)
    glad, heads = frame(7, ARG1=(0, 1)), [8, 3, 1, 6, 6, 3, 0, 7]
    assert main_frame({"frames": [sold, was, glad], "heads": heads}) is glad
    assert main_frame({"frames": [sold, was, glad]}) is sold


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ("Mia left.", "JSON object"),
        ({"text": "Mia left."}, "JSON object"),
        ({"inputs": None}, "text or a list"),
        ({"inputs": ["Mia left.", 3]}, "text or a list"),
        ({"inputs": "a" * (MAX_CHARACTERS + 1)}, "100,001 characters"),
        ({"inputs": ["a" * MAX_CHARACTERS, "a"]}, "100,001 characters"),
        ({"inputs": [""] * (MAX_TEXTS + 1)}, "257 texts"),
        ({"inputs": "Mia \ud83d left."}, "surrogate"),
        ({"inputs": "Mia left.", "records": True}, "'records' cannot stand beside"),
        ({"inputs": "Mia left.", "parameters": []}, "'parameters' must"),
        ({"inputs": "Mia left.", "parameters": {"verb": "left"}}, "unknown parameter 'verb'"),
        ({"inputs": "Mia left.", "parameters": {"records": "no"}}, "true or false"),
        ({"inputs": "Mia left.", "parameters": {"predicate": True}}, "must be a word"),
        ({"inputs": "Mia left.", "parameters": {"predicate": "ran"}}, "no word 'ran'"),
        ({"inputs": "Mia left.", "parameters": {"predicate": 3}}, "no word at character 3"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(handler, request_, cause):
    with pytest.raises(ValueError, match=cause):
        handler(request_)
