"""Turns UD trees into the thesis's kind, in which copulas and prepositions are heads."""

from collections.abc import Sequence
from itertools import pairwise

from ...core.syntax import ParsedSentence
from ...records_sgsrl import check_heads

TREES = ("ud", "thesis")

_SUBJECTS = {"nsubj", "csubj", "expl"}
_OF_THE_CLAUSE = _SUBJECTS | {"aux", "mark", "advcl", "parataxis", "discourse", "vocative"}
_NOMINAL_TAGS = {"NOUN", "PROPN", "PRON", "NUM"}


def thesis_heads(heads: list[int], relations: Sequence[str], tags: Sequence[str]) -> list[int]:
    """Raise each `cop` and `case` word above its head, given UD's relations and UPOS tags.

    The raised word takes the place of its old head, which becomes its dependent. It also takes over
    the dependents that belong to the whole clause, or that lie on its far side. Nothing else moves,
    so the result is a tree. The possessive `'s` is a `case` too, but it stays a leaf.
    """
    check_heads(heads, len(heads))
    tree = _TaggedTree(heads, relations, tags)
    chains = [tree.raised(word) for word in range(len(heads))]
    new_heads = list(tree.heads)
    for word, raised in enumerate(chains):
        staying = [child for child in tree.children[word] if child not in raised]
        for function_word in raised:
            moving = tree.moving(word, function_word, staying, first=function_word == raised[0])
            for child in moving:
                new_heads[child] = function_word
            staying = [child for child in staying if child not in moving]
    for word, raised in enumerate(chains):
        for head, dependent in pairwise([new_heads[word], *raised, word]):
            new_heads[dependent] = head
    return [head + 1 for head in new_heads]


class _TaggedTree(ParsedSentence):
    """A UD tree with UPOS tags. Its `relations` have no subtypes: `obl:tmod` is `obl`."""

    def __init__(self, heads: list[int], relations: Sequence[str], tags: Sequence[str]) -> None:
        plain = [relation.partition(":")[0] for relation in relations]
        super().__init__({"words": [""] * len(heads), "heads": heads, "relations": plain})
        self.full_relations, self.tags = relations, tags

    def raised(self, word: int) -> list[int]:
        """Return the words that go above this one, highest first: `is`, `from`, `under`."""
        if self.relations[word] in ("cop", "case"):
            return []
        prepositions = [case for case in self.dependents(word, "case") if self.tags[case] != "PART"]
        return self.dependents(word, "cop") + prepositions

    def moving(self, word: int, raised: int, children: list[int], *, first: bool) -> set[int]:
        """Choose which of a word's children go with a raised copula or preposition."""
        if self.relations[raised] == "case":
            return {child for child in children if child < raised < word}
        moving = {child for child in children if child < raised < word or word < raised < child}
        # In "the trouble is that he left", the rest belongs to the inner clause.
        if not (first and any(self.full_relations[child].endswith(":outer") for child in children)):
            moving |= {child for child in children if self._is_of_the_clause(child, word, raised)}
        marks = {child for child in children if self.relations[child] == "punct"}
        phrase = [word, *(set(children) - moving - marks)]
        return moving | {mark for mark in marks if not min(phrase) < mark < max(phrase)}

    def _is_of_the_clause(self, child: int, word: int, copula: int) -> bool:
        """Tell whether the child modifies the whole clause, and not only the complement."""
        relation = self.relations[child]
        nominal = self.tags[word] in _NOMINAL_TAGS
        is_negation = self.tags[child] == "PART"
        by_relation = {
            "conj": self.tags[child] == "VERB" or bool(self.dependents(child, *_SUBJECTS, "cop")),
            "advmod": nominal or is_negation or copula < word < child,
            "obl": nominal or (self.full_relations[child] != "obl" and child > word),
        }
        return by_relation.get(relation, relation in _OF_THE_CLAUSE)
