"""Takes apart what a labeller is called with, and streams it through in blocks of sentences."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeVar, runtime_checkable

from ..errors import InputError
from ..schema import Record

# Enough for sorting by length to remove most padding, and little enough to hold in memory.
BLOCK_WORDS = 8192

Item = TypeVar("Item")


@runtime_checkable
class _Indexed(Protocol):
    """A dataset as torch has them, such as the `KeyDataset` of transformers."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int) -> Any: ...


def map_inputs(inputs: Any, stream: Callable[[Iterable[Any]], Iterator[Any]]) -> Any:
    """Give one input its result, a list or column a list of them, and all else a generator.

    Other libraries' containers are known by their methods, so that none has to be imported.
    """
    kind = type(inputs)
    if hasattr(kind, "columns"):
        raise InputError(
            f"an input cannot be a whole {kind.__name__}: give its column of texts, "
            'as in srl(table["text"])'
        )
    if hasattr(kind, "isna"):  # pandas has several values for a missing cell.
        inputs = [
            None if lacks else cell for cell, lacks in zip(inputs, inputs.isna(), strict=True)
        ]
    elif hasattr(kind, "tolist"):
        inputs = inputs.tolist()
    elif not isinstance(inputs, Iterable) and isinstance(inputs, _Indexed):
        inputs = map(inputs.__getitem__, range(len(inputs)))

    if isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable):
        return next(stream([inputs]))
    results = stream(map(_empty_if_missing, inputs))
    return list(results) if isinstance(inputs, list | tuple) else results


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


def _empty_if_missing(cell: Any) -> Any:
    return "" if cell is None or (isinstance(cell, float) and math.isnan(cell)) else cell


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
