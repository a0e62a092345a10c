import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.records_sgsrl import InputError, check_record, spans_to_tags, tags_to_spans


def with_spans(*bounds):
    spans = [{"role": "ARG1", "start": start, "end": end} for start, end in bounds]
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
        (with_spans((1, 3), (0, 2)), "overlap"),
        (with_spans((1, 4)), "past the last"),
        ({"partial": "yes"}, "true or false"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        check_record({"words": ["a", "b", "c"]} | change)


@given(st.lists(st.sampled_from(["O", "B-X", "I-X", "B-C-Y", "I-C-Y"])))
def test_tags_survive_as_spans_with_stray_insides_made_beginnings(tags):
    mended = [
        f"B{tag[1:]}" if tag[0] == "I" and before[2:] != tag[2:] else tag
        for before, tag in zip(["O", *tags], tags, strict=False)
    ]
    assert spans_to_tags(tags_to_spans(tags), len(tags)) == mended
