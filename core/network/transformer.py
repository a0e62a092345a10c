"""The small Transformer layer of the networks that we add to the encoder."""

from typing import cast

from torch import Tensor, nn
from torch.nn import functional

from ..settings import NARROW_HEADS

# Adam moves a weight by only about the learning rate in a step, but a bias on attention scores
# must grow to several units. Scaling it lets it get there sooner.
BIAS_SCALE = 4.0


class TransformerLayer(nn.Module):
    """A layer with pre-normalisation, whose caller adds a bias to the attention scores."""

    def __init__(self, width: int, inner_width: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.project = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, inner_width),
            nn.ReLU(),
            nn.Linear(inner_width, width),
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        """Take (rows, positions, width) states and a (rows, heads, positions, positions) bias."""
        queries, keys, values = (
            part.unflatten(2, (NARROW_HEADS, -1)).transpose(1, 2)
            for part in self.project(self.norm(states)).chunk(3, 2)
        )
        attended = functional.scaled_dot_product_attention(queries, keys, values, bias)
        states = states + self.dropout(self.output(attended.transpose(1, 2).flatten(2)))
        return cast(Tensor, states + self.dropout(self.feed_forward(states)))
