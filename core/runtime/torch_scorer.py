"""Runs the torch model's scoring methods for the labeller, on the model's device."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..arrays import Floats
from ..errors import InputError
from ..features.grouping import Budget


class TorchScorer:
    """Without a `dtype`, it labels in bfloat16 on a GPU that has it natively, else in float32."""

    workers = 1  # torch already runs each product in several threads.

    def __init__(self, model: Any, *, dtype: torch.dtype | None = None) -> None:
        self.model, self.settings = model, model.config
        self.budget = Budget(1024, 1024) if model.device.type == "cpu" else Budget(16384, 32768)
        is_native = model.device.type == "cuda" and has_bfloat16(model.device)
        self.dtype = dtype or (torch.bfloat16 if is_native else torch.float32)

    @property
    def crf(self) -> Any:
        return self.model.crf.arrays()

    def use_threads(self, threads: int) -> None:
        torch.set_num_threads(threads)

    def score_sentences(self, inputs: Mapping[str, Any]) -> Any:
        return self._run(self.model.score_sentences, inputs)

    def score_frames(self, inputs: Mapping[str, Any], output: str) -> Any:
        return self._run(self.model.score_frames, inputs)[output]

    def run_linker(self, method: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
        with self.labelling():
            scores = self._run(getattr(self.model, method), inputs)
        return {name: self.to_numpy(tensor) for name, tensor in scores.items()}

    def _run(self, method: Callable[..., Any], inputs: Mapping[str, Any]) -> Any:
        # Avoid cuDNN's attention: its plan for each new shape takes longer than the batch.
        others = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
        with sdpa_kernel(others) if self.model.device.type == "cuda" else nullcontext():
            return method(**on_device(inputs, self.model.device))

    def zeros(self, shape: tuple[int, ...]) -> Tensor:
        return torch.zeros(shape, device=self.model.device)

    def to_numpy(self, scores: Tensor) -> Floats:
        return scores.detach().cpu().numpy()

    @contextmanager
    def labelling(self) -> Iterator[None]:
        if self.model.training:
            raise InputError("a model in training mode labels at random: call model.eval() first")
        is_mixed = self.dtype != torch.float32
        precision = torch.autocast(
            self.model.device.type, self.dtype if is_mixed else None, is_mixed
        )
        with torch.inference_mode(), precision:
            yield


def on_device(arrays: Mapping[str, Any], device: torch.device) -> dict[str, Tensor]:
    return {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}


def has_bfloat16(device: torch.device) -> bool:
    """Tell whether the device computes in bfloat16 natively."""
    if device.type == "cpu":
        return bool(torch.cpu._is_avx512_bf16_supported())
    if device.type != "cuda" or not torch.cuda.is_available():
        return False
    with torch.cuda.device(device):
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
