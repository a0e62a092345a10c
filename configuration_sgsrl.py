"""The settings that fix a model's architecture and label set."""

from copy import deepcopy
from dataclasses import field
from typing import Any, ClassVar

from transformers.utils.versions import require_version

# This comes before the imports that fail on an older release, so that its user gets advice.
require_version("transformers>=5.10", "To load an sgsrl model, upgrade transformers.")

from transformers import AutoConfig, PreTrainedConfig

from .core.errors import InputError
from .core.heads.table import default_loss_weights
from .core.settings import GUIDANCES, NARROW_HEADS, Settings
from .core.storage.remote_code import SavesCodeItself
from .core.storage.upgrades import upgrade_config
from .core.tags import bio_tags

SPLITTABLE_ENCODERS = ("bert", "distilbert", "roberta", "xlm-roberta", "modernbert")

# Where transformers finds the classes, in a saved model's folder.
_AUTO_CLASSES = {
    "auto_map": {
        "AutoConfig": "configuration_sgsrl.SgsrlConfig",
        "AutoModel": "modeling_sgsrl.SgsrlModel",
    },
    "custom_pipelines": {
        "token-classification": {"impl": "pipeline_sgsrl.SgsrlPipeline", "pt": ["AutoModel"]}
    },
}
_CHOICES = {
    "guidance": GUIDANCES,
    "guidance_softmax": ("all", "allowed"),
    "guidance_heads": ("tree", "distribution"),
    "bio_transitions": ("learnt", "penalised", "forbidden"),
}


class SgsrlConfig(SavesCodeItself, PreTrainedConfig, Settings):
    """The configuration of `SgsrlModel`: the `Settings`, the encoder's config and loss weights."""

    model_type = "sgsrl"
    sub_configs: ClassVar[dict[str, Any]] = {"encoder_config": AutoConfig}
    has_no_defaults_at_init = True

    encoder_config: Any = None
    loss_weights: dict[str, float] = field(default_factory=default_loss_weights)

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        return super().from_dict(upgrade_config(config_dict), **kwargs)

    def __post_init__(self, **kwargs: Any) -> None:
        if self.encoder_config is None:
            raise InputError(
                "this is not an sgsrl model: its config has no 'encoder_config'. "
                "A bare encoder must first be fine-tuned with run_srl.py"
            )
        # Copy it: sharing a config with a loaded encoder would reset that encoder's attention.
        encoder = self.encoder_config
        settings = dict(encoder) if isinstance(encoder, dict) else encoder.to_dict()
        settings.pop("_name_or_path", None)
        self.encoder_config = AutoConfig.for_model(settings.pop("model_type"), **settings)
        self._check_settings()
        self.set_roles(self.roles)
        kwargs.pop("num_labels", None)
        super().__post_init__(**kwargs | deepcopy(_AUTO_CLASSES))  # type: ignore[no-untyped-call]

    def set_roles(self, roles: list[str]) -> None:
        """Set the roles, and the tags that follow from them."""
        self.roles = list(roles)
        tags = bio_tags(roles)
        self.id2label = dict(enumerate(tags))
        self.label2id = {tag: index for index, tag in enumerate(tags)}

    def _check_settings(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, got {value!r}")
        if not 0 <= self.dropout < 1:
            raise InputError(f"dropout must be from 0 to below 1, got {self.dropout}")
        if self.lora_rank and self.lora_from_layer >= self.encoder_config.num_hidden_layers:
            raise InputError(f"the encoder has no layer {self.lora_from_layer} for lora_from_layer")
        if self.predicate_width and not (self.shared_layers and self.needs_heads):
            raise InputError("predicate_width needs shared_layers, and a guidance that uses a tree")
        if self.predicate_width < 0 or self.predicate_width % NARROW_HEADS:
            raise InputError(
                f"predicate_width must be a multiple of {NARROW_HEADS}, got {self.predicate_width}"
            )
        if not self.shared_layers:
            return
        if (kind := self.encoder_config.model_type) not in SPLITTABLE_ENCODERS:
            raise InputError(
                f"shared_layers needs one of {', '.join(SPLITTABLE_ENCODERS)} as the encoder, "
                f"got {kind}; shared_layers 0 works with any encoder"
            )
        layers = self.encoder_config.num_hidden_layers
        if not 0 < self.shared_layers <= (limit := layers - (not self.predicate_width)):
            raise InputError(
                f"shared_layers must be from 0 to {limit} for an encoder of {layers} layers, "
                f"got {self.shared_layers}"
            )
