"""Describes each pair of mentions for the linker: their words, distance, tree and quotations."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from .names import initials_of, name_key
from .word_features import Section

ANTECEDENTS = 16  # How many earlier mentions are ranked for each mention.

# These dependents help to tell which thing a head word stands for.
_MODIFIERS = ("compound", "flat", "amod", "nummod", "nmod:desc")
_RELATIONS = {"appos": 1, "nsubj": 2, "conj": 3, "nmod:poss": 4, "nmod:desc": 5, "compound": 6}
# The upper bounds of the buckets of distances, in mentions and in sentences.
_MENTION_GAPS = np.array([0, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89])
_SENTENCE_GAPS = np.array([0, 1, 2, 4, 8])

# How many values each feature has.
MATCHES = 11
SIGNED_GAPS = 2 * len(_MENTION_GAPS) + 1
_TREE_KINDS = 2 * (len(_RELATIONS) + 1) + 3
_QUOTE_KINDS = 5
_SIZES = (MATCHES, SIGNED_GAPS, _TREE_KINDS, _QUOTE_KINDS * (len(_SENTENCE_GAPS) + 1))
PAIR_FEATURES = sum(_SIZES)


class Candidate(NamedTuple):
    """A mention's head word, described so that it can be compared outside its section."""

    word: str
    words: frozenset[str]  # The head and its modifiers.
    initials: str
    position: int
    parent: int
    grandparent: int
    relation: int
    sentence: int
    quotation: int


def describe(section: Section, word: int, first_word: int = 0) -> Candidate:
    """Describe a word of a section that begins at the document's word `first_word`."""
    sentence = section.sentence_at(word)
    head = word - sentence.start
    group = [head]
    for member in group:  # The list grows as we go.
        group += sentence.dependents(member, *_MODIFIERS)
    parent, quotation = int(section.parents[word]), int(section.quotations[word])
    grandparent = int(section.parents[parent]) if parent >= 0 else -1
    return Candidate(
        word=name_key(sentence.words[head]),
        words=frozenset(name_key(sentence.words[member]) for member in group),
        initials=initials_of(sentence.words[member] for member in sentence.extent(head)[:12]),
        position=first_word + word,
        parent=first_word + parent if parent >= 0 else -1,
        grandparent=first_word + grandparent if grandparent >= 0 else -1,
        relation=_RELATIONS.get(sentence.relations[head], 0),
        sentence=first_word + sentence.start,
        quotation=first_word + quotation if quotation else 0,
    )


def link_inputs(sections: Sequence[Sequence[Candidate]]) -> dict[str, Any]:
    """Pad the sections' mentions into one batch, of at least `ANTECEDENTS` mentions each.

    Returns:
        mention_mask: (sections, mentions).
        allowed: (sections, mentions, mentions), whether the second may be the first's antecedent.
        rough_features: (sections, mentions, mentions).
        pair_features: (sections, mentions, mentions, 4).
    """
    counts = np.array([len(mentions) for mentions in sections])
    size = max(ANTECEDENTS, int(counts.max()))
    mask = np.arange(size) < counts[:, None]
    features = np.zeros((len(sections), size, size, len(_SIZES)), dtype=np.int32)
    for row, mentions in zip(features, sections, strict=True):
        if mentions:
            row[: len(mentions), : len(mentions)] = np.stack(_compare(mentions), axis=2)
    return {
        "mention_mask": mask,
        "allowed": np.tri(size, k=-1, dtype=bool) & mask[:, :, None],
        "rough_features": features[..., 0] * SIGNED_GAPS + features[..., 1],
        "pair_features": features + np.cumsum([0, *_SIZES[:-1]], dtype=np.int32),
    }


def _compare(mentions: Sequence[Candidate]) -> list[Integers]:
    """Return the four features of every pair, each as (mentions, mentions)."""
    columns = np.array([mention[3:] for mention in mentions]).T
    position, parent, grandparent, relation, sentence_start, quotation = columns
    order = np.arange(len(mentions))
    buckets = _MENTION_GAPS.searchsorted(order)
    gaps = order[:, None] - order
    signed_gaps = len(_MENTION_GAPS) + np.sign(gaps) * buckets[np.abs(gaps)]

    is_child = parent[:, None] == position
    is_sibling = (parent[:, None] == parent) & (parent >= 0)
    is_nephew = (grandparent[:, None] == parent) & (parent >= 0)
    as_child = is_child * (3 + relation[:, None])
    as_parent = is_child.T * (3 + len(_RELATIONS) + 1 + relation)
    tree = np.where(is_child | is_child.T, as_child + as_parent, is_sibling + 2 * is_nephew)

    sentence = np.unique(sentence_start, return_inverse=True)[1]
    sentence_gaps = _SENTENCE_GAPS.searchsorted(order)[np.abs(sentence[:, None] - sentence)]
    is_quoted = quotation > 0
    same_quotation = is_quoted & (quotation[:, None] == quotation)
    quoting = 2 * is_quoted[:, None] + is_quoted + same_quotation
    return [_match(mentions), signed_gaps, tree, sentence_gaps * _QUOTE_KINDS + quoting]


def _match(mentions: Sequence[Candidate]) -> Integers:
    """Tell how the words of two mentions overlap, and whether their head words are the same."""
    numbers: dict[str, int] = {}
    heads = np.array([numbers.setdefault(mention.word, len(numbers)) for mention in mentions])
    initials = np.array([numbers.get(mention.initials, -1) for mention in mentions])
    members = [
        (row, numbers.setdefault(word, len(numbers)))
        for row, mention in enumerate(mentions)
        for word in mention.words
    ]
    has_word: Floats = np.zeros((len(mentions), len(numbers)), dtype=np.float32)
    has_word[tuple(zip(*members, strict=True))] = 1
    # Only a word of several mentions can be shared. einsum wakes none of numpy's threads.
    repeated = has_word[:, has_word.sum(0) > 1]
    shared, sizes = np.einsum("aw,bw->ab", repeated, repeated), has_word.sum(1)
    overlap = (shared > 0) * (1 + (shared == sizes) + 2 * (shared == sizes[:, None]))
    is_acronym = initials[:, None] == heads
    return np.where(is_acronym | is_acronym.T, MATCHES - 1, 2 * overlap + (heads[:, None] == heads))
