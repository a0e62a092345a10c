"""Takes apart the containers that a labeller is called with: lists, columns and datasets."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol, runtime_checkable

from ..errors import InputError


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


def _empty_if_missing(cell: Any) -> Any:
    return "" if cell is None or (isinstance(cell, float) and math.isnan(cell)) else cell
