"""Finds the matrix products whose inputs stay in a range, so a fixed scale can quantize them."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from onnx import ModelProto, numpy_helper
from torch import Tensor, nn

from ...core.arrays import Floats
from ...core.runtime.torch_scorer import TorchScorer
from ...core.storage.int8 import FACTORS, SCALES
from ...core.storage.model_files import GRAPHS, WEIGHTS, read_weights
from ...data.sources import read_records
from ...labeller_sgsrl import Labeller
from ...modeling_sgsrl import SgsrlModel
from ...processing_sgsrl import SgsrlProcessor

_SAMPLE = Path(__file__).parents[2] / "data" / "starter" / "dev.jsonl"
_RANGED_MODULES = ("encoder.", "predicate_pass.layers", "linker.")
_HEADROOM = 1.2  # Other text gives larger values than the sample does.
# A fixed scale is used only if it is under this many times as coarse as the median word's scale.
# That fails where a few words have far larger values than the rest, as in RoBERTa.
_MAX_COARSENESS = 4.0
# A few features have much larger peaks than the rest. They are scaled down to this quantile of the
# peaks, and their weights are scaled up to match (Xiao et al., 2023).
_PEAK_QUANTILE = 0.98


class Range(NamedTuple):
    low: float
    high: float
    factors: Floats | None  # The features are first multiplied by these.


def input_ranges(model: SgsrlModel, processor: SgsrlProcessor) -> dict[str, Range]:
    """Return the range of the input of each matrix that can have a fixed scale, by its name."""
    by_feature: dict[str, list[Tensor]] = defaultdict(list)
    by_word: dict[str, list[Tensor]] = defaultdict(list)

    def record_input(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2)
        by_feature[name] += rows.aminmax(dim=0)
        by_word[name].append(rows.abs().amax(1))

    layers = {
        f"{name}.weight": module
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear) and name.startswith(_RANGED_MODULES)
    }
    hooks = [
        layer.register_forward_pre_hook(partial(record_input, name))
        for name, layer in layers.items()
    ]
    Labeller(TorchScorer(model), processor.examples).label(list(read_records(_SAMPLE)))
    for hook in hooks:
        hook.remove()
    ranges = {}
    for name, parts in by_feature.items():
        inputs, factors = torch.stack(parts), None
        # Attention's square matrices get no factors: their inputs have fewer outliers, and the
        # query, key and value share one input. The linker's inputs have few outliers too.
        is_square = layers[name].out_features == layers[name].in_features
        if not (is_square or name.startswith("linker.")):
            peaks = inputs.abs().amax(0).clamp(min=1e-12)
            scale = (peaks.quantile(_PEAK_QUANTILE) / peaks).clamp(max=1)
            inputs, factors = inputs * scale, scale.numpy()
        low, high = min(float(inputs.min()), 0) * _HEADROOM, max(float(inputs.max()), 0) * _HEADROOM
        if 0 < high - low < _MAX_COARSENESS * 2 * torch.cat(by_word[name]).median():
            ranges[name] = Range(low, high, factors)
    return ranges


def saved_ranges(folder: Path) -> dict[str, Range]:
    """Read back the ranges that an int8 export was made with."""
    weights, ranges = read_weights(folder / WEIGHTS["int8"]), {}
    for path in filter(Path.exists, (folder / name for name in GRAPHS)):
        nodes = ModelProto.FromString(path.read_bytes()).graph.node
        constants = {
            node.output[0]: node.attribute[0].t for node in nodes if node.op_type == "Constant"
        }
        for node in nodes:
            if node.op_type == "MatMulIntegerToFloat" and node.input[2] in constants:
                step, zero = (
                    float(numpy_helper.to_array(constants[node.input[at]])) for at in (2, 4)
                )
                matrix = node.input[3].removesuffix(SCALES)
                ranges[matrix] = Range(
                    -zero * step, (255 - zero) * step, weights.get(matrix + FACTORS)
                )
    return ranges
