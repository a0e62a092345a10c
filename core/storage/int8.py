"""Converts weight matrices to eight-bit integers with a scale for each row, and back."""

from collections.abc import Mapping
from typing import Any

import numpy as np

# A matrix's scales are saved under the matrix's name with this suffix.
SCALES = ".scales"
FACTORS = ".factors"  # Some matrices also have a factor for each column.
# A matrix that is multiplied gets only seven bits, because sums of eight-bit products overflow on
# CPUs without VNNI instructions. An embedding table is only looked up, so it gets all eight.
PRODUCT_LEVELS = 63
LOOKUP_LEVELS = 127


def quantize(weights: Mapping[str, Any], levels: Mapping[str, int]) -> dict[str, Any]:
    """Round each matrix that `levels` names to the integers within that distance of 0."""
    arrays = dict(weights)
    for name, steps in levels.items():
        matrix = weights[name] / weights.get(name + FACTORS, 1)
        scales = np.abs(matrix).max(1).clip(min=1e-12) / np.float32(steps)
        arrays[name] = (matrix / scales[:, None]).round().astype(np.int8)
        arrays[name + SCALES] = scales
    return arrays


def dequantize(arrays: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: array * arrays[name + SCALES][:, None] * arrays.get(name + FACTORS, 1)
        if name + SCALES in arrays
        else array
        for name, array in arrays.items()
        if not name.endswith((SCALES, FACTORS))
    }
