"""The best single-rooted tree under a sentence's head scores.

In a (words, words) matrix of scores the row is the dependent and the column its head. The diagonal
stands for the root.
"""

import numpy as np
from numpy.typing import NDArray


def best_trees(scores: NDArray[np.float32], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return each sentence's heads, counted from 1: (sentences, words), with 0 on padding.

    Each word's best head usually gives a tree already. Only the other sentences are searched.
    """
    positions = np.arange(scores.shape[1])
    is_word = positions < lengths[:, None]
    columns = np.where(is_word, scores.argmax(2), positions)
    is_root = columns == positions
    tops = columns  # Each word's highest ancestor, found by repeated doubling.
    for _ in range(len(positions).bit_length()):
        tops = np.take_along_axis(tops, tops, 1)
    is_tree = np.take_along_axis(is_root, tops, 1).all(1) & ((is_root & is_word).sum(1) == 1)
    for row in np.flatnonzero(~is_tree):
        length = lengths[row]
        columns[row, :length] = _single_rooted(scores[row, :length, :length].astype(np.float64))
    return np.where(columns == positions, 0, columns + 1)


def _single_rooted(scores: NDArray[np.float64]) -> NDArray[np.intp]:
    words = np.arange(len(scores))
    graph = np.full((len(words) + 1, len(words) + 1), -np.inf)  # Node 0 is the root.
    graph[1:, 1:] = scores
    graph[1:, 0] = scores.diagonal()
    np.fill_diagonal(graph, -np.inf)
    heads = _arborescence(graph.copy())
    if (heads[1:] == 0).sum() > 1:
        # If a root arc costs more than any tree can gain by it, the best tree has only one.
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
