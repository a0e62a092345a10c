"""Cuts a sentence that is too long for the encoder into windows, and joins their trees again."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

# This is far longer than a real sentence, but keeps the cost of labelling a huge one low.
WINDOW_SUBWORDS = 192


class Window(NamedTuple):
    """The words that the encoder sees, and those in their middle that this window labels."""

    start: int
    end: int
    middle_start: int
    middle_end: int

    def keep_middle(self, values: list[int], filler: int) -> list[int]:
        """Cut a sentence's values to this window, with `filler` outside its middle."""
        before, after = self.middle_start - self.start, self.end - self.middle_end
        return [filler] * before + values[self.middle_start : self.middle_end] + [filler] * after

    def middle_of(self, values: Any) -> Any:
        """Cut this window's values down to those of the words that it labels."""
        return values[self.middle_start - self.start : self.middle_end - self.start]


def cut_windows(sizes: Sequence[int], limit: int) -> list[Window]:
    """Cover words of these sizes with windows of at most `limit` subwords.

    Every word lies in the middle of exactly one window, with at least about a quarter of a window
    as context on each side. No word may be larger than the limit.
    """
    offsets = [0, *accumulate(sizes)]
    words = len(sizes)
    if offsets[-1] <= limit:
        return [Window(0, words, 0, words)]
    limit = min(limit, WINDOW_SUBWORDS)
    windows = []
    middle_start = 0
    while middle_start < words:
        middle_end = max(
            bisect_right(offsets, offsets[middle_start] + limit // 2) - 1, middle_start + 1
        )
        spare = limit - (offsets[middle_end] - offsets[middle_start])
        start = bisect_left(offsets, min(offsets[middle_start] - spare // 2, offsets[-1] - limit))
        end = bisect_right(offsets, offsets[start] + limit) - 1
        windows.append(Window(start, end, middle_start, middle_end))
        middle_start = middle_end
    return windows


def join_heads(windows: Sequence[Window], trees: Sequence[Sequence[int]]) -> list[int]:
    """Join the windows' trees into one. Heads count from 1, in each window and in the result.

    A word whose head belongs to a later window takes its nearest ancestor that does not, so no
    cycle can cross windows. The first word that is left without a head becomes the root, and the
    head of all later ones.
    """
    heads: list[int] = []
    root = 0
    for window, tree in zip(windows, trees, strict=True):
        for word in range(window.middle_start, window.middle_end):
            head = tree[word - window.start]
            while head and window.start + head > window.middle_end:
                head = tree[head - 1]
            heads.append(window.start + head if head else root)
            if not heads[-1]:
                root = word + 1
    return heads
