"""The head that tells whether a predicate is a verb, an auxiliary, a noun or an adjective."""

from collections.abc import Sequence
from typing import Any

from ..arrays import UNKNOWN, Floats, Integers
from ..schema import PARTS_OF_SPEECH, Frame, Record
from ..settings import Settings
from .base import FrameHead


class PartsOfSpeech(FrameHead):
    def make_layer(self, hidden_size: int, settings: Settings) -> Any:
        from torch import nn

        return nn.Linear(hidden_size, len(PARTS_OF_SPEECH))

    def label(self, frame: Frame) -> int:
        return (
            PARTS_OF_SPEECH.index(pos) if (pos := frame.get("pos")) in PARTS_OF_SPEECH else UNKNOWN
        )

    def decode(self, logits: Floats, heads: Integers, settings: Settings) -> list[str]:
        return [PARTS_OF_SPEECH[index] for index in logits.argmax(1).tolist()]

    def learnt_setting(
        self, train: Sequence[Record], weight: float, processor: Any, saved: Settings | None
    ) -> Any:
        """A frame with a part of speech also gets a lemma, so the lexicon must have lemmas."""
        has_lemmas = processor.examples.lexicon.has_lemmas
        return super().learnt_setting(train, weight if has_lemmas else 0, processor, saved)
