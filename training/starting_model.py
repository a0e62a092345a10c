"""Builds the model that a run starts from: a new one on an encoder, or an extended saved one."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig

from ..configuration_sgsrl import SgsrlConfig
from ..core.errors import InputError
from ..core.language_codes import ENGLISH_CODE
from ..core.schema import Record
from ..core.settings import Settings
from ..core.storage.model_files import CONFIG, EXPORT_KEY
from ..core.storage.weights import saved_file
from ..inference.finding import fetch_model, is_saved_model
from ..inference.loading import load
from ..inference.torch_models import load_model
from ..labeller_sgsrl import Labeller
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from .abilities import abilities, check_guidance, learn_lexicon, relations_in, roles_in
from .distilling.thinning import commonest_roles, keep_layers, keep_units
from .evaluating import float32_labeller
from .settings.arguments import Arguments, ModelArguments

logger = logging.getLogger(__name__)

_DEFAULT_MAX_SUBWORDS = 512
_MIN_SUBWORDS = 16

# These cannot change in a saved model, because its weights depend on them.
_ARCHITECTURE = (
    *("shared_layers", "guidance", "guidance_softmax", "mark_predicate"),
    *("predicate_width", "lora_rank", "lora_from_layer"),
)
# A thinned model may change these too. The layers that depend on them then start anew.
_PREDICATE_SETTINGS = ("predicate_width", "guidance")
_PREDICATE_LAYERS = ("predicate_pass.", "roleset_guide.", "classifier.")
_SETTINGS = [field.name for field in fields(Settings) if hasattr(ModelArguments, field.name)]


def prepare_model(
    arguments: Arguments, train: list[Record], other_roles: Iterable[str] = ()
) -> tuple[SgsrlModel, SgsrlProcessor]:
    """Return a model and a processor that know the labels in `train`, and `other_roles` too."""
    roles = {*other_roles, *roles_in(train)}
    model_args = arguments.model
    name = model_args.model_name_or_path
    settings = {key: value for key in _SETTINGS if (value := getattr(model_args, key)) is not None}
    if not is_saved_model(name, cache_dir=model_args.cache_dir):
        if model_args.keep_layers:
            raise InputError(f"keep_layers thins a saved model, but {name} is a bare encoder")
        return _from_encoder(arguments, settings, train, roles)

    saved, processor = load_model(name, cache_dir=model_args.cache_dir)
    may_narrow = saved.config.shared_layers and not saved.config.predicate_width
    fixed = [key for key in _ARCHITECTURE if not (may_narrow and key == "predicate_width")]
    if model_args.keep_layers:
        keep_layers(saved, model_args.keep_layers)
        if model_args.keep_units:
            keep_units(saved, processor, model_args.keep_units, train)
        fixed = [key for key in fixed if key not in _PREDICATE_SETTINGS]
    check_unchanged(arguments, vars(saved.config), fixed)
    settings = {key: value for key, value in settings.items() if key not in fixed}
    processor.max_subwords = _max_subwords(
        model_args, saved.config.encoder_config, processor.max_subwords
    )
    if model_args.keep_roles:
        processor.roles, roles = commonest_roles(train, model_args.keep_roles), set()
    processor = _with_labels(processor, arguments, train, roles)
    learnt = abilities(arguments, train, processor, saved.config)
    if saved.config.linker_width:
        # It would read an encoder that it was not trained on, and so would give wrong names.
        logger.info("The new model has no linker. A run with --task entities then gives it one.")
    config = SgsrlConfig.from_dict(saved.config.to_dict() | learnt | settings | {"linker_width": 0})
    config.name_or_path = name
    check_guidance(config, arguments, train)
    _set_dropout(config.encoder_config, model_args.encoder_dropout)
    return extended(saved, config), processor


def saved_labeller(arguments: Arguments) -> Labeller:
    """Open a saved model to evaluate it in float32, or an export to evaluate it as it is."""
    model_args = arguments.model
    folder, config = fetch_model(model_args.model_name_or_path, cache_dir=model_args.cache_dir)
    check_unchanged(arguments, config, [*_SETTINGS, "keep_layers"])
    if EXPORT_KEY in config:
        if "max_subwords" in arguments.flags:
            raise InputError("an export is evaluated as it is: leave out --max_subwords")
        return load(folder, device="cpu", cache_dir=model_args.cache_dir)
    model, processor = load_model(folder, cache_dir=model_args.cache_dir)
    processor.max_subwords = _max_subwords(
        model_args, model.config.encoder_config, processor.max_subwords
    )
    return float32_labeller(model.to(arguments.training.device), processor)


def check_unchanged(arguments: Arguments, saved: dict[str, Any], keys: Sequence[str]) -> None:
    """Refuse a flag that differs from the saved model's setting. A recipe's value is ignored."""
    for key in keys:
        if getattr(arguments.model, key) not in (None, saved.get(key)):
            if key in arguments.flags:
                raise InputError(f"the saved model's {key} is {saved.get(key)}: leave out --{key}")
            logger.info("Keeping the saved model's %s: %s.", key, saved.get(key))


def _from_encoder(
    arguments: Arguments, settings: dict[str, Any], train: list[Record], roles: set[str]
) -> tuple[SgsrlModel, SgsrlProcessor]:
    model_args = arguments.model
    name = model_args.model_name_or_path
    options: dict[str, Any] = {"cache_dir": model_args.cache_dir, "trust_remote_code": False}
    encoder = AutoConfig.from_pretrained(name, dtype=torch.float32, **options)
    if getattr(encoder, "is_encoder_decoder", False):
        raise InputError(f"{name} is an encoder-decoder model: give an encoder, such as BERT")
    _set_dropout(encoder, model_args.encoder_dropout)
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    bare = SgsrlProcessor(
        tokenizer,
        max_subwords=_max_subwords(model_args, encoder, _DEFAULT_MAX_SUBWORDS),
        drops_word_marks=True,
    )
    processor = _with_labels(bare, arguments, train, roles)
    learnt = abilities(arguments, train, processor, None)
    if not any(record.get("heads") for record in train):
        settings.setdefault("guidance", "none")
    if settings.get("lora_rank") and not Path(name).is_dir():
        # The frozen encoder is not saved, so the config names it with its revision on the Hub.
        config_file = Path(str(saved_file(name, CONFIG, cache_dir=model_args.cache_dir)))
        options["revision"] = config_file.parent.name
        settings |= {"encoder_name": name, "encoder_revision": options["revision"]}
    # The Trainer would copy these into the config itself, with a warning.
    settings |= {
        key: getattr(tokenizer, key) for key in ("bos_token_id", "eos_token_id", "pad_token_id")
    }
    config = SgsrlConfig(encoder_config=encoder, **processor.pair_settings() | learnt | settings)
    check_guidance(config, arguments, train)
    return SgsrlModel.from_encoder(name, config, **options), processor


def _with_labels(
    known: SgsrlProcessor, arguments: Arguments, train: list[Record], roles: set[str]
) -> SgsrlProcessor:
    """Return a processor with the new roles, relations and senses added after the known ones."""
    relations = relations_in(train, arguments.training)
    lexicon = learn_lexicon(arguments, train, known.examples.lexicon).to_saved()
    if (
        language := arguments.data.language or ENGLISH_CODE
    ) != ENGLISH_CODE or "default_language" in lexicon:
        lexicon["default_language"] = language  # A processor by itself has no config to ask.
    return SgsrlProcessor(
        known.tokenizer,
        roles=known.roles + sorted(roles - set(known.roles)),
        relations=known.relations + sorted(relations - set(known.relations)),
        lexicon=lexicon,
        max_subwords=known.max_subwords,
        drops_word_marks=known.drops_word_marks,
    )


def extended(saved: SgsrlModel, config: SgsrlConfig) -> SgsrlModel:
    """Return a model of `config`, which may differ in labels and layers, with the saved weights.

    The saved linker is left behind.
    """
    model = SgsrlModel(config)
    new_ids, old_ids = config.label2id or {}, saved.config.label2id or {}
    shared_tags = [tag for tag in old_ids if tag in new_ids]
    tags, old_tags = (torch.tensor([ids[tag] for tag in shared_tags]) for ids in (new_ids, old_ids))
    weights = model.state_dict()
    is_new_pass = any(
        getattr(config, key) != getattr(saved.config, key) for key in _PREDICATE_SETTINGS
    )
    for name, old in saved.state_dict().items():
        if name.startswith("linker.") or (is_new_pass and name.startswith(_PREDICATE_LAYERS)):
            continue
        if name == "crf.transitions":
            weights[name][tags[:, None], tags] = old[old_tags[:, None], old_tags]
        elif name.startswith(("crf.", "classifier.")):
            weights[name][tags] = old[old_tags]
        elif name.startswith(("sense_scorer.seen.", "relation_scorer.")):
            weights[name][: len(old)] = old
        elif name in weights:
            weights[name].copy_(old)
    return model


def _max_subwords(arguments: ModelArguments, encoder: PreTrainedConfig, default: int) -> int:
    # The RoBERTa family counts positions from 2, and so has 514 of them for 512 subwords.
    positions = getattr(encoder, "max_position_embeddings", None) or default + 2
    limit = positions if encoder.model_type in ("bert", "distilbert") else positions - 2
    chosen = arguments.max_subwords or min(limit, default)
    if not _MIN_SUBWORDS <= chosen <= limit:
        raise InputError(f"max_subwords must be from {_MIN_SUBWORDS} to {limit}, got {chosen}")
    return chosen


def _set_dropout(encoder: PreTrainedConfig, rate: float | None) -> None:
    if rate is not None:
        encoder.update(
            {
                key: rate
                for key, value in encoder.to_dict().items()
                if "dropout" in key and isinstance(value, float)
            }
        )
