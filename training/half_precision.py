"""Makes training in bfloat16 faster, without changing what the model saves."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import torch
from torch import Tensor, nn

from ..modeling_sgsrl import SgsrlModel


@contextmanager
def tuned_for_bfloat16(model: SgsrlModel) -> Iterator[None]:
    """Apply the speed-ups within the block, and undo them after it."""
    with ExitStack() as stack:
        if model.device.type == "cpu":  # The fused kernel's backward pass is six times slower.
            stack.callback(
                model.encoder.set_attn_implementation, model.encoder.config._attn_implementation
            )
            model.encoder.set_attn_implementation("eager")
        for module in model.encoder.modules():
            # Convert each frozen matrix once. Autocast would convert it at every step.
            if isinstance(module, nn.Linear) and not module.weight.requires_grad:
                vars(module)["forward"] = partial(_linear_forward, module, module.weight.bfloat16())
                stack.callback(vars(module).pop, "forward")
        if model.config.lora_rank:
            from peft.helpers import disable_input_dtype_casting

            stack.enter_context(disable_input_dtype_casting(model.encoder))
        yield


def _linear_forward(layer: nn.Linear, bfloat16_weight: Tensor, states: Tensor) -> Tensor:
    weight = bfloat16_weight if torch.is_autocast_enabled(states.device.type) else layer.weight
    return nn.functional.linear(states, weight, layer.bias)
