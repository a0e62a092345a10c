"""Streams sentences through a labeller in blocks, so that memory has a bound."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from ..errors import InputError
from ..schema import Record

# Enough for sorting by length to remove most padding, and little enough to hold in memory.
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
    """Yield each input's labelled sentences. A block may hold those of several inputs."""

    def sized() -> Iterator[tuple[Record | None, int]]:
        for index, item in enumerate(inputs):
            try:
                yield from ((record, len(record["words"])) for record in read(item))
            except InputError as error:
                raise InputError(f"input {index}: {error}") from None
            yield None, 1  # An input's end has a size, so that a stream of empty texts still flows.

    result: list[Record] = []
    for block in make_blocks(sized(), block_words):
        labelled = iter(label([record for record in block if record is not None]))
        for record in block:
            if record is None:
                yield result
                result = []
            else:
                result.append(next(labelled))
