"""The arrays between words and the network: what an example and a batch hold."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, NotRequired, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
Array = TypeVar("Array")

# In a batch: an input for the model to predict, or a label not to learn from.
UNKNOWN = -100
# Finite, so that a tag that cannot be reached gives a zero gradient and not NaN.
IMPOSSIBLE = -1e9
CERTAIN = 1000


class Candidate(NamedTuple):
    """One way to read a word as a predicate."""

    word: int
    partner: int  # The position of its particle, or else the same as `word`.
    sense: int  # An index into `Lexicon.senses`.
    parts: int  # The bits of `PARTS` by which the form reaches the sense; 0 if unknown.


class Labels(TypedDict, total=False):
    """What an example teaches. All kinds come together."""

    labels: list[list[int]]
    head_labels: list[int]
    predicate_labels: list[int]
    sense_labels: list[int]
    pos_labels: list[int]
    relation_labels: list[int]
    happened_labels: list[int]


class Example(Labels):
    """One window of one sentence: its row of a batch, as lists."""

    window: list[int]
    input_ids: list[int]
    word_starts: list[int]
    word_ends: list[int]
    predicate_marks: list[int]
    heads: list[int]
    constituents: list[list[int]]
    candidates: Sequence[Candidate]
    tag_scores: NotRequired[list[list[dict[str, float]]]]  # A teacher's, for each frame and word.


class Arrays(TypedDict, Generic[Array]):
    """The model's arguments, in numpy or in torch. A negative label is not learnt from."""

    input_ids: Array  # (sentences, subwords), as is the mask
    attention_mask: Array
    word_starts: Array  # (sentences, words): each word's first subword
    word_ends: Array  # Exclusive; 0 on padding.
    predicate_marks: Array  # (sentences, words): 1, 0, or `UNKNOWN` for the model to decide
    heads: Array  # (sentences, words), counted from 1; a row of `UNKNOWN` for the model to parse
    constituents: Array  # (sentences, constituents, 2), for decoding against a parse
    candidates: Array  # (candidates, 5): a sentence, and a `Candidate` whose sense is a row below
    sense_ids: Array  # (senses,). `RolesetTable` makes this and the next five.
    sense_counts: Array
    sense_numbers: Array
    sense_meanings: Array
    role_functions: Array
    role_meanings: Array
    labels: NotRequired[Array]  # (sentences, frames, words): the tags of each given predicate
    head_labels: NotRequired[Array]  # (sentences, words), as are the others
    predicate_labels: NotRequired[Array]
    sense_labels: NotRequired[Array]  # The right one's rank among the word's candidates.
    pos_labels: NotRequired[Array]
    relation_labels: NotRequired[Array]
    happened_labels: NotRequired[Array]  # A probability, in parts of `CERTAIN`.


Batch: TypeAlias = Arrays[Integers]
