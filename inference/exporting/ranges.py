"""Finds the products whose inputs keep to a range, so that one fixed scale can quantize them."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...core.arrays import Floats
from ...core.runtime.torch_scorer import TorchScorer
from ...data.sources import read_records
from ...labeller_sgsrl import Labeller
from ...modeling_sgsrl import SgsrlModel
from ...processing_sgsrl import SgsrlProcessor

_SAMPLE = Path(__file__).parents[2] / "data" / "starter" / "dev.jsonl"
_HEADROOM = 1.2  # Other text reaches further than the sample.
# Where a few words have far larger values than the rest, as in RoBERTa, a fixed scale's steps would
# be more than so many times as coarse as a usual word's own.
_COARSEST = 4.0
# A few features reach much further than the rest. Each is scaled down to the reach that this share
# of them keeps to, and its weights are scaled up to match (Xiao et al., 2023).
_USUAL_SHARE = 0.98


class Range(NamedTuple):
    low: float
    high: float
    factors: Floats | None  # The features are first multiplied by these.


def input_ranges(model: SgsrlModel, processor: SgsrlProcessor) -> dict[str, Range]:
    """Give the range of each such matrix's input, by the matrix's name."""
    by_feature: dict[str, list[Tensor]] = defaultdict(list)
    by_word: dict[str, list[Tensor]] = defaultdict(list)

    def note(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2)
        by_feature[name] += rows.aminmax(dim=0)
        by_word[name].append(rows.abs().amax(1))

    layers = {
        f"{name}.weight": module
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear) and name.startswith(("encoder.", "predicate_pass.layers"))
    }
    hooks = [own.register_forward_pre_hook(partial(note, name)) for name, own in layers.items()]
    Labeller(TorchScorer(model), processor.examples).label(list(read_records(_SAMPLE)))
    for hook in hooks:
        hook.remove()
    ranges = {}
    for name, parts in by_feature.items():
        inputs, factors = torch.stack(parts), None
        # Attention's square matrices have milder inputs, and three of them share one.
        if layers[name].out_features != layers[name].in_features:
            reach = inputs.abs().amax(0).clamp(min=1e-12)
            scale = (reach.quantile(_USUAL_SHARE) / reach).clamp(max=1)
            inputs, factors = inputs * scale, scale.numpy()
        low, high = min(float(inputs.min()), 0) * _HEADROOM, max(float(inputs.max()), 0) * _HEADROOM
        if 0 < high - low < _COARSEST * 2 * torch.cat(by_word[name]).median():
            ranges[name] = Range(low, high, factors)
    return ranges
