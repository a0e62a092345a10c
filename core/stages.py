"""The stages that follow the network, in order. Each adds what follows from the frames.

A caller can leave any of them out by name, with the option `skip_stages`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from .entities.parties import name_parties
from .errors import InputError
from .features.lexicon import Lexicon
from .frames.glosses import add_first_roles, add_glosses
from .frames.parents import mark_parents
from .languages.english.negation import mark_negation
from .languages.english.particles import add_particles
from .languages.english.parties import mark_parties
from .languages.english.quotations.stage import mark_speakers
from .languages.english.status import mark_status
from .schema import Record
from .settings import Settings
from .syntax import ParsedSentence
from .tags import NEGATION_ROLES

Step = TypeVar("Step")
# This changes one sentence's record in place. Any thread or process may run it.
SentenceStep = Callable[[ParsedSentence, Lexicon], None]
# This takes a whole document's records, in order, and yields one record for each. They come as a
# stream, so a stage that keeps only a few of them needs little memory on a text of any length.
DocumentStep = Callable[[Iterable[Record], Lexicon], Iterator[Record]]


def _any_model(_: Settings) -> bool:
    return True


def _reads_lexicon(settings: Settings) -> bool:
    return settings.reads_lexicon


def _reads_spans(settings: Settings) -> bool:
    """A head word alone would mislead the rules: `student` is the head of `no student`."""
    return settings.reads_lexicon and settings.argument_kind == "spans"


def _knows_negation(settings: Settings) -> bool:
    return _reads_spans(settings) and not NEGATION_ROLES.isdisjoint(settings.roles)


def _names_relations(settings: Settings) -> bool:
    return _reads_spans(settings) and settings.has_ud_heads and bool(settings.relations)


class Stage(NamedTuple, Generic[Step]):
    name: str
    run: Step
    suits: Callable[[Settings], bool] = _any_model  # Whether a model gives what the stage reads.
    language: str | None = None  # The one language for which its rules hold, if not for all.


SENTENCE_STAGES: list[Stage[SentenceStep]] = [
    Stage("particles", add_particles, _names_relations, language="en"),
    Stage("glosses", add_glosses, _reads_lexicon),
    Stage("negation", mark_negation, _knows_negation, language="en"),
    Stage("first_roles", add_first_roles, _names_relations),
    Stage("parties", mark_parties, _names_relations, language="en"),
    Stage("parents", mark_parents, _names_relations),
    Stage("status", mark_status, _names_relations, language="en"),
]
DOCUMENT_STAGES: list[Stage[DocumentStep]] = [
    Stage("speakers", mark_speakers, _names_relations, language="en"),
    Stage("names", name_parties, _names_relations, language="en"),
]


def choose_steps(
    stages: list[Stage[Step]], settings: Settings, skip: Iterable[str], language: str
) -> list[Step]:
    """Return the steps of those stages that suit the model and the language, less the skipped."""
    names = [stage.name for stage in SENTENCE_STAGES] + [stage.name for stage in DOCUMENT_STAGES]
    skipped = {skip} if isinstance(skip, str) else set(skip)
    if unknown := skipped.difference(names):
        raise InputError(f"there is no stage {min(unknown)!r}; there are {', '.join(names)}")
    return [
        stage.run
        for stage in stages
        if stage.name not in skipped
        and stage.suits(settings)
        and stage.language in (None, language)
    ]
