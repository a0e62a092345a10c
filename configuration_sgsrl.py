"""The settings that fix a model's architecture and label set."""

from dataclasses import field
from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig

from .records_sgsrl import GUIDANCES, TREELESS_GUIDANCES, InputError

FORMAT_VERSION = 1

# In a batch: an input for the model to predict, or a label not to learn from.
UNKNOWN = -100

SPLITTABLE_ENCODERS = ("bert", "distilbert", "roberta", "xlm-roberta", "modernbert")

_CHOICES = {
    "guidance": GUIDANCES,
    "guidance_softmax": ("all", "allowed"),
    "guidance_heads": ("tree", "distribution"),
    "bio_transitions": ("learnt", "penalised", "forbidden"),
}


class SgsrlConfig(PreTrainedConfig):
    """Configuration of `SgsrlModel`. docs/model.md explains each setting."""

    model_type = "sgsrl"
    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}
    has_no_defaults_at_init = True

    format_version: int = FORMAT_VERSION
    encoder_config: Any = None

    # Chosen by the user.
    shared_layers: int = 0
    guidance: str = "path"
    guidance_softmax: str = "allowed"
    guidance_heads: str = "distribution"
    mark_predicate: bool = True
    bio_transitions: str = "forbidden"
    bio_penalty: float = 10.0
    dropout: float = 0.1

    # Read off the tokenizer: what goes between a sentence's input and the predicate, and after it.
    pair_infix: list[int] = field(default_factory=list)
    pair_suffix: list[int] = field(default_factory=list)
    pair_token_type: int = 0

    # Read off the training data.
    roles: list[str] = field(default_factory=list)
    num_senses: int = 0
    parses: bool = True
    finds_predicates: bool = True
    predicate_in_v: bool = False

    # Fitted on dev: the slope and intercept applied to the logit of a span's CRF probability.
    span_calibration: list[float] = field(default_factory=lambda: [1.0, 0.0])

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise InputError(
                f"this model is in format {self.format_version}, and this sgsrl reads up to "
                f"format {FORMAT_VERSION}: upgrade sgsrl"
            )
        if self.encoder_config is None:
            raise InputError(
                "this is not an sgsrl model: its config has no 'encoder_config'. "
                "A bare encoder must first be fine-tuned with run_srl.py"
            )
        # A copy, as a config shared with a loaded encoder would reset that one's attention.
        encoder = self.encoder_config
        settings = dict(encoder) if isinstance(encoder, dict) else encoder.to_dict()
        settings.pop("_name_or_path", None)
        self.encoder_config = AutoConfig.for_model(settings.pop("model_type"), **settings)
        self._check_settings()
        self.set_roles(self.roles)
        kwargs.pop("num_labels", None)
        super().__post_init__(**kwargs)  # type: ignore[no-untyped-call]

    def set_roles(self, roles: list[str]) -> None:
        """Set the roles, and the tags that follow from them."""
        self.roles = list(roles)
        tags = bio_tags(roles)
        self.id2label = dict(enumerate(tags))
        self.label2id = {tag: index for index, tag in enumerate(tags)}

    @property
    def needs_heads(self) -> bool:
        return self.guidance not in TREELESS_GUIDANCES

    def _check_settings(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, got {value!r}")
        if self.needs_heads and not self.parses:
            raise InputError(
                f"guidance {self.guidance!r} needs heads, and the training data has none: "
                "add them with `sgsrl convert --heads_from`, or pass --guidance none"
            )
        if not self.shared_layers:
            return
        if (kind := self.encoder_config.model_type) not in SPLITTABLE_ENCODERS:
            raise InputError(
                f"shared_layers needs one of {', '.join(SPLITTABLE_ENCODERS)} as the encoder, "
                f"got {kind}; shared_layers 0 works with any encoder"
            )
        layers = self.encoder_config.num_hidden_layers
        if not 0 < self.shared_layers < layers:
            raise InputError(
                f"shared_layers must be from 0 to {layers - 1} for an encoder of {layers} layers, "
                f"got {self.shared_layers}"
            )


def bio_tags(roles: list[str]) -> list[str]:
    """List the tags in the order that the CRF relies on: O, every B-role, then every I-role."""
    return ["O", *(f"B-{role}" for role in roles), *(f"I-{role}" for role in roles)]


SgsrlConfig.register_for_auto_class()
