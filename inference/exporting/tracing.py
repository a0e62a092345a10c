"""Writes a model's scoring methods as ONNX graphs, beside the one file of weights they read."""

import copy
import logging
import warnings
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from onnx import ModelProto
from onnxscript.optimizer import optimize_ir
from safetensors.numpy import save_file
from torch import Tensor, nn

from ...core.entities.pair_features import ANTECEDENTS, describe, link_inputs
from ...core.entities.word_features import Section, encoder_inputs, passage_inputs
from ...core.errors import InputError
from ...core.passes import predicate_runs, run_passes, sentence_inputs
from ...core.runtime.torch_scorer import TorchScorer, on_device
from ...core.schema import Record
from ...core.storage.int8 import FACTORS, LOOKUP_LEVELS, PRODUCT_LEVELS, dequantize, quantize
from ...core.storage.model_files import (
    CONFIG,
    EXPORT_KEY,
    GRAPH_WEIGHTS,
    GRAPHS,
    WEIGHTS,
    read_weights,
)
from ...modeling_sgsrl import SgsrlModel
from ...processing_sgsrl import SgsrlProcessor
from .attention import attention, op
from .graphs import attach_weights, place_weights
from .ranges import input_ranges, saved_ranges

# The last dimensions of these inputs are the same in every batch.
_FIXED_DIMENSIONS = {
    "candidates": 1,
    "sense_meanings": 1,
    "states": 1,
    "role_functions": 1,
    "role_meanings": 2,
    "word_vectors": 1,
    "word_features": 1,
    "mention_states": 1,
    "pair_features": 1,
}
_ATTENTION = torch.ops.aten.scaled_dot_product_attention.default


class _WithWeights(nn.Module):
    """A model whose weights are inputs, so that the exporter neither folds nor renames them."""

    def __init__(self, model: SgsrlModel, inputs: list[str], weights: list[str]) -> None:
        super().__init__()
        self.models = [model]  # A list hides the model's weights from the exporter.
        self.input_names, self.weight_names = inputs, weights

    def forward(self, inputs: list[Tensor], weights: list[Tensor]) -> list[Tensor]:
        state = dict(zip(self.weight_names, weights, strict=True))
        named = dict(zip(self.input_names, inputs, strict=True))
        return list(torch.func.functional_call(self.models[0], state, kwargs=named).values())


def write_export(
    model: SgsrlModel,
    processor: SgsrlProcessor,
    folder: Path,
    *,
    int8: bool,
    like: Path | None = None,
) -> None:
    """Put the graphs, their weights and a config that names them into `folder`.

    `folder` is a temporary one. The caller adds the processor's files and moves it into place.
    With `like`, the layers of that int8 export are rounded exactly as they are there.
    """
    model = copy.deepcopy(model).merged().float().cpu().eval().requires_grad_(False)
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    kind = "int8" if int8 else "float32"
    used, ranges = [], input_ranges(model, processor) if int8 else {}
    if like:
        ranges = _in_linker(ranges, True) | _in_linker(saved_ranges(like), False)
    kept = _unchanged_weights(like, weights) if like else {}
    weights |= {
        name + FACTORS: factors for name, (_, _, factors) in ranges.items() if factors is not None
    }
    weights = quantize(weights, _levels(model)) | kept if int8 else weights
    save_file(weights, folder / WEIGHTS[kind], {"format": "pt"})
    for file, (method, inputs) in zip(GRAPHS, _samples(model, processor).items(), strict=False):
        vars(model)["forward"] = getattr(model, method)  # The exporter traces only `forward`.
        graph = _trace(model, inputs)
        used.append(attach_weights(graph, weights, ranges))
        (folder / file).write_bytes(graph.SerializeToString())
    place_weights(folder, WEIGHTS[kind])
    model.config.update({EXPORT_KEY: kind, GRAPH_WEIGHTS: used})
    model.config.to_json_file(folder / CONFIG)


def write_adapter(model: SgsrlModel, folder: Path) -> None:
    """Write only the trained weights, with all eight bits, since they are run as floats."""
    if not model.config.encoder_name:
        raise InputError(
            "--adapter needs a model trained with lora_rank, on an encoder of the Hub's"
        )
    weights = {name: tensor.numpy() for name, tensor in model.saved_weights().items()}
    levels = dict.fromkeys(_levels(model).keys() & weights.keys(), LOOKUP_LEVELS)
    save_file(quantize(weights, levels), folder / WEIGHTS["int8"], {"format": "pt"})
    model.config.to_json_file(folder / CONFIG)


def _unchanged_weights(export: Path, weights: dict[str, Any]) -> dict[str, Any]:
    """Return an export's arrays outside its linker. Rounding them again would move a last digit."""
    arrays = _in_linker(read_weights(export / WEIGHTS["int8"]), False)
    for name, array in dequantize(arrays).items():
        if not np.array_equal(array, weights.get(name, ())):
            raise InputError(f"more than the linker differs from {export}: use --int8, not --like")
    return arrays


def _in_linker(by_weight: dict[str, Any], is_in: bool) -> dict[str, Any]:
    """Keep the entries of the linker's weights, or else those of all others."""
    return {name: entry for name, entry in by_weight.items() if name.startswith("linker.") == is_in}


def _levels(model: SgsrlModel) -> dict[str, int]:
    """Return the number of quantization levels for each matrix.

    The tags' classifier stays in floats, because it is small and its errors matter most.
    """
    return {
        f"{name}.weight": LOOKUP_LEVELS if isinstance(module, nn.Embedding) else PRODUCT_LEVELS
        for name, module in model.named_modules()
        if isinstance(module, nn.Embedding | nn.Linear) and module is not model.classifier
    }


def _samples(model: SgsrlModel, processor: SgsrlProcessor) -> dict[str, dict[str, Tensor]]:
    """Return sample inputs for each method. No size is 0 or 1, which the tracer would fix."""
    records: list[Record] = [
        {"words": ["a"] * length, "frames": [{"predicate": 0}, {"predicate": 1}]}
        for length in (4, 3, 2)
    ]
    examples = processor.examples
    batch = examples.collate([example for (example,) in examples.encode(records)])
    batch["candidates"] = np.zeros((7, batch["candidates"].shape[1]), dtype=np.int64)
    arrays: Any = batch
    arrays |= {key: arrays[key][[0] * 9] for key in batch if key.startswith(("sense_", "role_"))}
    sentences = on_device(sentence_inputs(batch), model.device)
    # This input must differ from `word_starts`, or the tracer would take the two for one.
    sentences["linked_starts"] = sentences["linked_starts"][:, :2]
    shared, choices, _ = run_passes(scorer := TorchScorer(model), batch)
    all_rows = np.arange(len(choices.positions))
    [(_, frames)] = predicate_runs(model.config, batch, shared, choices, scorer.budget, all_rows)
    samples = {"score_sentences": sentences, "score_frames": on_device(frames, model.device)}
    return samples | _linker_samples(model, processor) if model.config.linker_width else samples


def _linker_samples(model: SgsrlModel, processor: SgsrlProcessor) -> dict[str, dict[str, Tensor]]:
    config, subwords, size = model.config, processor.examples.subwords, ANTECEDENTS + 3
    section = Section([{"words": ["a"] * size, "heads": list(range(size))}], subwords, ())
    passages = [(section, range(5))] * 2
    words = passage_inputs(passages)
    if config.linker_adapters:
        words |= encoder_inputs(passages, subwords.padding_id)
    else:
        words["word_vectors"] = torch.zeros(2, 5, config.linker_width)
    links = link_inputs([[describe(section, word) for word in range(size)]] * 2)
    links["mention_states"] = torch.zeros(2, size, config.linker_width)
    return {
        "score_mentions": on_device(words, model.device),
        "score_links": on_device(links, model.device),
    }


def _trace(model: SgsrlModel, inputs: dict[str, Tensor]) -> ModelProto:
    weights = dict(model.state_dict())
    shapes = [
        dict.fromkeys(range(tensor.ndim - _FIXED_DIMENSIONS.get(name, 0)), torch.export.Dim.AUTO)
        for name, tensor in inputs.items()
    ]
    logging.disable(logging.WARNING)  # Hide the exporter's advice, on which a user cannot act.
    try:
        with warnings.catch_warnings(action="ignore"):
            program: Any = torch.onnx.export(
                _WithWeights(model, list(inputs), list(weights)).eval(),
                ([tensor.contiguous() for tensor in inputs.values()], list(weights.values())),
                input_names=[*inputs, *weights],
                output_names=list(model(**inputs)),
                dynamic_shapes=(shapes, [None] * len(weights)),
                dynamo=True,
                opset_version=op.version,
                custom_translation_table={_ATTENTION: attention},
                optimize=False,  # This would fuse rotary embeddings in a way that fails on a batch.
                verbose=False,
            )
            optimize_ir(program.model)
    finally:
        logging.disable(logging.NOTSET)
    return cast(ModelProto, program.model_proto)
