"""What an output head must provide: its layer, its labels, its loss and its decoding.

Labelling with an export imports every head, and must work without torch. A head therefore imports
torch only inside the methods that need it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..arrays import UNKNOWN, Floats, Integers
from ..schema import Frame, Record
from ..settings import Settings


@dataclass(frozen=True, kw_only=True)
class OutputHead(ABC):
    """A head that gives the record a list with one value for each word."""

    key: str  # Its key in a record or a frame, and the name of its loss term.
    layer_name: str  # The model's attribute for the layer, with which its saved weights begin.
    labels_key: str  # The key of its labels in a batch.
    logits_key: str  # The key of its logits in the sentence pass's outputs, in an export too.
    setting: str  # The key of config.json that is true if the model has this head.
    weight: float  # The default weight of its loss term.
    weight_flag: str = ""  # The training argument that replaces that weight, if there is one.

    @abstractmethod
    def make_layer(self, hidden_size: int, settings: Settings) -> Any:
        """Return a new `torch.nn.Module` that holds the head's weights."""

    @abstractmethod
    def labels(self, record: Record, classes: Sequence[str]) -> list[int]:
        """Return a label for each word of the sentence, or `UNKNOWN` where there is none.

        `classes` are those that the processor has saved for this head. Most heads have none there.
        """

    @abstractmethod
    def decode(self, logits: Floats, heads: Integers, settings: Settings) -> list[Any]:
        """Return a JSON value for each row of `logits`. `heads` holds each row's syntactic head."""

    def score(self, layer: Any, features: Any, arcs: Any) -> Any:
        """Return (sentences, words, classes) logits. `arcs` are as `arc_matrices` returns them."""
        return layer(features)

    def loss(self, logits: Any, labels: Any) -> Any:
        """Return the loss, summed over the words that have a label."""
        from torch.nn import functional

        return functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")

    def join(self, values: list[Any], record: Record) -> list[Any]:
        """Return the record's list, given the values that its windows decoded separately."""
        return values

    def is_in(self, settings: Settings | None) -> bool:
        """Tell whether the model with these settings has this head."""
        return bool(getattr(settings, self.setting, False))

    def weight_in(self, training_arguments: object) -> float:
        return getattr(training_arguments, self.weight_flag, self.weight)

    def learnt_setting(
        self, train: Sequence[Record], weight: float, processor: Any, saved: Settings | None
    ) -> Any:
        """Return the value of `setting` for a run on `train` that starts from the `saved` model.

        The head is switched on if the saved model has it, or if the data has labels for it.
        """
        labels = (label for record in train for label in self.labels(record, ()))
        return self.is_in(saved) or (weight > 0 and any(label != UNKNOWN for label in labels))


class FrameHead(OutputHead):
    """A head that gives each frame one value. It is learnt and decoded only at predicates."""

    @abstractmethod
    def label(self, frame: Frame) -> int:
        """Return the frame's label, or `UNKNOWN` if it has none."""

    def labels(self, record: Record, classes: Sequence[str]) -> list[int]:
        labels = {frame["predicate"]: self.label(frame) for frame in record.get("frames") or []}
        return [labels.get(word, UNKNOWN) for word in range(len(record["words"]))]
