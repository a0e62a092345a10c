from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.features.windows import Window, cut_windows, join_heads
from sgsrl.records_sgsrl import check_heads
from support import trees

SIZES = st.lists(st.integers(1, 4), min_size=1, max_size=80)


@given(SIZES, st.integers(8, 40))
def test_windows_fit_and_label_every_word_once(sizes, limit):
    windows = cut_windows(sizes, limit)
    labelled = [
        word for window in windows for word in range(window.middle_start, window.middle_end)
    ]
    assert labelled == list(range(len(sizes)))
    for start, end, middle_start, middle_end in windows:
        assert 0 <= start <= middle_start < middle_end <= end <= len(sizes)
        assert sum(sizes[start:end]) <= limit
    assert (len(windows) == 1) == (sum(sizes) <= limit)


def test_an_owned_word_has_context_on_both_sides():
    for window in cut_windows([1] * 1000, 100):
        assert window.start == 0 or window.middle_start - window.start >= 25
        assert window.end == 1000 or window.end - window.middle_end >= 25


@given(SIZES, st.data())
def test_joined_windows_make_one_tree(sizes, data):
    windows = cut_windows(sizes, 16)
    parts = [data.draw(trees(window.end - window.start)) for window in windows]
    heads = join_heads(windows, parts)
    check_heads(heads, len(sizes))
    assert heads.count(0) == 1


@given(trees())
def test_a_whole_sentence_keeps_its_tree(heads):
    assert join_heads([Window(0, len(heads), 0, len(heads))], [heads]) == heads
