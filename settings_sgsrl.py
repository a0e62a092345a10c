"""What a saved model says of itself, and the options of labelling, without transformers."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal, Self

from .records_sgsrl import AGREEMENT_TESTS, TREELESS_GUIDANCES, InputError

FORMAT_VERSION = 2

# In a batch: an input for the model to predict, or a label not to learn from.
UNKNOWN = -100
PARTS_OF_SPEECH = ("VERB", "AUX", "NOUN", "ADJ")
# A slope and an intercept on a probability's logit that leave it as it is.
UNCALIBRATED = (1.0, 0.0)

Source = Literal["given", "predicted"] | None


@dataclass(frozen=True, kw_only=True)
class Decoding:
    """What decoding enforces, beyond well-formed spans. A model saves its own defaults."""

    unique_core_roles: bool = True
    dependent_roles: bool = False  # R-X only with an X, and C-X only after one.
    follow_roleset: bool = False  # Only the sense's core roles, and its particle in V.
    min_span_score: float = 0.0  # A less likely argument is left out.
    parse_penalty: float = 0.0  # For each span that disagrees with the parse; inf forbids them.
    parse_test: str = "heads"
    raw_tags: bool = False  # Also report the best tags under no constraint at all.

    def __post_init__(self) -> None:
        if self.parse_test not in AGREEMENT_TESTS:
            raise InputError(
                f"parse_test must be one of {', '.join(AGREEMENT_TESTS)}, got {self.parse_test!r}"
            )
        if not self.parse_penalty >= 0:
            raise InputError(f"parse_penalty must be 0 or more, got {self.parse_penalty}")
        if not 0 <= self.min_span_score <= 1:
            raise InputError(f"min_span_score must be from 0 to 1, got {self.min_span_score}")

    @classmethod
    def from_saved(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**{**saved, "parse_penalty": float(saved.get("parse_penalty", 0))})

    def to_saved(self) -> dict[str, Any]:
        """Return what a config keeps. The penalty is text, as JSON has no infinity."""
        saved = asdict(self) | {"parse_penalty": str(self.parse_penalty)}
        del saved["raw_tags"]
        return saved


DECODING_OPTIONS = tuple(option.name for option in fields(Decoding))


@dataclass(frozen=True, kw_only=True)
class Options:
    """What to predict. A source of `None` uses what a record gives, and predicts what it lacks."""

    heads: Source = None
    predicates: Source = None
    auxiliaries: bool = True
    decoding: Decoding = field(default_factory=Decoding)

    def __post_init__(self) -> None:
        for name, value in ("heads", self.heads), ("predicates", self.predicates):
            if value not in (None, "given", "predicted"):
                raise InputError(f"{name} must be 'given' or 'predicted', got {value!r}")

    def updated(self, **changes: Any) -> Self:
        """Change options by name, those of decoding too. For these, `None` changes nothing."""
        names = ("heads", "predicates", "auxiliaries", *DECODING_OPTIONS)
        if unknown := sorted(changes.keys() - names):
            raise TypeError(f"unknown option {unknown[0]!r}; there are {', '.join(names)}")
        decoding = {name: changes.pop(name, None) for name in DECODING_OPTIONS}
        given = {name: value for name, value in decoding.items() if value is not None}
        return replace(self, decoding=replace(self.decoding, **given), **changes)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The part of a config that labelling reads. A default is what a format-1 model leaves unsaid.

    `SgsrlConfig` explains each field.
    """

    roles: Sequence[str]
    shared_layers: int
    guidance: str
    guidance_heads: str
    bio_transitions: str
    bio_penalty: float
    pair_infix: Sequence[int]
    pair_suffix: Sequence[int]
    pair_token_type: int
    parses: bool
    finds_predicates: bool
    predicate_in_v: bool
    span_calibration: Sequence[float]
    trees: str | None = None
    reads_lexicon: bool = False
    senses_inform_roles: bool = False
    names_pos: bool = False
    bare_senses: Sequence[str] = ()
    sense_calibration: Sequence[float] = UNCALIBRATED
    predicate_calibration: Sequence[float] = UNCALIBRATED
    decoding: Decoding = field(default_factory=Decoding)

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        check_format(config.get("format_version", FORMAT_VERSION))
        values = {own.name: config[own.name] for own in fields(cls) if own.name in config}
        values["decoding"] = Decoding.from_saved(config.get("decoding", {}))
        return cls(**values)

    @property
    def needs_heads(self) -> bool:
        return self.guidance not in TREELESS_GUIDANCES


def check_format(version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"this model is in format {version}, and this sgsrl reads up to "
            f"format {FORMAT_VERSION}: upgrade sgsrl"
        )
