"""The biaffine head scorer (Dozat and Manning, 2017).

In a (words, words) matrix of arcs the row is the dependent and the column its head. The diagonal
stands for the root.
"""

import torch
from torch import Tensor, nn

from ..arrays import IMPOSSIBLE
from .predicate_passes import distances

_WIDTH = 256
_MAX_DISTANCE = 16


class HeadScorer(nn.Module):
    def __init__(self, hidden_size: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Sequential(
            nn.Linear(hidden_size, 2 * _WIDTH), nn.GELU(), nn.Dropout(dropout)
        )
        self.bilinear = nn.Linear(_WIDTH, _WIDTH)
        self.root = nn.Linear(_WIDTH, 1)
        self.distance = nn.Linear(_WIDTH, 2 * _MAX_DISTANCE + 1)

    def forward(self, states: Tensor, word_mask: Tensor) -> Tensor:
        """Return log p(head | word), (sentences, words, words)."""
        dependents, heads = self.project(states).chunk(2, -1)
        positions = torch.arange(states.shape[1], device=states.device)
        buckets = distances(positions, positions, _MAX_DISTANCE)
        scores = self.bilinear(dependents) @ heads.mT / _WIDTH**0.5
        scores = scores + self.distance(dependents).gather(2, buckets.expand_as(scores))
        scores = torch.where(buckets == _MAX_DISTANCE, self.root(dependents), scores).float()
        return scores.masked_fill(~word_mask[:, None], IMPOSSIBLE).log_softmax(2)
