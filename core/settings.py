"""The settings in a model's config.json that labelling reads, without importing transformers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

FORMAT_VERSION = 4
GUIDANCES = ("none", "full", "parent", "tree", "predicate", "subclause", "path")
TREELESS_GUIDANCES = ("none", "full")
NARROW_HEADS = 4
# The slope and the intercept of a calibration that changes no probability.
UNCALIBRATED = (1.0, 0.0)


@dataclass(kw_only=True, repr=False)
class Settings:
    """docs/model.md explains each setting."""

    format_version: int = FORMAT_VERSION

    # Chosen by the user.
    shared_layers: int = 0
    predicate_width: int = 0  # Above 0, new layers of this width replace the unshared ones.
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
    linker_width: int = 0  # Above 0, the model has a linker, and gives `mentions`.
    linker_layers: int = 0  # Its Transformer layers over a passage's words.
    linker_adapters: int = 0  # Above 0, it runs the encoder again, and adapts so many layers.

    # From the tokenizer: the special tokens before and after the predicate in a pair input.
    pair_infix: list[int] = field(default_factory=list)
    pair_suffix: list[int] = field(default_factory=list)
    pair_token_type: int = 0

    # A model with adapters does not save a frozen encoder from the Hub, but downloads this one.
    encoder_name: str | None = None
    encoder_revision: str | None = None

    # What the model was trained to do.
    language: str = "en"  # An ISO 639 code: the language of any input that does not name one.
    languages: list[str] = field(default_factory=lambda: ["en"])  # Those of its training data.
    # For each language, the tokens that its corpus has as several words: "no": ["em", "o"].
    multiword_tokens: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    argument_kind: str = "spans"  # With "heads", every argument is one word.
    roles: list[str] = field(default_factory=list)
    num_senses: int = 0  # The senses seen in training. Each has its own weights.
    parses: bool = True
    trees: str | None = "ud"  # The kind of its heads, "ud" or "thesis", if that is known.
    finds_predicates: bool = True
    predicate_in_v: bool = True
    reads_lexicon: bool = True  # Lexicon entries help to score senses, and explain frames.
    names_pos: bool = True
    senses_follow_pos: bool = True  # A sense of another part of speech gets a penalty.
    keeps_pieces: bool = True  # `X` and its `C-X` are kept if one reaches `min_span_score`.
    relations: list[str] = field(default_factory=list)  # The UD relations that it predicts.
    judges_happened: bool = False
    # Senses that never had an argument, such as those of auxiliaries. They skip the predicate pass.
    bare_senses: list[str] = field(default_factory=list)

    # Fitted on dev: a slope and an intercept for the logit of each kind of probability.
    span_calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    sense_calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    predicate_calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    # The defaults of `Decoding` that this model replaces.
    decoding: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        return cls(**{key.name: config[key.name] for key in fields(cls) if key.name in config})

    @property
    def has_ud_heads(self) -> bool:
        """Tell whether spans get head words. In the thesis's trees, many would be prepositions."""
        return self.reads_lexicon and self.trees == "ud"

    @property
    def needs_heads(self) -> bool:
        return self.guidance not in TREELESS_GUIDANCES
