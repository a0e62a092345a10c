"""Streams sentences through a labeller in blocks, so that memory does not grow with the input."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from ..errors import InputError
from ..schema import Record

# A block of this size fits in memory, and sorting it by length removes most of the padding.
BLOCK_WORDS = 8192

Item = TypeVar("Item")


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
