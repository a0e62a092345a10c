"""Scores for the labeller with the torch model, on whatever device it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from .examples_sgsrl import Batch
from .modeling_sgsrl import SgsrlModel, on_device, on_host
from .records_sgsrl import InputError
from .runs_sgsrl import Budget
from .viterbi_sgsrl import Floats


class TorchScorer:
    """Make a new one after changing the model's config or CRF, as it keeps a copy of both.

    Without a `dtype`, it computes in bfloat16 on a GPU that has it natively, and else in float32.
    """

    workers = 1  # torch shares each product among its own threads.

    def __init__(self, model: SgsrlModel, *, dtype: torch.dtype | None = None) -> None:
        self.model = model
        self.settings, self.crf = model.config.settings, model.crf.arrays()
        self.budget = Budget.for_device(model.device.type)
        self.dtype = dtype or (torch.bfloat16 if _has_bfloat16(model.device) else torch.float32)

    def score_sentences(self, inputs: Batch) -> tuple[dict[str, Floats], dict[str, Any]]:
        with self._scoring():
            shared = self.model.score_sentences(**on_device(inputs, self.model.device))
        return on_host(shared), shared

    def score_frames(self, inputs: dict[str, Any], output: str) -> Floats:
        with self._scoring():
            scores = self.model.score_frames(**on_device(inputs, self.model.device))
        array: Floats = scores[output].cpu().numpy()
        return array

    @contextmanager
    def _scoring(self) -> Iterator[None]:
        if self.model.training:
            raise InputError("a model in training mode labels at random: call model.eval() first")
        is_mixed = self.dtype != torch.float32
        precision = torch.autocast(
            self.model.device.type, self.dtype if is_mixed else None, is_mixed
        )
        with torch.inference_mode(), precision:
            yield


def _has_bfloat16(device: torch.device) -> bool:
    if device.type != "cuda":
        return False
    with torch.cuda.device(device):
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
