"""Decides where a run starts: afresh, from a checkpoint, or from the model that it has saved."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from transformers.trainer import OPTIMIZER_NAME, TRAINER_STATE_NAME
from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_NAME

from ...core.errors import InputError
from ...core.storage.model_files import holds_model
from ...core.storage.safe_writing import open_output
from ...data.builder import content_hash
from ...modeling_sgsrl import SgsrlModel
from ..corpus.splits import Corpus
from ..settings.arguments import Arguments, SgsrlTrainingArguments
from .checkpoints import check_ours, is_whole, list_checkpoints, remove_checkpoint
from .run_folder import FINISHED, STARTED

logger = logging.getLogger(__name__)

# Lies beside weights that are saved but not yet evaluated, with the figures of their training.
_TRAINED = ".run-trained"
# Arguments that may change between a run and its resumption, as they do not touch the weights.
_INCIDENTAL = (
    *("output_dir", "overwrite_output_dir", "resume_from_checkpoint", "cache_dir", "data_dir"),
    *("disable_tqdm", "report_to", "log_", "logging_", "save_", "hub_", "push_to_hub", "do_"),
    *("train_file", "validation_file", "test_file", "unlabeled_file", "teacher", "dataloader_"),
)
_WAYS_OUT = "choose another --output_dir, or pass --overwrite_output_dir to replace"


@dataclass(frozen=True)
class Start:
    checkpoint: Path | None  # To go on from.
    stale: list[Path]  # Checkpoints to remove before the first step.


def fingerprint(arguments: Arguments, corpus: Corpus, teacher_labels: Sequence[Path]) -> str:
    """Identify a run by its arguments, its number of processes and the content of its data."""
    settings = {k: v for k, v in arguments.given.items() if not k.startswith(_INCIDENTAL)}
    data = [content_hash(part) for part in (corpus.train, corpus.dev, corpus.unlabeled)]
    data += [content_hash(part.records) for part in corpus.added]
    data += [file.name for file in teacher_labels]
    text = json.dumps([settings, data, arguments.training.world_size], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()


def is_finished(folder: Path, run: str) -> bool:
    """Tell whether the folder's model is the one that this run makes."""
    return holds_model(folder) and _names_run(folder / FINISHED, run)


def mark_finished(draft: Path, run: str) -> None:
    (draft / FINISHED).write_text(run, encoding="utf-8")


def mark_trained(draft: Path, run: str, results: dict[str, Any]) -> None:
    (draft / _TRAINED).write_text(json.dumps({run: results}), encoding="utf-8")


def trained_results(folder: Path, run: str) -> dict[str, Any] | None:
    """Return the figures of this run's training, if it stopped after it had saved its weights."""
    if not (holds_model(folder) and (folder / _TRAINED).is_file()):
        return None
    results: dict[str, Any] | None = json.loads((folder / _TRAINED).read_bytes()).get(run)
    return results


def check_replaceable(args: SgsrlTrainingArguments) -> None:
    if holds_model(Path(str(args.output_dir))) and not args.overwrite_output_dir:
        raise InputError(f"{args.output_dir} already holds a finished model: {_WAYS_OUT} it")


def find_start(args: SgsrlTrainingArguments, run: str) -> Start:
    """Choose the checkpoint to go on from, if any. Refuse to train over someone's work."""
    folder, overwrites = Path(str(args.output_dir)), args.overwrite_output_dir
    check_replaceable(args)
    found = list_checkpoints(folder)
    for path in found:
        check_ours(path)
    whole = [path for path in found if is_whole(path)]
    is_same_run = _names_run(folder / STARTED, run)

    asked = str(args.resume_from_checkpoint or "")
    checkpoint = None
    if asked.lower() not in ("", "true", "false"):
        checkpoint = Path(asked)
    elif whole and is_same_run and (asked.lower() == "true" or not (asked or overwrites)):
        checkpoint = whole[-1]
    if checkpoint and not (is_whole(checkpoint) and (checkpoint / OPTIMIZER_NAME).exists()):
        raise InputError(
            f"{checkpoint} cannot be resumed, as it lacks {TRAINER_STATE_NAME} or {OPTIMIZER_NAME}"
        )

    places = [path.resolve() for path in whole]
    is_here = checkpoint is not None and checkpoint.resolve() in places
    kept = whole[: places.index(checkpoint.resolve()) + 1] if checkpoint and is_here else []
    if len(kept) < len(whole) and not (overwrites or (checkpoint and is_same_run)):
        whose = "an earlier attempt" if is_same_run else "a run with other arguments or data"
        raise InputError(
            f"{folder} holds checkpoints of {whose}: {_WAYS_OUT} them, "
            f"or --resume_from_checkpoint {whole[-1]}"
        )
    return Start(checkpoint, [path for path in found if path not in kept])


def check_fits(checkpoint: Path, model: SgsrlModel) -> None:
    """Refuse a checkpoint of another model, of which the Trainer would load what happens to fit."""
    try:
        with safe_open(checkpoint / SAFE_WEIGHTS_NAME, "pt") as file:
            names = file.keys()
            shapes = {name: file.get_slice(name).get_shape() for name in names}
        roles = json.loads((checkpoint / CONFIG_NAME).read_bytes()).get("roles")
    except (OSError, SafetensorError, ValueError) as error:
        raise InputError(f"{checkpoint} cannot be read to resume from: {error}") from error
    wanted = {name: list(weights.shape) for name, weights in model.own_weights().items()}
    if shapes != wanted or roles != model.config.roles:
        raise InputError(
            f"{checkpoint} has other layers or labels than this run's model, so it cannot be "
            f"resumed: give it as --model_name_or_path, or {_WAYS_OUT} it"
        )


def claim(folder: Path, run: str, start: Start) -> None:
    """Mark the folder as this run's. A finished model in it stays until the new one is saved."""
    for path in start.stale:
        remove_checkpoint(path)
    with open_output(folder / STARTED) as file:
        file.write(run)
    if start.checkpoint:
        logger.info("Resuming from %s.", start.checkpoint)


def _names_run(marker: Path, run: str) -> bool:
    return marker.is_file() and marker.read_bytes() == run.encode()
