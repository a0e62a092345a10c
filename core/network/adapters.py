"""Low-rank adapters (Hu et al., 2022) on a frozen encoder, through PEFT."""

import re
from importlib import import_module
from typing import Any

from torch import nn

_LAYER_NUMBER = re.compile(r"(?:^|\.)layers?\.(\d+)\.")


def layer_number(name: str) -> int | None:
    """Return the number of the encoder layer that holds the named module or weight, if any."""
    return int(match[1]) if (match := _LAYER_NUMBER.search(name)) else None


def add_adapters(encoder: nn.Module, rank: int, first_layer: int) -> None:
    """Adapt every matrix from `first_layer` on. Alpha equals the rank, so the scale is 1."""
    # With an import statement, transformers would require peft for loading any saved model.
    peft = import_module("peft")
    targets = [
        name
        for name, module in encoder.named_modules()
        if isinstance(module, nn.Linear)
        and (number := layer_number(name)) is not None
        and number >= first_layer
    ]
    lora = peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=targets)
    peft.inject_adapter_in_model(lora, encoder)


def frozen_names(encoder: nn.Module) -> dict[str, str]:
    """Map each weight's name in the pretrained encoder to its name once adapters are added."""
    names = (name for name in encoder.state_dict() if ".lora_" not in name)
    return {name.replace(".base_layer", ""): name for name in names}


def merge_adapters(encoder: Any) -> None:
    """Add each adapter to its matrix, and leave a plain encoder."""
    for name, module in list(encoder.named_modules()):
        if hasattr(module, "base_layer"):
            module.merge()
            encoder.set_submodule(name, module.base_layer)
    vars(encoder).pop("peft_config", None)
