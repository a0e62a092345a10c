"""Documents that are finished in several threads give what they give one at a time."""

import threading
from itertools import accumulate, count, islice

from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.documents import split_documents
from sgsrl.core.text.blocks import map_documents


@given(
    st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=8), max_size=12),
    st.integers(1, 3),
    st.integers(1, 30),
)
def test_each_document_is_seen_whole_and_in_order(documents, workers, block_words):
    stream = ((number, size) for number, sizes in enumerate(documents, 1) for size in sizes)
    results = map_documents(
        lambda items: accumulate(size for _, size in items),
        split_documents(stream, lambda item: item[0]),
        lambda item: item[1],
        workers=workers,
        block_words=block_words,
    )
    assert list(results) == [total for sizes in documents for total in accumulate(sizes)]


def test_short_documents_are_worked_on_at_the_same_time():
    both_running = threading.Barrier(2, timeout=30)

    def work(document):
        return [both_running.wait() for item in document if item == "wait"]

    results = map_documents(work, [["wait"], ["wait"], ["end"]], len, workers=2, block_words=99)
    assert sorted(results) == [0, 1]


def test_an_endless_document_is_streamed():
    numbers = count()
    results = map_documents(iter, [numbers], lambda _: 1, workers=2, block_words=10)
    assert list(islice(results, 25)) == list(range(25))
    assert next(numbers) == 25
