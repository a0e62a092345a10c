"""A span's head word."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring_cases import forests
from sgsrl.core.errors import InputError
from sgsrl.core.frames.headwords import span_head, with_head_arguments


def test_a_phrase_is_headed_by_its_noun():
    # The old bridge was closed by the city council .
    heads = [3, 3, 5, 5, 0, 9, 9, 9, 5, 5]
    assert (span_head(heads, 0, 3), span_head(heads, 5, 9)) == (2, 8)


def test_a_stray_mark_that_hangs_higher_does_not_head_a_span():
    # She tried to sell the van .
    assert span_head([2, 0, 4, 2, 6, 4, 2], 4, 7) == 5


@given(st.integers(1, 9).flatmap(forests), st.data())
def test_the_head_equals_a_word_by_word_search(heads, data):
    start = data.draw(st.integers(0, len(heads) - 1))
    span = range(start, data.draw(st.integers(start + 1, len(heads))))

    def depth(word):
        return 0 if word < 0 else 1 + depth(heads[word] - 1)

    def top(word):
        return top(heads[word] - 1) if heads[word] - 1 in span else word

    tops = [top(word) for word in span]
    expected = max(tops, key=lambda word: (tops.count(word), -depth(word), word))
    assert span_head(heads, span.start, span.stop) == expected


def test_a_role_goes_to_every_word_whose_head_is_outside_its_span():
    spans = [{"role": "ARG0", "start": 0, "end": 2}, {"role": "ARGM-TMP", "start": 3, "end": 5}]
    record = {
        "words": ["The", "bus", "left", "early", "today"],
        "heads": [2, 3, 0, 3, 3],
        "frames": [{"predicate": 2, "spans": spans}],
    }
    converted = with_head_arguments(record)
    assert [tuple(span.values()) for span in converted["frames"][0]["spans"]] == [
        ("ARG0", 1, 2),
        ("ARGM-TMP", 3, 4),
        ("ARGM-TMP", 4, 5),
    ]
    assert converted["argument_kind"] == "heads"
    assert with_head_arguments(converted) == converted
    assert record["frames"][0]["spans"] == spans
    with pytest.raises(InputError, match="no dependency tree"):
        with_head_arguments(record | {"heads": None})
