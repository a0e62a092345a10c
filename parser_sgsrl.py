"""The biaffine head scorer (Dozat and Manning, 2017), and the best tree under its scores.

In a (words, words) matrix of arcs the row is the dependent and the column its head. The diagonal
stands for the root.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .crf_sgsrl import IMPOSSIBLE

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
        offsets = positions - positions[:, None]
        buckets = offsets.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE
        scores = self.bilinear(dependents) @ heads.mT / _WIDTH**0.5
        scores = scores + self.distance(dependents).gather(2, buckets.expand_as(scores))
        scores = torch.where(offsets == 0, self.root(dependents), scores).float()
        return scores.masked_fill(~word_mask[:, None], IMPOSSIBLE).log_softmax(2)


def heads_to_columns(heads: Tensor) -> Tensor:
    """Turn heads counted from 1 into columns of an arc matrix; any other goes on the diagonal."""
    return torch.where(heads > 0, heads - 1, torch.arange(heads.shape[1], device=heads.device))


@torch.no_grad()
def best_trees(scores: Tensor, word_mask: Tensor) -> Tensor:
    """Return the heads of each sentence's best single-rooted tree, (sentences, words).

    Each word's best head usually gives a tree already. Only the other sentences are searched.
    """
    positions = torch.arange(scores.shape[1], device=scores.device)
    columns = torch.where(word_mask, scores.argmax(2), positions)
    is_root = columns == positions
    tops = columns
    for _ in range(len(positions).bit_length()):
        tops = tops.gather(1, tops)
    is_tree = is_root.gather(1, tops).all(1) & ((is_root & word_mask).sum(1) == 1)

    broken = (~is_tree).nonzero()[:, 0]
    if len(broken):
        mended = columns[broken].cpu().numpy()
        matrices = scores[broken].cpu().double().numpy()
        for row, length in enumerate(word_mask[broken].sum(1).tolist()):
            mended[row, :length] = _single_rooted(matrices[row, :length, :length])
        columns[broken] = torch.from_numpy(mended).to(columns.device)
    return torch.where(columns == positions, 0, columns + 1)


def _single_rooted(scores: NDArray[np.float64]) -> NDArray[np.intp]:
    words = np.arange(len(scores))
    graph = np.full((len(words) + 1, len(words) + 1), -np.inf)  # Node 0 is the root.
    graph[1:, 1:] = scores
    graph[1:, 0] = scores.diagonal()
    np.fill_diagonal(graph, -np.inf)
    heads = _arborescence(graph.copy())
    if (heads[1:] == 0).sum() > 1:
        # Once a root arc costs more than any tree can gain, the best tree has only one.
        graph[1:, 0] -= 1 + len(words) * np.ptp(scores)
        heads = _arborescence(graph)
    return np.where(heads[1:] == 0, words, heads[1:] - 1)


def _arborescence(graph: NDArray[np.float64]) -> NDArray[np.intp]:
    """Chu-Liu-Edmonds in O(nodes²), contracting each cycle in place into its first node."""
    nodes = np.arange(len(graph))
    heads: NDArray[np.intp] = graph.argmax(1)
    finished = {0}
    contractions = []
    for first in range(1, len(graph)):
        walk: dict[int, None] = {}
        node = first
        while node not in finished:
            if node not in walk:
                walk[node] = None
                node = int(heads[node])
                continue
            members = [walk.popitem()[0]]
            while members[-1] != node:
                members.append(walk.popitem()[0])
            cycle = np.array(members[::-1])
            entering = graph[cycle] - graph[cycle, heads[cycle]][:, None]
            leaving = graph[:, cycle]
            contractions.append(
                (cycle, heads[cycle], cycle[entering.argmax(0)], cycle[leaving.argmax(1)])
            )
            graph[node], graph[:, node] = entering.max(0), leaving.max(1)
            graph[:, cycle[1:]] = graph[node, node] = -np.inf
            merged = nodes.copy()
            merged[cycle] = node
            heads = merged[heads]
            heads[node] = graph[node].argmax()
            finished.update(members[:-1])
        finished.update(walk)

    for cycle, cycle_heads, entered_at, left_from in reversed(contractions):
        outside = heads[cycle[0]]
        heads = np.where(heads == cycle[0], left_from, heads)
        heads[cycle] = cycle_heads
        heads[entered_at[outside]] = outside
    return heads
