"""Reads what a labeller is called with, and streams it through in blocks of sentences."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeVar, runtime_checkable

from .records_sgsrl import InputError, Record, check_record
from .results_sgsrl import Sentences
from .text_sgsrl import split_sentences

# Enough for sorting by length to remove most padding, and little enough to hold in memory.
BLOCK_WORDS = 8192

Item = TypeVar("Item")
Label = Callable[[list[Record]], list[Record]]


@runtime_checkable
class _Indexed(Protocol):
    """A dataset as torch has them, such as the `KeyDataset` of transformers."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int) -> Any: ...


def label_inputs(inputs: Any, label: Label, block_words: int) -> Any:
    """Give one input its `Sentences`, a list or column a list of them, and all else a generator.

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
        return next(_stream([inputs], label, block_words))
    results = _stream(map(_empty_if_missing, inputs), label, block_words)
    return list(results) if isinstance(inputs, list | tuple) else results


def sentences_of(item: Any) -> Iterable[Record]:
    """Return the sentences of one input, as records."""
    if isinstance(item, str):
        return split_sentences(item)
    if isinstance(item, Mapping):
        return [check_record(dict(item))]
    raise InputError(
        f"an input must be a text or a record such as {{'words': [...]}}, got {type(item).__name__}"
    )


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


def _stream(inputs: Iterable[Any], label: Label, block_words: int) -> Iterator[Sentences]:
    result = Sentences()
    for block in make_blocks(_read(inputs), block_words):
        labelled = iter(label([record for record in block if record is not None]))
        for record in block:
            if record is None:
                yield result
                result = Sentences()
            else:
                result.append(next(labelled))


def _read(inputs: Iterable[Any]) -> Iterator[tuple[Record | None, int]]:
    """Yield each sentence with its size, and `None` at the end of each input."""
    for index, item in enumerate(inputs):
        try:
            for record in sentences_of(item):
                yield record, len(record["words"])
        except InputError as error:
            raise InputError(f"input {index}: {error}") from None
        yield None, 1  # It has a size, so that a stream of empty texts still flows.
