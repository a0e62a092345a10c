"""Builds the model that a run starts from: a new one on an encoder, or a saved one, extended."""

import logging
from collections import defaultdict
from typing import Any

import torch
from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig

from ..configuration_sgsrl import SgsrlConfig
from ..inference.exported import ExportedModel
from ..inference.loading import is_saved_model, load_labeller
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor, spelling
from ..records_sgsrl import InputError, Record
from .arguments import ModelArguments

logger = logging.getLogger(__name__)

_DEFAULT_MAX_SUBWORDS = 512
_MIN_SUBWORDS = 16
_SETTINGS = (
    "shared_layers",
    "guidance",
    "guidance_softmax",
    "guidance_heads",
    "mark_predicate",
    "bio_transitions",
    "bio_penalty",
    "dropout",
)
# A saved model's weights mean nothing under other values of these.
_ARCHITECTURE = ("shared_layers", "guidance", "guidance_softmax", "mark_predicate")


def prepare_model(
    arguments: ModelArguments, train: list[Record]
) -> tuple[SgsrlModel, SgsrlProcessor]:
    """Return a model that knows the labels of `train`. Without `train`, it must be a saved one."""
    name = arguments.model_name_or_path
    settings = {key: value for key in _SETTINGS if (value := getattr(arguments, key)) is not None}
    if train and not is_saved_model(name, cache_dir=arguments.cache_dir):
        return _from_encoder(arguments, settings, train)

    saved, processor = load_labeller(name, cache_dir=arguments.cache_dir)
    if isinstance(saved, ExportedModel):
        raise InputError(
            f"{name} is an ONNX export: train from the model that it was made from, "
            "or evaluate it with `sgsrl predict` and `sgsrl score`"
        )
    for key in _ARCHITECTURE:
        if key in settings and settings[key] != getattr(saved.config, key):
            logger.info("Keeping the saved model's %s: %s.", key, getattr(saved.config, key))
            del settings[key]
    max_subwords = _max_subwords(arguments, saved.config.encoder_config, processor.max_subwords)
    processor = _with_labels(processor, train, max_subwords)
    if not train:
        return saved, processor
    found = _read_off(train, processor)
    found["parses"] |= saved.config.parses
    found["finds_predicates"] |= saved.config.finds_predicates
    found["predicate_in_v"] &= saved.config.predicate_in_v
    config = SgsrlConfig.from_dict(saved.config.to_dict() | settings | found)
    config.name_or_path = name
    _set_dropout(config.encoder_config, arguments.encoder_dropout)
    return _grown(saved, config), processor


def _from_encoder(
    arguments: ModelArguments, settings: dict[str, Any], train: list[Record]
) -> tuple[SgsrlModel, SgsrlProcessor]:
    name = arguments.model_name_or_path
    options: dict[str, Any] = {"cache_dir": arguments.cache_dir, "trust_remote_code": False}
    encoder = AutoConfig.from_pretrained(name, dtype=torch.float32, **options)
    if getattr(encoder, "is_encoder_decoder", False):
        raise InputError(f"{name} is an encoder-decoder model: give an encoder, such as BERT")
    _set_dropout(encoder, arguments.encoder_dropout)
    max_subwords = _max_subwords(arguments, encoder, _DEFAULT_MAX_SUBWORDS)
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    processor = _with_labels(SgsrlProcessor(tokenizer), train, max_subwords)
    found = _read_off(train, processor)
    if not found["parses"]:
        settings.setdefault("guidance", "none")
        logger.info("The training data has no heads, so the model will not learn to parse.")
    if not found["finds_predicates"]:
        logger.info("Every sentence is partly labelled, so the model will not find predicates.")
    # The Trainer would copy these into the config itself, with a warning.
    for key in ("bos_token_id", "eos_token_id", "pad_token_id"):
        settings[key] = getattr(tokenizer, key)
    config = SgsrlConfig(encoder_config=encoder, **processor.pair_settings(), **settings, **found)
    return SgsrlModel.from_encoder(name, config, **options), processor


def _with_labels(known: SgsrlProcessor, train: list[Record], max_subwords: int) -> SgsrlProcessor:
    """Return a processor with the training data's roles and senses after those already known."""
    roles: set[str] = set()
    word_senses = defaultdict(set)
    for word, indices in known.lexicon.items():
        word_senses[word] = {known.senses[index] for index in indices}
    for record in train:
        for frame in record.get("frames") or []:
            roles.update(span["role"] for span in frame.get("spans") or [])
            if frame.get("sense"):
                word = spelling(record["words"][frame["predicate"]]).lower()
                word_senses[word].add(frame["sense"])
    senses = known.senses + sorted(set().union(*word_senses.values()) - set(known.senses))
    ids = {sense: index for index, sense in enumerate(senses)}
    return SgsrlProcessor(
        known.tokenizer,
        roles=known.roles + sorted(roles - set(known.roles)),
        senses=senses,
        lexicon={word: sorted(ids[sense] for sense in word_senses[word]) for word in word_senses},
        max_subwords=max_subwords,
    )


def _read_off(train: list[Record], processor: SgsrlProcessor) -> dict[str, Any]:
    """Return the settings that the training data decides."""
    labelled = [record for record in train if record.get("frames") is not None]
    return {
        "roles": processor.roles,
        "num_senses": len(processor.senses),
        "parses": any(record.get("heads") for record in train),
        "finds_predicates": any(not record.get("partial") for record in labelled),
        "predicate_in_v": all(
            any(
                span["role"] in ("V", "C-V") and span["start"] <= frame["predicate"] < span["end"]
                for span in frame["spans"]
            )
            for record in labelled
            for frame in record["frames"]
            if frame.get("spans") is not None
        ),
        "span_calibration": [1.0, 0.0],
    }


def _grown(saved: SgsrlModel, config: SgsrlConfig) -> SgsrlModel:
    """Copy the saved weights into a model with more roles or senses, each to its new place."""
    model = SgsrlModel(config)
    tag_ids = config.label2id or {}
    tags = torch.tensor([tag_ids[tag] for tag in (saved.config.id2label or {}).values()])
    weights = model.state_dict()
    for name, old in saved.state_dict().items():
        if name == "crf.transitions":
            weights[name][tags[:, None], tags] = old
        elif name.startswith(("crf.", "classifier.")):
            weights[name][tags] = old
        elif name.startswith("sense_classifier."):
            weights[name][: len(old)] = old
        else:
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
        for key, value in encoder.to_dict().items():
            if "dropout" in key and isinstance(value, float):
                setattr(encoder, key, rate)
