"""Takes apart the containers that a labeller is called with: lists, columns and datasets."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import Any

from ..errors import InputError


def map_inputs(inputs: Any, stream: Callable[[Iterable[Any]], Iterator[Any]]) -> Any:
    """Return one result for one input, a list for a list or a column, and otherwise a generator.

    Containers of other libraries are recognised by their methods, so no library is imported.
    """
    kind = type(inputs)
    if hasattr(kind, "columns"):
        raise InputError(
            f"an input cannot be a whole {kind.__name__}: give its column of texts, "
            'as in srl(table["text"])'
        )
    if hasattr(kind, "isna"):  # pandas has several values for a missing cell.
        inputs = [
            None if is_missing else cell
            for cell, is_missing in zip(inputs, inputs.isna(), strict=True)
        ]
    elif hasattr(kind, "to_pylist"):  # This is a column of Arrow.
        inputs = inputs.to_pylist()
    elif hasattr(kind, "tolist"):
        inputs = inputs.tolist()
    elif (
        isinstance(inputs, Sized)
        and not isinstance(inputs, Iterable)
        and hasattr(inputs, "__getitem__")
    ):
        # This is a map-style torch dataset, such as the `KeyDataset` of transformers.
        inputs = map(inputs.__getitem__, range(len(inputs)))

    if isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable):
        return next(stream([_empty_if_missing(inputs)]))
    results = stream(map(_empty_if_missing, inputs))
    return list(results) if isinstance(inputs, list | tuple) else results


def _empty_if_missing(cell: Any) -> Any:
    return "" if cell is None or (isinstance(cell, float) and math.isnan(cell)) else cell
