"""Streams sentences and documents in blocks, so that memory does not grow with the input."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, TypeVar

from ..errors import InputError
from ..schema import Record

# A block of this size fits in memory, and sorting it by length removes most of the padding.
BLOCK_WORDS = 8192

Item = TypeVar("Item")
Result = TypeVar("Result")


def make_blocks(sized_items: Iterable[tuple[Item, int]], size: int) -> Iterator[list[Item]]:
    """Group items in order, closing a block as soon as their sizes add up to `size`."""
    block, filled = [], 0
    for item, item_size in sized_items:
        block.append(item)
        filled += item_size
        if filled >= size:
            yield block
            block, filled = [], 0
    if block:
        yield block


def label_in_blocks(
    inputs: Iterable[Any],
    read: Callable[[Any], Iterable[Record]],
    label: Callable[[list[Record]], list[Record]],
    block_words: int,
) -> Iterator[list[Record]]:
    """Yield each input's labelled sentences. A block may hold sentences of several inputs."""

    def sized_records() -> Iterator[tuple[Record | None, int]]:
        for index, item in enumerate(inputs):
            try:
                yield from ((record, len(record["words"])) for record in read(item))
            except InputError as error:
                raise InputError(f"input {index}: {error}") from None
            # None marks an input's end. It has a size, so that empty texts also fill a block.
            yield None, 1

    sentences: list[Record] = []
    for block in make_blocks(sized_records(), block_words):
        labelled = iter(label([record for record in block if record is not None]))
        for record in block:
            if record is None:
                yield sentences
                sentences = []
            else:
                sentences.append(next(labelled))


def map_documents(
    work: Callable[[Iterable[Item]], Iterable[Result]],
    documents: Iterable[Iterable[Item]],
    count_words: Callable[[Item], int],
    *,
    workers: int,
    block_words: int,
) -> Iterator[Result]:
    """Yield what `work` gives for each document, in order, with several documents at a time.

    About `block_words` are read ahead. A longer document is streamed, in the caller's thread.
    """
    limit = block_words if workers > 1 else 0

    def read_start(items: Iterator[Item]) -> tuple[Iterator[Item], int]:
        start = next(make_blocks(((item, count_words(item) or 1) for item in items), limit), [])
        return chain(start, items), sum(count_words(item) or 1 for item in start)

    with ThreadPoolExecutor(workers) as pool:
        # A long document fills its block, so only a block's last one can have more to read.
        for *whole, last in make_blocks((read_start(iter(each)) for each in documents), limit):
            yield from chain.from_iterable(pool.map(lambda each: list(work(each)), whole))
            yield from work(last)
