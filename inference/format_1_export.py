"""Runs an export of format 1, which has its encoder in graphs and all else in torch."""

import re
from pathlib import Path
from typing import Any, Self, cast

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from ..configuration_sgsrl import SgsrlConfig
from ..core.network.predicate_passes import PairPass, UpperPass, gather
from ..core.runtime.export_scorer import count_cores, open_session, run
from ..core.storage.model_files import ENCODER_ONLY_FILES
from ..core.storage.upgrades import WEIGHT_NAMES
from ..modeling_sgsrl import SgsrlModel


class _PairGraph(PairPass):
    session: Any

    def forward(
        self,
        encoder: Any,
        norm: nn.Module,
        inputs: dict[str, Tensor],
        hint: Tensor | None,
        trees: object,
    ) -> Tensor:
        return gather(_run(self.session, **inputs), inputs["word_starts"])


class _UpperGraph(UpperPass):
    session: Any

    def encode_upper(self, encoder: Any, states: Tensor, bias: Tensor) -> Tensor:
        return _run(self.session, states=states, bias=bias)


class Format1Export(SgsrlModel):
    """Runs the encoder in ONNX Runtime and the rest in torch. It can only label."""

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        with torch.device("meta"):
            model = cls(SgsrlConfig.from_pretrained(folder))
        model.encoder = None
        *graphs, layers = ENCODER_ONLY_FILES
        predicate_pass: Any = model.predicate_pass
        predicate_pass.__class__ = _UpperGraph if model.config.shared_layers else _PairGraph
        model.session, predicate_pass.session = (
            open_session(file, (folder / file).read_bytes(), {}, count_cores()) for file in graphs
        )
        weights = load_file(folder / layers)
        for pattern, renamed in WEIGHT_NAMES.items():
            weights = {re.sub(pattern, renamed, name): tensor for name, tensor in weights.items()}
        model.load_state_dict(weights, assign=True)
        return cast(Self, model.train(False))

    def _encode_sentences(self, input_ids: Tensor, attention_mask: Tensor) -> list[Tensor]:
        return [_run(self.session, input_ids=input_ids, attention_mask=attention_mask)]

    def get_input_embeddings(self) -> Any:
        # This is None after loading. Only layers that format 1 does not have would then read it.
        return self.encoder and self.encoder.get_input_embeddings()


def _run(session: Any, **inputs: Tensor) -> Tensor:
    arrays = {name: tensor.numpy() for name, tensor in inputs.items()}
    return torch.from_numpy(run(session, None, arrays)[0])
