"""A predicate pass made of new, narrow layers, which read the sentence's states and its tree."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..settings import NARROW_HEADS
from .encoder import padding_bias
from .guidance import Trees
from .predicate_passes import distances, gather
from .senses import ZeroEmbedding
from .transformer import BIAS_SCALE, TransformerLayer

_LAYERS = 2
_MAX_DISTANCE = 8
# The path from a word to the predicate goes up the tree, then down. Longer paths count as these.
_MAX_UP, _MAX_DOWN = 4, 3


class NarrowPass(nn.Module):
    """The encoder runs once for each sentence, and only these small layers for each predicate.

    A branch is a subtree attached to the predicate or to one of its ancestors. Most arguments are
    branches, so each word sees the top word of its branch, and which words are in the same branch.
    With a guidance that uses no tree, it sees neither.
    """

    def __init__(self, hidden: int, width: int) -> None:
        super().__init__()
        self.input_width = self.output_width = width
        self.word = nn.Linear(hidden, 3 * width)
        self.predicate = nn.Linear(hidden, 2 * width)
        self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, width)
        self.place = nn.Linear((_MAX_UP + 1) * (_MAX_DOWN + 1) + 2, width, bias=False)
        self.layers = nn.ModuleList(_Layer(width) for _ in range(_LAYERS))
        self.norm = nn.LayerNorm(width)

    def forward(
        self,
        encoder: object,
        norm: nn.Module,
        inputs: dict[str, Tensor],
        hint: Tensor | None,
        trees: Trees | None,
    ) -> Tensor:
        """Return (predicates, words, width)."""
        word_mask, rows, positions = inputs["word_mask"], inputs["sentence_of"], inputs["positions"]
        features = norm(inputs["states"][:, 1:])
        word_states, factors, as_top = (part[rows] for part in self.word(features).chunk(3, 2))
        predicate, factor = self.predicate(features[rows, positions][:, None]).chunk(2, 2)
        states, same_branch = word_states + factors * factor, None
        if trees:
            tops, same_branch, places = _branches(trees, positions)
            states = states + tops.to(word_states.dtype) @ as_top
        states = states + (predicate if hint is None else predicate + hint)
        words = torch.arange(word_mask.shape[1], device=positions.device)
        states = states + self.distance(distances(words, positions, _MAX_DISTANCE))
        if trees:
            states = states + self.place(places) * BIAS_SCALE
        gaps = distances(words, words, _MAX_DISTANCE)
        padding = padding_bias(word_mask, word_states.dtype)
        for layer in self.layers:
            states = layer(states, cast(_Layer, layer).bias(gaps, same_branch, padding))
        return cast(Tensor, self.norm(states))


class _Layer(TransformerLayer):
    """A layer whose attention has biases for distance and for shared branches."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 2 * width)
        self.distance_bias = ZeroEmbedding(2 * _MAX_DISTANCE + 1, NARROW_HEADS)
        self.branch_bias = ZeroEmbedding(1, NARROW_HEADS)

    def bias(self, gaps: Tensor, same_branch: Tensor | None, padding: Tensor) -> Tensor:
        bias: Tensor = (self.distance_bias(gaps) * BIAS_SCALE).permute(2, 0, 1) + padding
        if same_branch is None:
            return bias
        return bias + same_branch[:, None] * (self.branch_bias.weight * BIAS_SCALE)[..., None, None]


def _branches(trees: Trees, positions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Describe each word's place relative to the predicate. Soft arcs give soft values.

    Returns:
        tops: (predicates, words, words), whether j is the top word of i's branch.
        same_branch: (predicates, words, words), whether i and j lie in one branch.
        places: (predicates, words, features), the path's shape, and whether a branch ends here.
    """
    arcs, reach = trees
    with torch.autocast(arcs.device.type, enabled=False):
        above = gather(reach, positions[:, None])  # (predicates, 1, words)
        shared = reach @ above.mT
        up, down = reach.sum(2, keepdim=True) - shared, above.sum(2, keepdim=True) - shared
        tops = reach * ((1 - above) * (above @ arcs.mT))
        joined = (tops[:, 1:] * tops[:, :-1]).sum(2, keepdim=True)
        shapes = _soft_one_hot(up, _MAX_UP)[..., None] * _soft_one_hot(down, _MAX_DOWN)[:, :, None]
        sides = functional.pad(joined, (0, 0, 1, 0)), functional.pad(joined, (0, 0, 0, 1))
        return tops, (tops @ tops.mT).clamp(max=1), torch.cat([shapes.flatten(2), *sides], 2)


def _soft_one_hot(counts: Tensor, limit: int) -> Tensor:
    """Spread each (..., 1) count over the two nearest of the whole numbers up to `limit`."""
    numbers = torch.arange(limit + 1, device=counts.device)
    return (1 - (counts.clamp(max=limit) - numbers).abs()).clamp(min=0)
