"""Finds the products whose inputs keep to a range, so that one fixed scale can quantize them."""

from collections import defaultdict
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from ...core.network.torch_scorer import TorchScorer
from ...data.sources import read_records
from ...labeller_sgsrl import Labeller
from ...modeling_sgsrl import SgsrlModel
from ...processing_sgsrl import SgsrlProcessor

_SAMPLE = Path(__file__).parents[2] / "data" / "starter" / "dev.jsonl"
_HEADROOM = 1.2  # Other text reaches further than the sample.
# Where a few words have far larger values than the rest, as in RoBERTa, a fixed scale's steps would
# be more than so many times as coarse as a usual word's own.
_COARSEST = 4.0


def input_ranges(model: SgsrlModel, processor: SgsrlProcessor) -> dict[str, tuple[float, float]]:
    """Give the lowest and the highest input of those matrices, by their names."""
    seen: dict[str, list[Tensor]] = defaultdict(list)

    def note(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        seen[name].append(torch.stack(inputs[0].flatten(0, -2).aminmax(dim=1)))

    hooks = [
        module.register_forward_pre_hook(partial(note, f"{name}.weight"))
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear) and name.startswith(("encoder.", "predicate_pass.layers"))
    ]
    Labeller(TorchScorer(model), processor.examples).label(list(read_records(_SAMPLE)))
    for hook in hooks:
        hook.remove()
    ranges = {}
    for name, parts in seen.items():
        bounds = torch.cat(parts, 1)
        low, high = min(float(bounds.min()), 0) * _HEADROOM, max(float(bounds.max()), 0) * _HEADROOM
        if 0 < high - low < _COARSEST * 2 * bounds.abs().amax(0).median():
            ranges[name] = low, high
    return ranges
