"""Makes a saved model thinner, as the start of a faster student (Sanh et al., 2019)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ...core.errors import InputError
from ...core.network.encoder import layers_of
from ...core.schema import Record
from ...modeling_sgsrl import SgsrlModel
from ...processing_sgsrl import SgsrlProcessor
from ..corpus.label_checks import frames_in

_THINNABLE_ENCODERS = ("bert", "roberta", "xlm-roberta")
_SAMPLE_SENTENCES = 200


def keep_layers(model: SgsrlModel, kept: list[int]) -> None:
    """Remove the encoder's other layers."""
    config = model.config
    # ModernBERT's layers differ by their position, so one cannot take the place of another.
    if (
        not config.predicate_width
        or config.lora_rank
        or model.encoder.config.model_type == "modernbert"
    ):
        raise InputError(
            "keep_layers needs a model with a predicate_width, and without adapters or ModernBERT"
        )
    numbers = range(config.shared_layers)
    if kept != [number for number in numbers if number in kept]:
        raise InputError(f"keep_layers must rise, from 0 to at most {numbers[-1]}, got {kept}")
    for number in reversed(numbers):
        if number not in kept:
            del layers_of(model.encoder)[number]
    config.shared_layers = config.encoder_config.num_hidden_layers = len(kept)


@torch.no_grad()
def keep_units(
    model: SgsrlModel, processor: SgsrlProcessor, count: int, train: Sequence[Record]
) -> None:
    """Keep the `count` units of each feed-forward network that move its output most.

    A unit that is removed leaves its mean output behind, in the bias.
    """
    encoder = model.config.encoder_config
    if encoder.model_type not in _THINNABLE_ENCODERS:
        raise InputError(f"keep_units needs one of these: {', '.join(_THINNABLE_ENCODERS)}")
    if count > encoder.intermediate_size:
        raise InputError(f"keep_units must be at most {encoder.intermediate_size}, got {count}")
    for layer, activations in _activations(model, processor, train).items():
        first, second = layer.intermediate.dense, layer.output.dense
        deviations, means = torch.std_mean(activations, dim=0)
        is_kept = torch.zeros_like(means, dtype=torch.bool)
        is_kept[(deviations * second.weight.norm(dim=0)).topk(count).indices] = True
        second.bias += second.weight[:, ~is_kept] @ means[~is_kept]
        second.weight = nn.Parameter(second.weight[:, is_kept])
        first.weight, first.bias = (nn.Parameter(each[is_kept]) for each in first.parameters())
    encoder.intermediate_size = count


def commonest_roles(train: list[Record], count: int) -> list[str]:
    """Return the roles to keep. The CRF takes as long over a rare role as over a common one."""
    spans = (span for frame in frames_in(train) for span in frame.get("spans") or [])
    return sorted(role for role, _ in Counter(span["role"] for span in spans).most_common(count))


def _activations(
    model: SgsrlModel, processor: SgsrlProcessor, train: Sequence[Record]
) -> dict[Any, Tensor]:
    """Return each layer's (subwords, units) activations, on sentences from all over `train`."""
    found: dict[Any, list[Tensor]] = defaultdict(list)
    hooks = [
        layer.intermediate.register_forward_hook(
            lambda _module, _inputs, output, layer=layer: found[layer].append(output[0])
        )
        for layer in layers_of(model.encoder)
    ]
    sample = train[:: max(len(train) // _SAMPLE_SENTENCES, 1)]
    sentences: list[Record] = [{"words": record["words"], "frames": []} for record in sample]
    for example, *_ in processor.examples.encode(sentences):
        model.encoder(input_ids=torch.tensor([example["input_ids"]]))
    for hook in hooks:
        hook.remove()
    return {layer: torch.cat(parts) for layer, parts in found.items()}
