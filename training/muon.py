"""Trains the large weight matrices with Muon (Jordan et al., 2024), and the rest with AdamW."""

from itertools import islice
from typing import Any

import torch
from torch.optim import Optimizer

# Smaller matrices are embeddings or classifiers, which Muon is not made for.
_MIN_SIDE = 128


class MuonBeside(Optimizer):
    """Takes the large matrices out of another optimizer, and steps both as one."""

    def __init__(self, other: Optimizer, learning_rate: float, weight_decay: float) -> None:
        matrices: list[torch.Tensor] = []
        for group in other.param_groups:
            matrices += filter(_is_large_matrix, group["params"])
            group["params"] = [each for each in group["params"] if not _is_large_matrix(each)]
        muon = torch.optim.Muon(
            [{"params": matrices}], learning_rate, weight_decay, adjust_lr_fn="match_rms_adamw"
        )
        self._parts = [other, muon]
        super().__init__(other.param_groups + muon.param_groups, {})

    def step(self, closure: Any = None) -> Any:
        # Resuming replaces this optimizer's groups and state, so the parts get them at each step.
        groups = iter(self.param_groups)
        for part in self._parts:
            part.param_groups, part.state = list(islice(groups, len(part.param_groups))), self.state
            part.step()


def _is_large_matrix(parameter: torch.Tensor) -> bool:
    return parameter.ndim == 2 and min(parameter.shape) >= _MIN_SIDE
