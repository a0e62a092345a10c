import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.errors import InputError
from sgsrl.core.tags import spans_to_tags, tags_to_spans
from sgsrl.records_sgsrl import check_record


def with_spans(*bounds, **keys):
    spans = [{"role": "ARG1", "start": start, "end": end} | keys for start, end in bounds]
    return {"frames": [{"predicate": 0, "spans": spans}]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"words": "a b c"}, "list of strings"),
        ({"words": []}, "empty"),
        ({"words": ["\ud83d"]}, "surrogate"),
        ({"heads": [0, 1]}, "2 entries for 3 words"),
        ({"heads": [0, 3, 2]}, "cycle"),
        ({"heads": [0, 2, 1]}, "cycle"),
        ({"heads": [0, 1, 4]}, "out of range"),
        ({"constituents": [[2, 2]]}, "end is exclusive"),
        ({"frames": [{"predicate": 3}]}, "outside the sentence"),
        ({"frames": [{"predicate": True}]}, "word position"),
        ({"frames": [{"predicate": 1}, {"predicate": 1}]}, "two frames"),
        (with_spans((1, 4)), "past the last"),
        ({"partial": "yes"}, "true or false"),
        ({"predicted": [["x"]]}, "'predicted' must be a list such as"),
        ({"frames": [{"predicate": np.float64(1)}]}, "word position"),
        ({"frames": [{"predicate": 1, "target": 3}]}, "'target' must be a string"),
        ({"frames": [{"predicate": 1, "negated": "no"}]}, "true or false"),
        ({"frames": [{"predicate": 1, "window": [0, 9]}]}, "past the last"),
        (with_spans((0, 1), head=3), "'head' must be a word position"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        check_record({"words": ["a", "b", "c"]} | change)


def test_a_predicted_frame_passes_even_without_a_sense():
    record = {"words": ["a"]} | with_spans((0, 1), head=0, gloss=None, score=1)
    record["frames"][0] |= {"sense": None, "lemma": "a", "pos": "VERB", "negated": False}
    assert check_record(record) is record


def test_numpy_positions_become_plain_in_a_copy():
    plain = {"words": ["a", "b"], "heads": [2, 0]} | with_spans((0, 1))
    given = {key: np.array(plain[key]) for key in ("words", "heads")} | with_spans(np.arange(2))
    given["frames"][0]["predicate"] = np.int64(0)
    assert json.dumps(check_record(given)) == json.dumps(plain)
    assert isinstance(given["frames"][0]["predicate"], np.int64)


@given(st.lists(st.sampled_from(["O", "B-X", "I-X", "B-C-Y", "I-C-Y"])))
def test_tags_survive_as_spans_with_stray_insides_made_beginnings(tags):
    mended = [
        f"B{tag[1:]}" if tag[0] == "I" and before[2:] != tag[2:] else tag
        for before, tag in zip(["O", *tags], tags, strict=False)
    ]
    assert spans_to_tags(tags_to_spans(tags), len(tags)) == mended


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"mentions": {}}, "'mentions' must be a list"),
        ({"mentions": [{"start": 0, "end": 1}]}, "needs 'start', 'end' and 'entity'"),
        ({"end": 3}, r"mention \[0, 3\) runs past the last of 2 words"),
        ({"entity": "Ann"}, "'entity' must be a whole number from 0 up, got 'Ann'"),
        ({"entity": -1}, "'entity' must be a whole number from 0 up"),
        ({"head": 1}, r"mention \[0, 1\) needs one of its words as 'head', got 1"),
        ({"type": "PER"}, "'type' must be one of person, organization, place, time, other"),
        ({"form": ["name"]}, "'form' must be one of name, description, pronoun"),
        ({"name": 7}, "'name' must be a string"),
        ({"labelled_types": "person"}, "'labelled_types' must be a list"),
        ({"labelled_types": ["people"]}, "each of 'labelled_types' must be one of person"),
    ],
)
def test_a_bad_mention_is_refused_with_its_cause(keys, message):
    mention = {"start": 0, "end": 1, "entity": 0, "name": None}
    record = {"words": ["Ann", "left"], "mentions": [mention], "labelled_types": []}
    assert check_record(record) is record
    (record if keys.keys() <= record.keys() else mention).update(keys)
    with pytest.raises(InputError, match=message):
        check_record(record)
