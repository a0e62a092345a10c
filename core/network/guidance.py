"""Syntax guidance (Wang, 2020, section 4.1): which words a word attends to, and that attention.

A tree is a matrix of arcs, in which row i holds 1 at word i's head. The same formulas take a
matrix of head probabilities, and then give a mask of weights between 0 and 1.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from ..arrays import IMPOSSIBLE, UNKNOWN


class Trees(NamedTuple):
    arcs: Tensor  # (rows, words, words): j is i's head
    reach: Tensor  # (rows, words, words): j is i or an ancestor of i

    @classmethod
    def from_arcs(cls, arcs: Tensor, lengths: Tensor, longest: int) -> "Trees":
        """Follow the arcs upward by repeated squaring, in O(words³ log longest)."""
        reach = arcs + _identity(arcs)
        power = arcs
        with torch.autocast(arcs.device.type, enabled=False):
            for doubling in range(1, (longest - 1).bit_length()):
                # Head probabilities can form cycles, so more steps would change the result. Each
                # sentence therefore stops at its length, whatever else is in the batch.
                power = (power @ power) * (lengths > 2**doubling)[:, None, None]
                reach = (reach + reach @ power).clamp(max=1)
        return cls(arcs, reach)

    def select(self, rows: Tensor) -> "Trees":
        return Trees(self.arcs[rows], self.reach[rows])


def arc_matrices(heads: Tensor, lengths: Tensor, head_scores: Tensor | None) -> Tensor:
    """Return (sentences, words, words) arcs. Where heads are unknown, `head_scores` give them."""
    words = torch.arange(heads.shape[1], device=heads.device)
    arcs = (heads[..., None] == words + 1).float()
    if head_scores is not None:
        arcs = torch.where(heads[..., None] == UNKNOWN, head_scores.detach().exp(), arcs)
    return arcs * (words < lengths[:, None])[..., None] * (1 - _identity(arcs))


def guidance_mask(guidance: str, trees: Trees, positions: Tensor) -> Tensor:
    """Return the thesis's matrix I for predicates at `positions`: (predicates, words, words).

    `guidance` must be one that uses a tree.
    """
    arcs, reach = trees
    rows = torch.arange(positions.shape[0], device=positions.device)
    below = reach.mT[rows, positions]  # (predicates, words): the predicate and its descendants
    match guidance:
        case "parent":
            mask = arcs
        case "tree":
            mask = reach
        case "predicate":
            mask = reach * below[:, None]
        case "subclause":
            mask = below[:, :, None] * below[:, None]
        case "path":
            above = reach[rows, positions][:, None]
            shared = reach * above
            lowest_shared = (shared - shared @ arcs).clamp(min=0)
            mask = (reach + above - 2 * shared + lowest_shared).clamp(0, 1)
    return mask * (1 - _identity(arcs))


def guided_weights(states: Tensor, mask: Tensor, word_mask: Tensor, softmax: str) -> Tensor:
    """Return the attention weights, (predicates, words, words). An empty row gets zeros.

    With `softmax="all"` these are the p·I of equations 4.1 to 4.3. With `"allowed"` the softmax
    runs over the allowed words only.
    """
    scores: Tensor = (states @ states.mT).float() / states.shape[2] ** 0.5
    mask = mask * word_mask[:, None]
    if softmax == "all":
        return scores.masked_fill(~word_mask[:, None], IMPOSSIBLE).softmax(2) * mask
    prior = mask.clamp(min=1e-20).log().masked_fill(mask <= 0, IMPOSSIBLE)
    return (scores + prior).softmax(2) * mask.sum(2, keepdim=True).clamp(max=1)


def _identity(arcs: Tensor) -> Tensor:
    words = torch.arange(arcs.shape[1], device=arcs.device)
    return (words == words[:, None]).to(arcs.dtype)
