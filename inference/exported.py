"""A model whose encoder runs in ONNX Runtime. All else is `SgsrlModel`'s own code."""

import os
from typing import Any, Self

import torch
from safetensors.torch import load_file
from torch import Tensor
from transformers.utils.hub import cached_file

from ..configuration_sgsrl import SgsrlConfig
from ..modeling_sgsrl import SgsrlModel
from ..records_sgsrl import InputError

# An export's config has this key, with the type of the encoder's weights.
EXPORT_KEY = "onnx_weights"
SENTENCE_GRAPH = "sentences.onnx"
PREDICATE_GRAPH = "predicates.onnx"
OTHER_WEIGHTS = "layers.safetensors"


def import_runtime() -> Any:
    """Import ONNX Runtime, without the usage reports that it sends by default."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    except ImportError as error:
        raise InputError(
            "ONNX exports need the extra 'onnx': in the checkout, pip install '.[onnx]'"
        ) from error
    return onnxruntime


class ExportedModel(SgsrlModel):
    """Labels on the CPU. It cannot be trained or saved again."""

    graphs: dict[str, Any]

    @classmethod
    def from_export(cls, name: str, **options: Any) -> Self:
        runtime = import_runtime()
        with torch.device("meta"):
            model = cls(SgsrlConfig.from_pretrained(name, **options))
        del model.encoder
        weights = load_file(str(cached_file(name, OTHER_WEIGHTS, **options)))
        model.load_state_dict(weights, assign=True)

        settings = runtime.SessionOptions()
        settings.intra_op_num_threads = torch.get_num_threads()
        # Idle threads would otherwise spin on the cores that torch needs between two calls.
        settings.add_session_config_entry("session.force_spinning_stop", "1")
        model.graphs = {
            graph: runtime.InferenceSession(
                cached_file(name, graph, **options), settings, ["CPUExecutionProvider"]
            )
            for graph in (SENTENCE_GRAPH, PREDICATE_GRAPH)
        }
        model.train(False)
        return model

    def encode_sentences(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        return self._run(SENTENCE_GRAPH, input_ids=input_ids, attention_mask=attention_mask)

    def encode_pairs(self, marks: Tensor, input_ids: Tensor, **inputs: Tensor) -> Tensor:
        return self._run(PREDICATE_GRAPH, marks=marks, input_ids=input_ids, **inputs)

    def encode_upper(self, states: Tensor, bias: Tensor) -> Tensor:
        return self._run(PREDICATE_GRAPH, states=states, bias=bias)

    def _run(self, graph: str, **inputs: Tensor) -> Tensor:
        session = self.graphs[graph]
        arrays = {used.name: inputs[used.name].detach().numpy() for used in session.get_inputs()}
        return torch.from_numpy(session.run(None, arrays)[0])
