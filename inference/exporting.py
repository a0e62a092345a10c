"""Writes a model's two encoder passes as ONNX graphs, beside the rest of its weights."""

import copy
import logging
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from ..encoder_sgsrl import padding_bias, pair_inputs
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import InputError
from .exported import (
    EXPORT_KEY,
    OTHER_WEIGHTS,
    PREDICATE_GRAPH,
    SENTENCE_GRAPH,
    ExportedModel,
    import_runtime,
)

# One ONNX file holds less than this.
_MAX_GRAPH_BYTES = 2**31


class _Pass(nn.Module):
    """One of the model's methods, with its named inputs in order."""

    def __init__(self, model: SgsrlModel, method: Callable[..., Tensor], names: list[str]) -> None:
        super().__init__()
        self.model, self.method, self.names = model, method, names

    def forward(self, inputs: list[Tensor]) -> Tensor:
        return self.method(**dict(zip(self.names, inputs, strict=True)))


def export(model: SgsrlModel, processor: SgsrlProcessor, folder: Path, *, int8: bool) -> None:
    """Write a folder that `load_labeller` opens. It appears whole or not at all."""
    if isinstance(model, ExportedModel):
        raise InputError("this model is an export already: give the model that it was made from")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists: give a new or an empty folder")
    if 4 * model.encoder.num_parameters() >= _MAX_GRAPH_BYTES:
        raise InputError("this encoder is too large to export: an ONNX file holds at most 2 GB")
    import_runtime()
    from .quantizing import quantize  # It needs the extra that was just checked for.

    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=folder.parent) as scratch:
        draft = Path(scratch, "model")
        processor.save_pretrained(draft)
        config = copy.deepcopy(model.config)
        setattr(config, EXPORT_KEY, "int8" if int8 else "float32")
        config.save_pretrained(draft)
        weights = model.state_dict().items()
        others = {name: tensor for name, tensor in weights if not name.startswith("encoder.")}
        save_file(others, draft / OTHER_WEIGHTS)
        with _quiet():
            for graph, (method, inputs) in _passes(model, processor).items():
                _write_graph(_Pass(model, method, list(inputs)).eval(), inputs, draft / graph)
                if int8:
                    quantize(draft / graph)
        draft.replace(folder)


def _passes(
    model: SgsrlModel, processor: SgsrlProcessor
) -> dict[str, tuple[Callable[..., Tensor], dict[str, Tensor]]]:
    """Give each graph's method, and a padded sample of its inputs."""
    batch = processor([{"words": ["a"] * words} for words in (5, 3, 2)])
    ids, mask = batch["input_ids"], batch["attention_mask"]
    sentences = (model.encode_sentences, {"input_ids": ids, "attention_mask": mask})
    if model.config.shared_layers:
        states = torch.zeros(*mask.shape, model.config.encoder_config.hidden_size)
        upper = {"states": states, "bias": padding_bias(mask, states.dtype)}
        return {SENTENCE_GRAPH: sentences, PREDICATE_GRAPH: (model.encode_upper, upper)}
    bounds = batch["word_starts"][:, 0], batch["word_ends"][:, 0]
    pairs = pair_inputs(model.config, ids, mask.sum(1), *bounds)
    pairs["marks"] = torch.zeros_like(pairs["input_ids"])
    return {SENTENCE_GRAPH: sentences, PREDICATE_GRAPH: (model.encode_pairs, pairs)}


def _write_graph(module: _Pass, inputs: dict[str, Tensor], path: Path) -> None:
    dynamic = torch.export.Dim.DYNAMIC
    shapes = [{0: dynamic, 3 if name == "bias" else 1: dynamic} for name in inputs]
    program = torch.onnx.export(
        module,
        (list(inputs.values()),),
        input_names=list(inputs),
        dynamic_shapes=(shapes,),
        dynamo=True,
        verbose=False,
    )
    assert program is not None
    # The exporter notes each node's Python stack, with local paths in it.
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()
    program.save(path, external_data=False)


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the exporter's advice, on which a user cannot act."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
