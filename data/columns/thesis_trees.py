"""Turn UD trees into the thesis's kind, in which copulas and prepositions are heads."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...core.errors import InputError
from ...records_sgsrl import check_heads

TREES = ("ud", "thesis")

_SUBJECTS = {"nsubj", "csubj", "expl"}
_OF_THE_CLAUSE = _SUBJECTS | {"aux", "mark", "advcl", "parataxis", "discourse", "vocative"}
_NOMINAL_TAGS = {"NOUN", "PROPN", "PRON", "NUM"}


def check_trees(trees: str) -> None:
    if trees not in TREES:
        raise InputError(f"trees must be one of {', '.join(TREES)}, got {trees!r}")


def thesis_heads(heads: list[int], relations: Sequence[str], tags: Sequence[str]) -> list[int]:
    """Raise each `cop` and `case` word above its head, given UD's relations and UPOS tags.

    The raised word takes its head's place, that head, and the dependents that belong to the
    clause or lie beyond it. Nothing else moves, so a tree stays a tree. The possessive `'s` is a
    `case` but no preposition, and stays a leaf.
    """
    check_heads(heads, len(heads))
    tree = _Tree(["", *relations], ["", *tags], [[] for _ in range(len(heads) + 1)])
    for word, head in enumerate(heads, 1):
        tree.children[head].append(word)

    chains = {word: tree.raised(word) for word in range(1, len(heads) + 1)}
    turned = [0, *heads]
    for word, raised in chains.items():
        staying = [child for child in tree.children[word] if child not in raised]
        for function_word in raised:
            moving = tree.moving(word, function_word, staying, first=function_word == raised[0])
            for child in moving:
                turned[child] = function_word
            staying = [child for child in staying if child not in moving]
    for word, raised in chains.items():
        for head, dependent in pairwise([turned[word], *raised, word] if raised else []):
            turned[dependent] = head
    return turned[1:]


@dataclass(frozen=True)
class _Tree:
    """A UD tree. Words count from 1, as heads do."""

    relations: list[str]
    tags: list[str]
    children: list[list[int]]

    def relation(self, word: int) -> str:
        return self.relations[word].partition(":")[0]

    def raised(self, word: int) -> list[int]:
        """List the words that go above this one, highest first: `is`, `from`, `under`."""
        if self.relation(word) in ("cop", "case"):
            return []
        children = self.children[word]
        copulas = [child for child in children if self.relation(child) == "cop"]
        cases = [child for child in children if self.relation(child) == "case"]
        return copulas + [child for child in cases if self.tags[child] != "PART"]

    def moving(self, word: int, raised: int, children: list[int], *, first: bool) -> set[int]:
        """Choose which of a word's children go with a raised copula or preposition."""
        if self.relation(raised) == "case":
            return {child for child in children if child < raised < word}
        moving = {child for child in children if child < raised < word or word < raised < child}
        # In "the trouble is that he left", the rest belongs to the inner clause.
        if not (first and any(self.relations[child].endswith(":outer") for child in children)):
            moving |= {child for child in children if self._is_of_the_clause(child, word, raised)}
        marks = {child for child in children if self.relation(child) == "punct"}
        phrase = [word, *(set(children) - moving - marks)]
        return moving | {mark for mark in marks if not min(phrase) < mark < max(phrase)}

    def _is_of_the_clause(self, child: int, word: int, copula: int) -> bool:
        """Tell a dependent of the whole clause from one of the copula's complement."""
        relation = self.relation(child)
        nominal = self.tags[word] in _NOMINAL_TAGS
        if relation == "conj":
            below = {self.relation(grandchild) for grandchild in self.children[child]}
            return self.tags[child] == "VERB" or bool(below & (_SUBJECTS | {"cop"}))
        if relation == "advmod":
            is_negation = self.tags[child] == "PART"
            return nominal or is_negation or (copula < word < child)
        if relation == "obl":
            return nominal or (self.relations[child] != "obl" and child > word)
        return relation in _OF_THE_CLAUSE
