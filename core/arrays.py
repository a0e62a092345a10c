"""The types of what the network reads: an example, and a padded batch of examples."""

from collections.abc import Sequence
from typing import Generic, NotRequired, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Array = TypeVar("Array")

# In a batch, this marks an input that the model must predict, or a label that the loss ignores.
UNKNOWN = -100
# Finite, so that a tag that cannot be reached gives a zero gradient and not NaN.
IMPOSSIBLE = -1e9

# One way to read a word as a predicate. A plain tuple is much faster to make than a named one:
# - the word's position;
# - the position of its particle, or else the word's own;
# - the sense, as an index into `Lexicon.senses`;
# - the parts of speech in which the word has this sense, as `PARTS` bits, or 0.
Candidate: TypeAlias = tuple[int, int, int, int]


class Example(TypedDict):
    """One window of one sentence: its row of a batch, as lists.

    An example has either no labels or all of them, with those of each output head.
    """

    window: list[int]
    input_ids: list[int]
    word_starts: list[int]
    word_ends: list[int]
    predicate_marks: list[int]
    heads: list[int]
    constituents: list[list[int]]
    candidates: Sequence[Candidate]
    labels: NotRequired[list[list[int]]]
    sense_labels: NotRequired[list[int]]
    # A teacher's probabilities of tags, for each frame and word.
    tag_scores: NotRequired[list[list[dict[str, float]]]]


class Arrays(TypedDict, Generic[Array]):
    """The model's arguments, in numpy or in torch. The loss ignores a negative label.

    A batch with labels also has a (sentences, words) array for each output head.
    """

    input_ids: Array  # (sentences, subwords), as is the mask
    attention_mask: Array
    word_starts: Array  # (sentences, words): each word's first subword
    word_ends: Array  # Exclusive; 0 on padding.
    predicate_marks: Array  # (sentences, words): 1, 0, or `UNKNOWN` for the model to decide
    heads: Array  # (sentences, words), counted from 1; a row of `UNKNOWN` for the model to parse
    constituents: Array  # (sentences, constituents, 2), for decoding against a parse
    candidates: Array  # (candidates, 5): a sentence, then a `Candidate` with a row of `sense_ids`
    sense_ids: Array  # (senses,). `RolesetTable` makes this and the next five.
    sense_counts: Array
    sense_numbers: Array
    sense_meanings: Array
    role_functions: Array
    role_meanings: Array
    labels: NotRequired[Array]  # (sentences, frames, words): the tags of each given predicate
    head_labels: NotRequired[Array]  # (sentences, words), as are the next two
    predicate_labels: NotRequired[Array]
    sense_labels: NotRequired[Array]  # The index of the right one among the word's candidates.


Batch: TypeAlias = Arrays[Integers]


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))
