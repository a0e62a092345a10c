"""Low-rank adapters (Hu et al., 2022) on a frozen encoder, through PEFT."""

import re
from importlib import import_module
from typing import Any

from torch import nn

_LAYER_NUMBER = re.compile(r"(?:^|\.)layers?\.(\d+)\.")


def layer_number(name: str) -> int | None:
    """Say in which of an encoder's layers the module or weight of this name lies."""
    return int(match[1]) if (match := _LAYER_NUMBER.search(name)) else None


def add_adapters(encoder: nn.Module, rank: int, first_layer: int) -> None:
    """Adapt every matrix from that layer on. Alpha equals the rank, so there is no scale."""
    peft = import_module("peft")  # Named so, transformers does not ask every model's user for it.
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
    """Map the pretrained encoder's name for each weight to the one that it has beside adapters."""
    names = (name for name in encoder.state_dict() if ".lora_" not in name)
    return {name.replace(".base_layer", ""): name for name in names}


def merge_adapters(encoder: nn.Module) -> None:
    """Add each adapter to its matrix, and leave a plain encoder."""
    for name, module in list(encoder.named_modules()):
        if hasattr(module, "base_layer"):
            layer: Any = module
            layer.merge()
            encoder.set_submodule(name, layer.base_layer)
    vars(encoder).pop("peft_config", None)
