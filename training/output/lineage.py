"""Works out a run's provenance from its arguments, and leaves out all that is local."""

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
from ...data.corpora.public import CORPORA
from ...hub.provenance import (
    EWT,
    FRAME_EXAMPLES,
    IT_HAPPENED,
    MASC,
    MEGA,
    OWN,
    STARTER,
    UNKNOWN_LICENCE,
    Credit,
    Provenance,
)
from ...inference.finding import is_saved_model
from ..corpus.splits import mixed_source
from ..settings.arguments import Arguments

_KNOWN = {"ewt": EWT, "masc": MASC, "starter": STARTER}
_KNOWN |= {str(own.dataset_id): own for own in (IT_HAPPENED, FRAME_EXAMPLES, MEGA)}
# From the least to the most demanding: a model takes the last that any of its sources has.
_LICENCES = ("apache-2.0", "cc-by-sa-4.0", UNKNOWN_LICENCE)

# Flags that do not change the model.
_UNSAID = (
    *("output_dir", "overwrite_output_dir", "resume_from_checkpoint", "cache_dir", "run_name"),
    *("disable_tqdm", "report_to", "log_", "logging_", "hub_", "push_to_hub", "trackio_"),
    *("project", "teacher_labels"),
)
_NAMED_CHOICES = ("lr_scheduler_type", "optim", "metric_for_best_model", "dataset_config_name")


def trace(arguments: Arguments) -> Provenance:
    """Describe a training run."""
    data = arguments.data
    start, cache_dir = arguments.model.model_name_or_path, arguments.model.cache_dir
    train = _source(data.train_file, data.dataset_name)
    unlabeled = _source(data.unlabeled_file, None) if data.unlabeled_file else None
    mixed = tuple(_source(mixed_source(item)[0], None) for item in data.mix or [])
    sources = [train, *mixed, *filter(None, [unlabeled])]
    sources += [EWT] * (IT_HAPPENED in sources)
    licences = [source.licence for source in sources]
    datasets = [source.dataset_id for source in sources]
    base_model = _hub_name(start)
    continues = is_saved_model(start, cache_dir=cache_dir)
    # What a model learnt from passes to the one that continues it, and to its student.
    for model in filter(None, [start if continues else None, *(data.teacher or [])]):
        earlier = _read_metadata(model, cache_dir)
        licences.append(earlier["license"] if earlier.get("license") in _LICENCES else "unknown")
        listed = earlier.get("datasets")
        datasets += map(_hub_name, listed if isinstance(listed, list) else [listed])
        if model == start:
            base_model = base_model or _hub_name(earlier.get("base_model"))
    test_files: list[str | None] = [*data.test_file] if data.test_file else [None]
    return Provenance(
        train=train,
        mixed=mixed,
        unlabeled=unlabeled,
        dev=_source(data.validation_file, data.dataset_name),
        tests=tuple(_source(file, data.dataset_name) for file in test_files),
        base_model=base_model,
        continues=continues,
        datasets=tuple(dict.fromkeys(filter(None, datasets))),
        licence=max(licences, key=_LICENCES.index),
        command=training_command(arguments),
        processes=arguments.training.world_size,
    )


def training_command(arguments: Arguments) -> str:
    """Spell out the recipe and the flags, with a placeholder for each path."""
    choices = {
        option.name
        for group in (arguments.model, arguments.data, arguments.training)
        for option in dataclasses.fields(group)
        if "choices" in option.metadata
    }
    lines = ["accelerate launch -m sgsrl.run_srl"]
    for name, value in arguments.given.items():
        if value is not None and not name.startswith(_UNSAID):
            words = [
                _public_value(name, item, is_choice=name in choices or name in _NAMED_CHOICES)
                for item in (value if isinstance(value, list) else [value])
            ]
            lines.append(shlex.join([f"--{name}", *words]))
    return " \\\n  ".join([*lines, "--output_dir OUTPUT_DIR"])


def _public_value(name: str, value: Any, *, is_choice: bool) -> str:
    """Show only what is known to be harmless: any other text may be a path or a secret."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(value)
        except ValueError:
            return name.upper()
    values = value.values() if isinstance(value, dict) else [value]
    if all(isinstance(item, int | float) for item in values):
        return json.dumps(value)
    if isinstance(value, str):
        if is_choice and re.fullmatch(r"[\w.-]+", value):
            return value
        if name == "dataset_name" and value in _KNOWN:
            return value
        if name in ("model_name_or_path", "teacher", "dataset_name") and _hub_name(value):
            return value
        if name.endswith("_file") and _source(value, None) != OWN:
            return value
        if name == "mix":
            source, weight = mixed_source(value)
            return value if _source(source, None) != OWN else f"MIX={weight:g}"
    return name.upper()


def _source(file: str | None, dataset_name: str | None) -> Credit:
    if file:
        corpus, _, split = file.partition(":")
        return _KNOWN[corpus] if split in CORPORA.get(corpus, ()) else OWN
    if dataset_name in _KNOWN:
        return _KNOWN[dataset_name]
    name = _hub_name(dataset_name)
    return Credit(f"the data set {name}", name) if name else OWN


def _hub_name(name: object) -> str | None:
    """Return a name that can only be the Hub's, and None for a path."""
    if isinstance(name, str) and re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name, re.ASCII):
        return None if Path(name).exists() else name
    return None


def _read_metadata(model: str, cache_dir: str | None) -> dict[str, Any]:
    try:
        path = Path(str(cached_file(model, CARD, cache_dir=cache_dir)))
        card = ModelCard(path.read_text(encoding="utf-8"), ignore_metadata_errors=True)
    except (OSError, ValueError, yaml.YAMLError):
        return {}
    return dict(card.data.to_dict())
