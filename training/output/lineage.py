"""Describes a run for its model card, without revealing any local path or secret."""

import dataclasses
import json
import re
import shlex
from pathlib import Path
from typing import Any

import yaml
from huggingface_hub import ModelCard
from transformers.utils.hub import cached_file

from ...core.storage.model_files import CARD
from ...data.corpora.head_word_corpora import HEAD_WORD_CORPORA
from ...data.corpora.public import CORPORA
from ...hub.provenance import (
    EWT,
    FRAME_EXAMPLES,
    GAP,
    GUM,
    IT_HAPPENED,
    LITBANK,
    MASC,
    MEGA,
    OTHER_CORPORA,
    RE_DOCRED,
    STARTER,
    UNKNOWN_LICENCE,
    UNPUBLISHED,
    Credit,
    Provenance,
)
from ...inference.finding import is_saved_model
from ..corpus.splits import mixed_source
from ..settings.arguments import Arguments

_CREDITS = {
    "ewt": EWT,
    "masc": MASC,
    "starter": STARTER,
    "it-happened": IT_HAPPENED,
    "propbank-examples": FRAME_EXAMPLES,
    "megaveridicality": MEGA,
    "gum": GUM,
    "litbank": LITBANK,
    "gap": GAP,
    "re-docred": RE_DOCRED,
    **{name: Credit(row.title, name, row.licence) for name, row in HEAD_WORD_CORPORA.items()},
}
# From the least to the most restrictive. A model gets the most restrictive one of its sources.
_LICENCES = ("apache-2.0", "cdla-sharing-1.0", "cc-by-sa-4.0", UNKNOWN_LICENCE)

# Prefixes of the flags that do not change the model, and so are left out of the card's command.
_OMITTED_FLAGS = (
    *("output_dir", "overwrite_output_dir", "resume_from_checkpoint", "cache_dir", "run_name"),
    *("disable_tqdm", "report_to", "log_", "logging_", "hub_", "push_to_hub", "trackio_"),
    *("project", "teacher_labels"),
)
# These flags list no `choices`, but their values are also names that are safe to show.
_NAMED_CHOICES = (
    "lr_scheduler_type",
    "optim",
    "metric_for_best_model",
    "dataset_config_name",
    "language",
)


def trace(arguments: Arguments) -> Provenance:
    """Return where a run's model comes from: its data, its base model, its licence and command."""
    data = arguments.data
    start, cache_dir = arguments.model.model_name_or_path, arguments.model.cache_dir
    train = _credit(data.train_file, data.dataset_name)
    unlabeled = _credit(data.unlabeled_file) if data.unlabeled_file else None
    mixed = tuple(_credit(mixed_source(item)[0]) for item in data.mix or [])
    sources = [train, *mixed, *filter(None, [unlabeled])]
    if IT_HAPPENED in sources:  # It adds labels to the sentences of EWT.
        sources.append(EWT)
    licences = [source.licence for source in sources]
    datasets = [source.dataset_id for source in sources]
    base_model = _hub_name(start)
    continues = is_saved_model(start, cache_dir=cache_dir)
    # A model inherits the data sets and licences of the model it continues, and of its teachers.
    for model in filter(None, [start if continues else None, *data.teachers]):
        metadata = _read_metadata(model, cache_dir)
        licences.append(metadata["license"] if metadata.get("license") in _LICENCES else "unknown")
        for listed in map(metadata.get, ("datasets", OTHER_CORPORA)):
            datasets += map(_hub_name, listed if isinstance(listed, list) else [listed])
        if model == start:
            base_model = base_model or _hub_name(metadata.get("base_model"))
    return Provenance(
        train=train,
        mixed=mixed,
        unlabeled=unlabeled,
        dev=_credit(data.validation_file, data.dataset_name),
        tests=tuple(_credit(file, data.dataset_name) for file in data.test_file or [""]),
        base_model=base_model,
        continues=continues,
        datasets=tuple(dict.fromkeys(filter(None, datasets))),
        licence=max(licences, key=_LICENCES.index),
        command=training_command(arguments),
        processes=arguments.training.world_size,
    )


def training_command(arguments: Arguments) -> str:
    """Return a command that repeats the run, with a placeholder for each path."""
    choices = {
        option.name
        for group in (arguments.model, arguments.data, arguments.training)
        for option in dataclasses.fields(group)
        if "choices" in option.metadata
    }
    lines = ["accelerate launch -m sgsrl.run_srl"]
    for name, value in arguments.given.items():
        if value is not None and not name.startswith(_OMITTED_FLAGS):
            words = [
                _public_value(name, item, is_choice=name in choices or name in _NAMED_CHOICES)
                for item in (value if isinstance(value, list) else [value])
            ]
            lines.append(shlex.join([f"--{name}", *words]))
    return " \\\n  ".join([*lines, "--output_dir OUTPUT_DIR"])


def _public_value(name: str, value: Any, *, is_choice: bool) -> str:
    """Return the value if it is safe to show, and otherwise a placeholder.

    Any text that is not known to be harmless may be a path or a secret.
    """
    if name.endswith("_kwargs") and isinstance(value, str) and value.startswith("{"):
        value = json.loads(value)  # `TrainingArguments` has already refused invalid JSON.
    values = value.values() if isinstance(value, dict) else [value]
    if all(isinstance(item, int | float) for item in values):
        return json.dumps(value)
    if name == "mix":
        source, weight = mixed_source(value)
        return str(value) if _credit(source) != UNPUBLISHED else f"MIX={weight:g}"
    is_public = isinstance(value, str) and (
        (is_choice and re.fullmatch(r"[\w.-]+", value))
        or (name == "dataset_name" and value in _CREDITS)
        or (
            name in ("model_name_or_path", "teacher", "parser", "dataset_name") and _hub_name(value)
        )
        or (name.endswith("_file") and _credit(value) != UNPUBLISHED)
    )
    return str(value) if is_public else name.upper()


def _credit(file: str | None, dataset_name: str | None = None) -> Credit:
    """Return the credit for a file or, if no file is given, for the data set."""
    if file:
        corpus, _, split = file.partition(":")
        return _CREDITS[corpus] if split in CORPORA.get(corpus, ()) else UNPUBLISHED
    if dataset_name in _CREDITS:
        return _CREDITS[dataset_name]
    name = _hub_name(dataset_name)
    return Credit(f"the data set {name}", name) if name else UNPUBLISHED


def _hub_name(name: object) -> str | None:
    """Return `name` if it can only be a name on the Hub, and None if it may be a path."""
    match = isinstance(name, str) and re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name, re.ASCII)
    return match[0] if match and not Path(match[0]).exists() else None


def _read_metadata(model: str, cache_dir: str | None) -> dict[str, Any]:
    """Return the metadata of a model's card, or nothing if the card cannot be read."""
    try:
        path = Path(str(cached_file(model, CARD, cache_dir=cache_dir)))
        card = ModelCard(path.read_text(encoding="utf-8"), ignore_metadata_errors=True)
    except (OSError, ValueError, yaml.YAMLError):
        return {}
    return dict(card.data.to_dict())
