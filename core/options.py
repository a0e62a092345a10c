"""The options of labelling, and whether a model can label a sentence under them."""

from collections.abc import Container, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal, Self

from .errors import InputError
from .language_codes import language_code
from .schema import Record, without
from .settings import Settings

AGREEMENT_TESTS = ("phrase", "phrase-or-word", "heads")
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
        for name, is_valid, expected in [
            (
                "parse_test",
                self.parse_test in AGREEMENT_TESTS,
                f"one of {', '.join(AGREEMENT_TESTS)}",
            ),
            ("parse_penalty", self.parse_penalty >= 0, "0 or more"),
            ("min_span_score", 0 <= self.min_span_score <= 1, "from 0 to 1"),
        ]:
            if not is_valid:
                raise InputError(f"{name} must be {expected}, got {getattr(self, name)!r}")

    def to_saved(self) -> dict[str, Any]:
        """Return the options that a config saves. The penalty is text, as JSON has no infinity."""
        return {**without(asdict(self), "raw_tags"), "parse_penalty": str(self.parse_penalty)}


DECODING_OPTIONS = tuple(option.name for option in fields(Decoding))


@dataclass(frozen=True, kw_only=True)
class Options:
    """What to predict. A source of `None` uses what a record gives, and predicts what it lacks."""

    heads: Source = None
    predicates: Source = None
    auxiliaries: bool = True
    entities: bool = True
    language: str | None = None  # For any input that does not name one. By default the model's.
    skip_stages: Sequence[str] = ()
    decoding: Decoding = field(default_factory=Decoding)

    def __post_init__(self) -> None:
        for name, value in ("heads", self.heads), ("predicates", self.predicates):
            if value not in (None, "given", "predicted"):
                raise InputError(f"{name} must be 'given' or 'predicted', got {value!r}")
        if self.language is not None and not language_code(self.language):
            raise InputError(f"language must be a code such as en or pt-BR, got {self.language!r}")

    def language_for(self, settings: Settings) -> str:
        return language_code(self.language) or settings.language

    @classmethod
    def of_model(cls, settings: Settings) -> Self:
        saved = dict(settings.decoding)
        return cls(decoding=Decoding(parse_penalty=float(saved.pop("parse_penalty", 0)), **saved))

    def updated(self, **changes: Any) -> Self:
        """Return a copy with some options changed. A decoding option ignores `None`."""
        names = (*(option.name for option in fields(self)[:-1]), *DECODING_OPTIONS)
        if unknown := sorted(changes.keys() - names):
            raise TypeError(f"unknown option {unknown[0]!r}; there are {', '.join(names)}")
        decoding = {name: changes.pop(name, None) for name in DECODING_OPTIONS}
        given = {name: value for name, value in decoding.items() if value is not None}
        return replace(self, decoding=replace(self.decoding, **given), **changes)


def check_request(given: Container[str], options: Options, settings: Settings | None) -> None:
    """Raise `InputError` unless the model can label a sentence that has only the `given` keys.

    Without `settings`, only the options are checked.
    """
    decoding = options.decoding
    tree = "heads" if decoding.parse_test == "heads" else "constituents"
    parses, finds = (settings.parses, settings.finds_predicates) if settings else (True, True)
    if options.heads == "predicted" and not parses:
        raise InputError("this model cannot predict heads: it was not trained to parse")
    if options.predicates == "predicted" and not finds:
        raise InputError("this model cannot find predicates: it was not trained to")
    for key, is_needed, cause in [
        ("heads", options.heads == "given", "heads 'given'"),
        ("frames", options.predicates == "given", "predicates 'given'"),
        ("frames", not finds, "a model not trained to find predicates"),
        ("heads", settings and settings.needs_heads and not parses, "a model not trained to parse"),
        (tree, decoding.parse_penalty and not (parses and tree == "heads"), "a parse_penalty"),
    ]:
        if is_needed and key not in given:
            hint = ": `sgsrl convert --heads_from` adds them" if key == "heads" else ""
            raise InputError(f"{cause} needs '{key}', and the sentence has none{hint}")


def check_sentence(
    record: Record, options: Options, settings: Settings | None, place: str | None = None
) -> None:
    """Run `check_request`. An error names the sentence by `place`, its id or its first words."""
    try:
        check_request(
            [key for key, value in record.items() if value is not None], options, settings
        )
    except InputError as error:
        name = place or repr(record.get("id") or " ".join(record["words"][:8]))
        raise InputError(f"{name}: {error}") from None
