"""Gathers a document's mentions into entities, one mention at a time, and names the entities."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count

from ..schema import ENTITY_TYPES, EntityType
from .names import Name

# A mention gets its entity's name only with this much confidence.
SURE = 0.7
# A name that does not fit an entity's name, such as `America` beside `United States`, joins that
# entity only with this probability.
_ALIAS_PROBABILITY = 0.9
# The linker overrates a description with a new noun, such as `the union` after `the company`. On
# GUM dev a quarter of descriptions below this probability were wrong, so such a link gives no name.
_NEW_NOUN_PROBABILITY = 0.97
_GENDER_PROBABILITY = 0.8  # A pronoun or a title that is this sure fixes its entity's gender.
_MIN_LEFT = 0.05  # Sharing out a smaller remainder would turn noise into certainty.


@dataclass(eq=False, slots=True)
class Entity:
    number: int
    type_votes: list[float] = field(default_factory=lambda: [0.0] * len(ENTITY_TYPES))
    names: dict[tuple[str, ...], Name] = field(default_factory=dict)
    fullest: Name | None = None
    description: str | None = None
    nouns: set[str] = field(default_factory=set)  # Its descriptions' head words, in lower case.
    gender: str = ""  # From a sure pronoun or a title.
    # The mentions before its first name are only as sure as that name's link to them.
    named_at: int = 0
    early_confidence: float = 1.0
    merged_into: "Entity | None" = None

    @property
    def type(self) -> EntityType:
        return ENTITY_TYPES[self.type_votes.index(max(self.type_votes))]

    @property
    def proper_name(self) -> str | None:
        """Return the fullest name. `Government` is none, if the entity is also `the government`."""
        name = self.fullest.text if self.fullest else None
        return name if name and name.lower() not in self.nouns else None

    @property
    def whole(self) -> "Entity":
        """Return the entity that this one has turned out to be a part of, or else itself."""
        entity = self
        while entity.merged_into:
            entity = entity.merged_into
        return entity

    def accepts(self, name: Name) -> bool:
        return not self.fullest or name.words in self.names or name.fits(self.fullest)

    def knows(self, noun: str) -> bool:
        return noun.lower() in self.nouns or any(noun.lower() in words for words in self.names)

    def add_name(self, name: Name) -> None:
        self.names[name.words] = name
        known = self.fullest or name
        if name.fits(known):
            fullest = max(known, name, key=_fullness)
            self.fullest = fullest._replace(gender=known.gender or name.gender)


@dataclass(slots=True)
class Link:
    """A mention's place in an entity."""

    index: int  # Of the mention, in the document.
    entity: Entity
    score: float  # The probability that it belongs there.
    chain_confidence: float  # The same, allowing for every link on the way to the entity's name.

    @property
    def confidence(self) -> float:
        is_early = self.index < self.entity.named_at
        return self.chain_confidence * (self.entity.early_confidence if is_early else 1)

    @property
    def name(self) -> str | None:
        """Return the entity's name as it stands, if the link is sure."""
        entity = self.entity.whole
        return (entity.proper_name or entity.description) if self.confidence >= SURE else None


class Clusters:
    """The entities of one document."""

    def __init__(self) -> None:
        self._count, self._numbers = 0, count()
        # For each word of a name, the entities that have it.
        self._by_word: dict[str, set[Entity]] = defaultdict(set)

    def add(
        self,
        antecedents: Iterable[tuple[Link, float]],
        type_probabilities: list[float],
        name: Name | None,
        description: str | None,
        gender: str = "",
        noun: str = "",
    ) -> Link:
        """Put the next mention into the entity whose mentions have most probability together."""
        totals: dict[Entity, float] = defaultdict(float)
        confidences: dict[Entity, float] = defaultdict(float)
        for antecedent, probability in antecedents:
            totals[antecedent.entity.whole] += probability
            confidences[antecedent.entity.whole] += probability * antecedent.confidence
        gender = name.gender if name else gender
        # `he` is not the one who was `she`. The other choices share that entity's probability.
        excluded = [other for other in totals if gender and other.gender not in ("", gender)]
        left = max(1 - sum(map(totals.pop, excluded)), _MIN_LEFT)
        for other in [other for other in totals if name and not other.accepts(name)]:
            if totals[other] / left < _ALIAS_PROBABILITY:
                del totals[other]
        alone = left - sum(totals.values())
        entity = max(totals, key=totals.__getitem__, default=None)
        if entity is None or totals[entity] < alone:
            link = Link(self._count, Entity(next(self._numbers)), alone / left, 1.0)
        else:
            score, before = totals[entity] / left, confidences[entity] / totals[entity]
            is_doubtful = description and not entity.knows(noun) and score < _NEW_NOUN_PROBABILITY
            link = Link(self._count, entity, score, 0.0 if is_doubtful else min(score, before))
        self._count += 1

        entity = link.entity
        votes = zip(entity.type_votes, type_probabilities, strict=True)
        weight = 3 if name else 1  # A name tells the type best.
        entity.type_votes = [total + weight * vote for total, vote in votes]
        if gender and link.score >= _GENDER_PROBABILITY:
            entity.gender = gender
        if name:
            self._name(link, name)
        elif description and link.confidence >= SURE:
            entity.description = entity.description or description
            entity.nouns.add(noun.lower())
        return link

    def separate(self, link: Link, description: str | None) -> None:
        """Take a mention out of its entity, since it has turned out not to belong there."""
        votes = link.entity.whole.type_votes
        link.entity = Entity(next(self._numbers), votes, description=description)
        link.score = link.chain_confidence = 1.0

    def _name(self, link: Link, name: Name) -> None:
        entity = link.entity
        if not entity.fullest:
            entity.named_at, entity.early_confidence = link.index, link.chain_confidence
            link.chain_confidence = 1.0
            if namesake := self._namesake(name, entity.type):
                entity.merged_into = entity = namesake
        elif name.words == entity.fullest.words:
            link.chain_confidence = 1.0
        elif entity.accepts(name):
            is_unique = self._namesake(name, entity.type) is entity
            link.chain_confidence = 1.0 if is_unique else link.score
        if link.confidence >= SURE:
            entity.add_name(name)
            for word in name.words:
                self._by_word[word].add(entity)

    def _namesake(self, name: Name, kind: EntityType) -> Entity | None:
        """Return the one earlier entity that the name must stand for, however far back it lies.

        That has the very same name or, for a person, is the only one whose name fits.
        """
        if kind == "time":  # One `Monday` need not be another.
            return None
        others = [other for other in self._by_word[name.words[-1]] if other.type == kind]
        fitting = [other for other in others if other.fullest and name.fits(other.fullest)]
        if kind != "person":
            fitting = [other for other in others if name.words in other.names]
        return fitting[0] if len(fitting) == 1 else None


def _fullness(name: Name) -> tuple[int, int]:
    return len(name.words), len(name.text)
