"""The record's keys and their types. docs/records.md says what each one means.

A record is a plain JSON object. Keys that are not listed here pass through prediction unchanged.
In a user's record an optional key may be null, so read optional keys with `get`.
"""

from collections.abc import Mapping
from typing import Any, Final, Literal, Required, TypeAlias, TypedDict, cast, get_args

EntityType: TypeAlias = Literal["person", "organization", "place", "time", "other"]
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
# How a mention refers: `Maria Delgado`, `the chief` or `she`.
MentionForm: TypeAlias = Literal["name", "description", "pronoun"]
MENTION_FORMS: tuple[MentionForm, ...] = get_args(MentionForm)


class Mention(TypedDict, total=False):
    """A phrase that refers to something. All mentions of one thing share its `entity`."""

    start: Required[int]
    end: Required[int]
    entity: Required[int]
    head: int
    text: str
    type: EntityType
    form: MentionForm
    name: str | None
    score: float
    char_start: int
    char_end: int


class Identity(TypedDict, total=False):
    """Who a phrase is, according to its mention. Each value is null if it is no mention."""

    entity: int | None
    type: EntityType | None
    name: str | None


class Phrase(Identity, total=False):
    """Some of a sentence's words, which name someone or something."""

    start: Required[int]
    end: Required[int]
    text: Required[str]
    char_start: int
    char_end: int


class Speaker(Identity, total=False):
    """A frame's `source`. It has `start` and `end` only if it lies in the frame's own sentence."""

    text: str
    start: int
    end: int
    char_start: int
    char_end: int


# What the text says of an event. docs/records.md explains each.
Status: TypeAlias = Literal["fact", "untrue", "claimed", "denied", "open"]
STATUSES: tuple[Status, ...] = get_args(Status)

# Whether a role marks a whole phrase, or only the phrase's head word.
ArgumentKind: TypeAlias = Literal["spans", "heads"]
ARGUMENT_KINDS: tuple[ArgumentKind, ...] = get_args(ArgumentKind)


class Span(TypedDict, total=False):
    """An argument, or the predicate's own words."""

    role: Required[str]
    start: Required[int]
    end: Required[int]
    text: str
    score: float
    head: int
    gloss: str
    parties: list[Phrase]
    char_start: int
    char_end: int


class Frame(TypedDict, total=False):
    """A predicate and its spans."""

    predicate: Required[int]
    spans: list[Span]
    sense: str | None
    sense_score: float
    definition: str
    lemma: str
    target: str | None
    pos: str
    negated: bool
    happened: float
    first_role: str
    parent: int | None
    parent_role: str | None
    source: Speaker | None
    status: Status | None
    score: float
    window: list[int]
    raw_tags: list[str]


class Record(TypedDict, total=False):
    """A sentence and its frames."""

    words: Required[list[str]]
    frames: list[Frame]
    argument_kind: ArgumentKind
    language: str
    multiword_tokens: list[Phrase]
    partial: bool
    heads: list[int]
    relations: list[str]
    constituents: list[list[int]]
    mentions: list[Mention]
    labelled_types: list[EntityType]
    predicted: list[str]
    id: str
    document: str
    document_part: str
    table: str
    sheet: str
    row: int
    line: int
    text: str
    char_start: int
    char_end: int
    paragraph_start: bool
    fragment: bool
    wordless: bool
    review_part: str


# A record, paired with its place in the input for use in messages: "train.jsonl, line 12".
Located: TypeAlias = tuple[str, Record]

# In a sentence that was picked for review, this key holds "train" or "dev".
PART_KEY: Final = "review_part"
# An input column may have the name of one of a record's keys. In the record it gets this prefix.
COLUMN_PREFIX = "column:"
PARTS_OF_SPEECH = ("VERB", "AUX", "NOUN", "ADJ")
# The lexicon keeps a set of parts of speech as the sum of these bits.
VERB, NOUN, ADJECTIVE = 1, 2, 4


def argument_kind(record: Record) -> ArgumentKind:
    """Return the kind of the record's arguments. They are spans unless the record says not."""
    return record.get("argument_kind") or "spans"


def target_of(frame: Frame) -> str | None:
    """Return the lemma by which `srl-eval.pl` pairs a frame with another."""
    return (
        frame.get("target") or (frame.get("sense") or "").rpartition(".")[0] or frame.get("lemma")
    )


def without(record: Mapping[str, Any], *keys: str) -> Record:
    return cast(Record, {key: value for key, value in record.items() if key not in keys})
