"""The head that gives the probability that a frame's event happened."""

from typing import Any

from ..arrays import UNKNOWN, Floats, Integers, sigmoid
from ..schema import Frame
from ..settings import Settings
from .base import FrameHead

_WIDTH = 128
_LABEL_SCALE = 1000  # A batch holds only integers, so a label is a probability in thousandths.


class Happened(FrameHead):
    def make_layer(self, hidden_size: int, settings: Settings) -> Any:
        from torch import nn

        return nn.Sequential(nn.Linear(hidden_size, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 1))

    def score(self, layer: Any, features: Any, arcs: Any) -> Any:
        """Return one logit for each word: (sentences, words)."""
        return layer(features)[..., 0]

    def label(self, frame: Frame) -> int:
        return UNKNOWN if frame.get("happened") is None else round(_LABEL_SCALE * frame["happened"])

    def loss(self, logits: Any, labels: Any) -> Any:
        from torch.nn import functional

        return functional.binary_cross_entropy_with_logits(
            logits, labels.clamp(min=0) / _LABEL_SCALE, (labels >= 0).float(), reduction="sum"
        )

    def decode(self, logits: Floats, heads: Integers, settings: Settings) -> list[float]:
        return [round(probability, 4) for probability in sigmoid(logits).tolist()]
