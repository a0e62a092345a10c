"""Runs a Hugging Face encoder as two stacks of layers."""

import inspect
from typing import Any

import torch
from torch import Tensor
from transformers import MODEL_MAPPING, PreTrainedConfig

# Where an encoder keeps its list of layers, if that differs from BERT.
_LAYER_PATHS = {"modernbert": "layers", "distilbert": "transformer.layer"}


def encoder_options(config: PreTrainedConfig) -> dict[str, Any]:
    """Return the arguments that leave out the encoder's pooler, which labelling never uses."""
    encoder_class: Any = MODEL_MAPPING[type(config)]
    parameters = inspect.signature(encoder_class).parameters
    return {"add_pooling_layer": False} if "add_pooling_layer" in parameters else {}


def padding_bias(mask: Tensor, dtype: torch.dtype) -> Tensor:
    """Turn a (rows, positions) mask into a bias on attention scores, (rows, 1, 1, positions)."""
    return (~mask.bool()).to(dtype)[:, None, None] * (torch.finfo(dtype).min / 4)


def run_lower(encoder: Any, input_ids: Tensor, attention_mask: Tensor, split: int) -> list[Tensor]:
    """Run the embeddings and the layers below `split`, and return the states after each.

    Each is (sentences, subwords, hidden). A `split` of 0 runs the whole encoder, and gives only
    its output.
    """
    if not split:
        return [encoder(input_ids=input_ids, attention_mask=attention_mask)[0]]
    states = encoder.embeddings(input_ids=input_ids)
    bias = padding_bias(attention_mask, states.dtype)
    return run_layers(encoder, layers_of(encoder)[:split], states, bias)


def run_upper(encoder: Any, states: Tensor, bias: Tensor, split: int) -> Tensor:
    """Run the layers from `split` on, with `bias` added to their attention scores."""
    states = run_layers(encoder, layers_of(encoder)[split:], states, bias)[-1]
    return encoder.final_norm(states) if encoder.config.model_type == "modernbert" else states


def layers_of(encoder: Any) -> Any:
    return encoder.get_submodule(_LAYER_PATHS.get(encoder.config.model_type, "encoder.layer"))


def run_layers(encoder: Any, layers: Any, states: Tensor, bias: Tensor) -> list[Tensor]:
    """Return the given states, and then those after each layer."""
    outputs = [states]
    if encoder.config.model_type != "modernbert":
        if states.is_cpu and torch.is_autocast_enabled("cpu"):
            # One cast here saves a cast in every matrix product. Little precision is lost, because
            # every layer normalises the states.
            dtype = torch.get_autocast_dtype("cpu")
            states, bias = states.to(dtype), bias.to(dtype)
        for layer in layers:
            outputs.append(states := layer(states, bias))
        return outputs

    positions = torch.arange(states.shape[1], device=states.device)
    too_far = (positions - positions[:, None]).abs() > encoder.config.sliding_window
    biases = {
        "full_attention": bias,
        "sliding_attention": bias + too_far.to(bias.dtype) * (torch.finfo(bias.dtype).min / 4),
    }
    for layer in layers:
        kind = str(layer.attention_type)
        rotation = encoder.rotary_emb(states, positions[None], kind)
        outputs.append(states := layer(states, biases[kind], position_embeddings=rotation))
    return outputs
