"""Finds the head word of a span in a dependency tree."""

from collections import Counter
from collections.abc import Sequence


def span_head(heads: Sequence[int], start: int, end: int) -> int:
    """Return the position, from 0, of the span's head word. `heads` count from 1.

    If the span is not a subtree, several of its words have heads outside it. We take the one with
    the most words of the span below it. A tie goes to the highest in the tree, then to the last.
    """
    tops = [word for word in range(start, end) if not start < heads[word] <= end]
    if len(tops) == 1:
        return tops[0]
    top_of = {top: top for top in tops}
    sizes = Counter(_climb(heads, word, top_of, step=0) for word in range(start, end))
    depths = {-1: 0}
    return max(tops, key=lambda top: (sizes[top], -_climb(heads, top, depths, step=1), top))


def _climb(heads: Sequence[int], word: int, known: dict[int, int], *, step: int) -> int:
    """Return the value of the nearest known ancestor, plus `step` for each arc up to it.

    The words on the way are added to `known`, so that all the calls together take linear time.
    """
    path = []
    while word not in known:
        path.append(word)
        word = heads[word] - 1
    for below in reversed(path):
        known[below], word = known[word] + step, below
    return known[word]
