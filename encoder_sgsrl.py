"""Runs a Hugging Face encoder: whole, on sentence-predicate pairs, or split into two stacks."""

import inspect
from typing import Any

import torch
from torch import Tensor, nn
from transformers import MODEL_MAPPING, PreTrainedConfig

from .configuration_sgsrl import SgsrlConfig


def encoder_options(config: PreTrainedConfig) -> dict[str, Any]:
    """Return the arguments that leave out the encoder's pooler, which labelling never uses."""
    encoder_class: Any = MODEL_MAPPING[type(config)]
    parameters = inspect.signature(encoder_class).parameters
    return {"add_pooling_layer": False} if "add_pooling_layer" in parameters else {}


def pair_inputs(
    config: SgsrlConfig, input_ids: Tensor, lengths: Tensor, starts: Tensor, ends: Tensor
) -> dict[str, Tensor]:
    """Turn `[CLS] sentence [SEP]` rows into `[CLS] sentence [SEP] predicate [SEP]` rows.

    `starts` and `ends` bound each row's predicate, in subwords.
    """
    device = input_ids.device
    predicate_start = (lengths + len(config.pair_infix))[:, None]
    predicate_end = predicate_start + (ends - starts)[:, None]
    pair_lengths = predicate_end + len(config.pair_suffix)
    positions = torch.arange(int(pair_lengths.max()), device=device)
    sources = torch.where(
        positions < predicate_start, positions, positions - predicate_start + starts[:, None]
    )
    ids = input_ids.gather(1, sources.clamp(max=input_ids.shape[1] - 1))
    for first, tokens in (lengths[:, None], config.pair_infix), (predicate_end, config.pair_suffix):
        for offset, token in enumerate(tokens):
            ids = ids.masked_fill(positions == first + offset, token)
    mask = positions < pair_lengths
    padding = getattr(config.encoder_config, "pad_token_id", None) or 0
    inputs = {"input_ids": ids.masked_fill(~mask, padding), "attention_mask": mask.long()}
    if config.pair_token_type:
        inputs["token_type_ids"] = (positions >= predicate_start) * mask * config.pair_token_type
    return inputs


def padding_bias(mask: Tensor, dtype: torch.dtype) -> Tensor:
    """Turn a (rows, positions) mask into a bias on attention scores, (rows, 1, 1, positions)."""
    return (~mask.bool()).to(dtype)[:, None, None] * (torch.finfo(dtype).min / 4)


def run_lower(encoder: Any, input_ids: Tensor, attention_mask: Tensor, split: int) -> Tensor:
    """Run the embeddings and the layers below `split`: (sentences, subwords, hidden)."""
    states = encoder.embeddings(input_ids=input_ids)
    bias = padding_bias(attention_mask, states.dtype)
    return _run_layers(encoder, _layers(encoder)[:split], states, bias)


def run_upper(encoder: Any, states: Tensor, bias: Tensor, split: int) -> Tensor:
    """Run the layers from `split` on, with `bias` added to their attention scores."""
    states = _run_layers(encoder, _layers(encoder)[split:], states, bias)
    return encoder.final_norm(states) if encoder.config.model_type == "modernbert" else states


def _layers(encoder: Any) -> list[nn.Module]:
    if encoder.config.model_type == "modernbert":
        return list(encoder.layers)
    stack = encoder.transformer if encoder.config.model_type == "distilbert" else encoder.encoder
    return list(stack.layer)


def _run_layers(encoder: Any, layers: list[nn.Module], states: Tensor, bias: Tensor) -> Tensor:
    if encoder.config.model_type != "modernbert":
        for layer in layers:
            states = layer(states, bias)
        return states

    positions = torch.arange(states.shape[1], device=states.device)
    too_far = (positions - positions[:, None]).abs() > encoder.config.sliding_window
    biases = {
        "full_attention": bias,
        "sliding_attention": bias + too_far.to(bias.dtype) * (torch.finfo(bias.dtype).min / 4),
    }
    for layer in layers:
        kind = str(layer.attention_type)
        rotation = encoder.rotary_emb(states, positions[None], kind)
        states = layer(states, biases[kind], position_embeddings=rotation)
    return states
