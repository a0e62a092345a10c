"""Groups the parameters by their learning rate and weight decay."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from ..core.network.adapters import layer_number
from ..modeling_sgsrl import SgsrlModel
from .settings.arguments import SgsrlTrainingArguments


def parameter_groups(
    model: SgsrlModel, args: SgsrlTrainingArguments, *, decayed: Collection[str]
) -> list[dict[str, Any]]:
    """Return the optimizer's groups. Only the parameters named in `decayed` get weight decay.

    The added layers have one learning rate. In the encoder, lower layers have lower rates.
    """
    all_layers = model.config.encoder_config.num_hidden_layers
    layers = model.config.shared_layers if model.config.predicate_width else all_layers
    groups = defaultdict(list)
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            decay = args.weight_decay if name in decayed else 0.0
            groups[_learning_rate(name, layers, args), decay].append(parameter)
    return [
        {"params": parameters, "lr": rate, "weight_decay": decay}
        for (rate, decay), parameters in groups.items()
    ]


def _learning_rate(name: str, layers: int, args: SgsrlTrainingArguments) -> float:
    if not name.startswith("encoder."):
        return args.head_learning_rate or args.learning_rate
    if (number := layer_number(name)) is not None:
        return args.learning_rate * args.layer_decay ** (layers - 1 - number)
    return args.learning_rate * args.layer_decay ** (layers if "embeddings" in name else 0)
