"""Turns a section's labelled mentions into labels on its words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import UNKNOWN, Floats, Integers
from ...core.entities.mentions import mention_head
from ...core.entities.word_features import Section
from ...core.languages.english.pronouns import is_pronoun
from ...core.schema import ENTITY_TYPES, MENTION_FORMS, Mention


class WordLabels(NamedTuple):
    """Each array has a row for each word of the section."""

    classes: NDArray[np.bool_]  # (words, 1 + types): those that the word may have.
    is_complete: NDArray[np.bool_]  # (words, 1 + types): whether all such mentions are labelled.
    forms: Integers  # `UNKNOWN` where the word heads no mention.
    entities: Integers  # The same.
    weights: Floats  # 1, or a teacher's probability for its link.


def word_labels(section: Section) -> WordLabels:
    """Label each mention's head word. Another word may head a mention of an unlabelled type."""
    words = len(section.words)
    is_complete = np.ones((words, 1 + len(ENTITY_TYPES)), dtype=bool)
    classes, weights = np.zeros_like(is_complete), np.ones(words, dtype=np.float32)
    forms, entities = np.full(words, UNKNOWN), np.full(words, UNKNOWN)
    numbers: dict[int, int] = {}
    for sentence, first in zip(section.sentences, section.starts, strict=False):
        rows, labelled = (
            slice(first, first + len(sentence.words)),
            sentence.record.get("labelled_types"),
        )
        if labelled is not None:
            is_complete[rows, 1:] = [kind in labelled for kind in ENTITY_TYPES]
        classes[rows] = ~is_complete[rows]
        classes[rows, 0] = True
        # Of two mentions with one head word, the longer comes last, and is the one that is learnt.
        for mention in sorted(sentence.record.get("mentions") or [], key=_length):
            head = mention.get("head")
            head = (
                mention_head(sentence, mention["start"], mention["end"]) if head is None else head
            )
            word = first + head
            classes[word] = [False, *(mention.get("type") in (kind, None) for kind in ENTITY_TYPES)]
            form = mention.get("form") or _guess_form(sentence.words[head], is_first=head == 0)
            forms[word] = MENTION_FORMS.index(form) if form else UNKNOWN
            entities[word] = numbers.setdefault(mention["entity"], len(numbers))
            weights[word] = mention.get("score", 1.0)
    return WordLabels(classes, is_complete, forms, entities, weights)


def _length(mention: Mention) -> int:
    return mention["end"] - mention["start"]


def _guess_form(head_word: str, *, is_first: bool) -> str | None:
    """Serve a corpus that does not say which mentions are names. A first capital tells nothing."""
    if is_pronoun(head_word):
        return "pronoun"
    if head_word[:1].isupper():
        return None if is_first else "name"
    return "description"
