"""The settings that fix a model's architecture and label set."""

from dataclasses import field
from typing import Any, ClassVar

from transformers.utils.versions import require_version

# Before any import that an older release lacks, so that its user is told what to do.
require_version("transformers>=5.10", "To load an sgsrl model, upgrade transformers.")

from transformers import AutoConfig, PreTrainedConfig

from .records_sgsrl import GUIDANCES, InputError
from .settings_sgsrl import FORMAT_VERSION, UNCALIBRATED, Settings, check_format
from .tags_sgsrl import bio_tags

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
    senses_inform_roles: bool = False

    # Read off the tokenizer: what goes between a sentence's input and the predicate, and after it.
    pair_infix: list[int] = field(default_factory=list)
    pair_suffix: list[int] = field(default_factory=list)
    pair_token_type: int = 0

    # What it was trained to do.
    roles: list[str] = field(default_factory=list)
    num_senses: int = 0  # Those that training saw, each with weights of its own.
    parses: bool = True
    trees: str | None = None  # The kind of its heads, "ud" or "thesis". Format 1 does not say.
    finds_predicates: bool = True
    predicate_in_v: bool = False
    reads_lexicon: bool = False  # It scores a sense by its lexicon entry too. Format 1 does not.
    names_pos: bool = False
    # Senses that never had an argument, as auxiliaries': they get `V` alone, and no predicate pass.
    bare_senses: list[str] = field(default_factory=list)

    # Fitted on dev: a slope and an intercept for the logit of each kind of probability.
    span_calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    sense_calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    predicate_calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    # The defaults of `Decoding` that this model replaces.
    decoding: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self, **kwargs: Any) -> None:
        check_format(self.format_version)
        self.format_version = FORMAT_VERSION  # The defaults above are what an older one means.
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
    def settings(self) -> Settings:
        return Settings.from_config(vars(self))

    def _check_settings(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, got {value!r}")
        if not 0 <= self.dropout < 1:
            raise InputError(f"dropout must be from 0 to below 1, got {self.dropout}")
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


SgsrlConfig.register_for_auto_class()
