"""Cuts a sentence that is too long for the encoder into windows, and joins their trees again."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

# Far longer than real sentences, yet short enough that labelling an endless one stays cheap.
WINDOW_SUBWORDS = 192


class Window(NamedTuple):
    """The words that the encoder sees, and those in their middle that this window labels."""

    start: int
    end: int
    own_start: int
    own_end: int

    def owned(self, values: list[int], filler: int) -> list[int]:
        """Cut a sentence's values to this window, with `filler` for the words of another."""
        before, after = self.own_start - self.start, self.end - self.own_end
        return [filler] * before + values[self.own_start : self.own_end] + [filler] * after

    def middle_of(self, values: list[str]) -> list[str]:
        """Cut this window's values down to those of the words that it labels."""
        return values[self.own_start - self.start : self.own_end - self.start]


def cut_windows(sizes: Sequence[int], limit: int) -> list[Window]:
    """Cover words of these sizes with windows of at most `limit` subwords.

    Every word is owned by one window, with about a quarter of a window or more on either side of
    it. No word may be larger than the limit.
    """
    offsets = [0, *accumulate(sizes)]
    words = len(sizes)
    if offsets[-1] <= limit:
        return [Window(0, words, 0, words)]
    limit = min(limit, WINDOW_SUBWORDS)
    windows = []
    own_start = 0
    while own_start < words:
        own_end = max(bisect_right(offsets, offsets[own_start] + limit // 2) - 1, own_start + 1)
        spare = limit - (offsets[own_end] - offsets[own_start])
        start = bisect_left(offsets, min(offsets[own_start] - spare // 2, offsets[-1] - limit))
        end = bisect_right(offsets, offsets[start] + limit) - 1
        windows.append(Window(start, end, own_start, own_end))
        own_start = own_end
    return windows


def join_heads(windows: Sequence[Window], trees: Sequence[Sequence[int]]) -> list[int]:
    """Join the windows' trees into one. Heads count from 1, in each window and in the result.

    A word whose head belongs to a later window takes its nearest ancestor that does not, so no
    cycle can cross windows. A word left without a head hangs on the first such word, the root.
    """
    heads: list[int] = []
    root = 0
    for window, tree in zip(windows, trees, strict=True):
        for word in range(window.own_start, window.own_end):
            head = tree[word - window.start]
            while head and window.start + head > window.own_end:
                head = tree[head - 1]
            heads.append(window.start + head if head else root)
            if not heads[-1]:
                root = word + 1
    return heads
