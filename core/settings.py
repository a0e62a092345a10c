"""What a model says of itself: `SgsrlConfig` less its encoder, which needs no transformers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

FORMAT_VERSION = 4
GUIDANCES = ("none", "full", "parent", "tree", "predicate", "subclause", "path")
TREELESS_GUIDANCES = ("none", "full")
NARROW_HEADS = 4
# A slope and an intercept on a probability's logit that leave it as it is.
UNCALIBRATED = (1.0, 0.0)
LOSS_WEIGHTS = {"tags": 1.0, "heads": 8.0, "predicates": 8.0, "senses": 0.5, "pos": 0.5}
LOSS_WEIGHTS |= {"relations": 4.0, "happened": 2.0}


@dataclass(kw_only=True, repr=False)
class Settings:
    """docs/model.md explains each setting."""

    format_version: int = FORMAT_VERSION

    # Chosen by the user.
    shared_layers: int = 0
    predicate_width: int = 0  # Above 0, new layers of this width replace those above the shared.
    guidance: str = "path"
    guidance_softmax: str = "allowed"
    guidance_heads: str = "distribution"
    mark_predicate: bool = True
    bio_transitions: str = "forbidden"
    bio_penalty: float = 10.0
    dropout: float = 0.1
    senses_inform_roles: bool = True
    lora_rank: int = 0  # Above 0, the encoder is frozen but for adapters of this rank.
    lora_from_layer: int = 0
    loss_weights: dict[str, float] = field(default_factory=LOSS_WEIGHTS.copy)

    # Read off the tokenizer: what goes between a sentence's input and the predicate, and after it.
    pair_infix: list[int] = field(default_factory=list)
    pair_suffix: list[int] = field(default_factory=list)
    pair_token_type: int = 0

    # With adapters, the frozen encoder is not saved if it can be had from the Hub as this.
    encoder_name: str | None = None
    encoder_revision: str | None = None

    # What it was trained to do.
    language: str = "en"  # Its code, by ISO 639. Only this language's rules are run.
    roles: list[str] = field(default_factory=list)
    num_senses: int = 0  # Those that training saw, each with weights of its own.
    parses: bool = True
    trees: str | None = "ud"  # The kind of its heads, "ud" or "thesis", if that is known.
    finds_predicates: bool = True
    predicate_in_v: bool = True
    reads_lexicon: bool = True  # It scores a sense by its lexicon entry too, and explains frames.
    names_pos: bool = True
    senses_follow_pos: bool = True  # A noun's sense is unlikely for what it takes for a verb.
    keeps_pieces: bool = True  # `X` and its `C-X` stay if any of them has `min_span_score`.
    relations: list[str] = field(default_factory=list)  # The UD relations that it names.
    judges_happened: bool = False
    # Senses that never had an argument, as auxiliaries': they get `V` alone, and no predicate pass.
    bare_senses: list[str] = field(default_factory=list)

    # Fitted on dev: a slope and an intercept for the logit of each kind of probability.
    span_calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    sense_calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    predicate_calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    # The defaults of `Decoding` that this model replaces.
    decoding: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        return cls(**{own.name: config[own.name] for own in fields(cls) if own.name in config})

    @property
    def has_ud_heads(self) -> bool:
        """Tell whether records get head words. In the thesis's trees they would be prepositions."""
        return self.reads_lexicon and self.trees == "ud"

    @property
    def needs_heads(self) -> bool:
        return self.guidance not in TREELESS_GUIDANCES
