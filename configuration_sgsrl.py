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
from .core.schema import ARGUMENT_KINDS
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
    "argument_kind": ARGUMENT_KINDS,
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
        kind = self.encoder_config.model_type
        layers = getattr(self.encoder_config, "num_hidden_layers", 0)
        # Without a narrow pass, at least one layer must be left for the predicate pass.
        most_shared = layers if self.predicate_width else layers - 1
        for is_wrong, message in [
            *(
                (
                    getattr(self, name) not in choices,
                    f"{name} must be one of {', '.join(choices)}, got {getattr(self, name)!r}",
                )
                for name, choices in _CHOICES.items()
            ),
            (not 0 <= self.dropout < 1, f"dropout must be from 0 to below 1, got {self.dropout}"),
            (
                self.lora_rank and self.lora_from_layer >= layers,
                f"the encoder has no layer {self.lora_from_layer} for lora_from_layer",
            ),
            (
                self.predicate_width and not self.shared_layers,
                "predicate_width needs shared_layers",
            ),
            (
                self.predicate_width < 0 or self.predicate_width % NARROW_HEADS,
                f"predicate_width must be a multiple of {NARROW_HEADS}, got {self.predicate_width}",
            ),
            (
                self.linker_width % NARROW_HEADS,
                f"linker_width must be a multiple of {NARROW_HEADS}, got {self.linker_width}",
            ),
            (
                self.linker_adapters and self.linker_adapters >= (self.shared_layers or layers),
                f"linker_adapters must be below {self.shared_layers or layers} for this model",
            ),
            (
                self.shared_layers and kind not in SPLITTABLE_ENCODERS,
                f"shared_layers needs one of {', '.join(SPLITTABLE_ENCODERS)} as the encoder, "
                f"got {kind}; shared_layers 0 works with any encoder",
            ),
            (
                self.shared_layers and not 0 < self.shared_layers <= most_shared,
                f"shared_layers must be from 0 to {most_shared} for an encoder of {layers} layers, "
                f"got {self.shared_layers}",
            ),
        ]:
            if is_wrong:
                raise InputError(message)
