"""The two predicate passes that use the encoder's layers.

The model calls these and `NarrowPass` with the same arguments, and each reads those that it needs.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .encoder import padding_bias, run_upper

_MAX_DISTANCE = 8
# Keeps the predicate's state from outweighing a word's state before training has begun.
_PREDICATE_SCALE = 0.3


class PairPass(nn.Module):
    """As in the thesis, the whole encoder reads `[CLS] sentence [SEP] predicate [SEP]`."""

    def __init__(self, embedding: int, hidden: int, *, marks_predicate: bool) -> None:
        super().__init__()
        self.input_width, self.output_width = embedding, hidden
        self.mark = nn.Embedding(2, embedding) if marks_predicate else None

    def forward(
        self,
        encoder: Any,
        norm: nn.Module,
        inputs: dict[str, Tensor],
        hint: Tensor | None,
        trees: object,
    ) -> Tensor:
        """Return (predicates, words, hidden)."""
        embeddings = encoder.get_input_embeddings()(inputs["input_ids"])
        if self.mark is not None:
            embeddings = embeddings + self.mark(inputs["marks"])
        if hint is not None:
            embeddings = embeddings + hint
        masks = {key: inputs[key] for key in ("attention_mask", "token_type_ids") if key in inputs}
        return gather(encoder(inputs_embeds=embeddings, **masks)[0], inputs["word_starts"])


class UpperPass(nn.Module):
    """The layers from `split` on read the lower layers' states, with the predicate marked."""

    def __init__(self, hidden: int, split: int) -> None:
        super().__init__()
        self.input_width = self.output_width = hidden
        self.split = split
        self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, hidden)
        self.projection = nn.Linear(hidden, hidden, bias=False)

    def forward(
        self,
        encoder: Any,
        norm: nn.Module,
        inputs: dict[str, Tensor],
        hint: Tensor | None,
        trees: object,
    ) -> Tensor:
        """Return (predicates, words, hidden)."""
        word_mask, positions = inputs["word_mask"], inputs["positions"]
        states = inputs["states"][inputs["sentence_of"]]  # (predicates, 1 + words, hidden)
        words = torch.arange(word_mask.shape[1], device=positions.device)
        marks = self.distance(distances(words, positions, _MAX_DISTANCE))
        predicate = self.projection(norm(gather(states, 1 + positions[:, None]))) * _PREDICATE_SCALE
        marks = marks + (predicate if hint is None else predicate + hint)
        bias = padding_bias(functional.pad(word_mask.long(), (1, 0), value=1), states.dtype)
        states = states + functional.pad(marks, (0, 0, 1, 0))
        return self.encode_upper(encoder, states, bias)[:, 1:]

    def encode_upper(self, encoder: Any, states: Tensor, bias: Tensor) -> Tensor:
        return run_upper(encoder, states, bias, self.split)


def distances(words: Tensor, origins: Tensor, limit: int) -> Tensor:
    """Return each word's offset from each origin, as 0 to 2 × `limit`: (origins, words)."""
    return (words - origins[:, None]).clamp(-limit, limit) + limit


def gather(states: Tensor, positions: Tensor) -> Tensor:
    """Pick (rows, n) positions from (rows, positions, hidden) states."""
    return states[torch.arange(states.shape[0], device=states.device)[:, None], positions]
