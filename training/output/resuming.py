"""Decides where a run starts: afresh, from a checkpoint, or from the model that it has saved."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from transformers.trainer import OPTIMIZER_NAME, TRAINER_STATE_NAME

from ...core.errors import InputError
from ...core.schema import Record
from ...core.storage.model_files import CONFIG, WEIGHTS, holds_model, read_json
from ...core.storage.safe_writing import open_output
from ...modeling_sgsrl import SgsrlModel
from ..corpus.splits import Corpus
from ..settings.arguments import Arguments, SgsrlTrainingArguments
from .checkpoints import check_ours, is_complete, list_checkpoints, remove_checkpoint
from .run_folder import STARTED

# Marks weights that are saved but not yet evaluated. It maps the fingerprint to training's results.
TRAINED = ".run-trained"
# Marks a finished model, and holds the fingerprint of the run that made it.
FINISHED = ".run-finished"
# Prefixes of the arguments that may change when a run resumes. Either they do not affect the
# weights, or they name data whose content is hashed instead.
_NOT_IN_FINGERPRINT = (
    *("output_dir", "overwrite_output_dir", "resume_from_checkpoint", "cache_dir", "data_dir"),
    *("disable_tqdm", "report_to", "log_", "logging_", "save_", "hub_", "push_to_hub", "do_"),
    *("train_file", "validation_file", "test_file", "unlabeled_file", "teacher", "dataloader_"),
)
_ADVICE = "choose another --output_dir, or pass --overwrite_output_dir to replace"


def fingerprint(arguments: Arguments, corpus: Corpus, teacher_labels: Sequence[Path]) -> str:
    """Identify a run by its arguments, its number of processes and the content of its data."""
    settings = {
        name: value
        for name, value in arguments.given.items()
        if not name.startswith(_NOT_IN_FINGERPRINT)
    }
    parts = [corpus.train, corpus.dev, corpus.unlabeled, *(part.records for part in corpus.added)]
    data = [*map(_content_hash, parts), *(file.name for file in teacher_labels)]
    text = json.dumps([settings, data, arguments.training.world_size], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()


def is_finished(folder: Path, run: str) -> bool:
    """Tell whether the folder's model was made by the run with this fingerprint."""
    return holds_model(folder) and _holds_fingerprint(folder / FINISHED, run)


def trained_results(folder: Path, run: str) -> dict[str, Any] | None:
    """Return the results of training, if this run saved its weights but did not evaluate them."""
    if not (holds_model(folder) and (folder / TRAINED).is_file()):
        return None
    return read_json(folder / TRAINED).get(run)


def check_replaceable(args: SgsrlTrainingArguments) -> None:
    if holds_model(args.output_folder) and not args.overwrite_output_dir:
        raise InputError(f"{args.output_dir} already holds a finished model: {_ADVICE} it")


def find_start(args: SgsrlTrainingArguments, run: str) -> tuple[Path | None, list[Path]]:
    """Return the checkpoint to resume from, if any, and the stale checkpoints to remove.

    A run that would replace a finished model or another run's checkpoints is refused.
    """
    folder, overwrites = args.output_folder, args.overwrite_output_dir
    check_replaceable(args)
    checkpoints = list_checkpoints(folder)
    for path in checkpoints:
        check_ours(path)
    complete = [path for path in checkpoints if is_complete(path)]
    is_same_run = _holds_fingerprint(folder / STARTED, run)

    request = str(args.resume_from_checkpoint or "")  # A path, "true", "false" or nothing.
    start = None if request.lower() in ("", "true", "false") else Path(request)
    if complete and is_same_run and (request.lower() == "true" or not (request or overwrites)):
        start = complete[-1]
    if start and not (is_complete(start) and (start / OPTIMIZER_NAME).exists()):
        raise InputError(
            f"{start} cannot be resumed, as it lacks {TRAINER_STATE_NAME} or {OPTIMIZER_NAME}"
        )

    # If the run resumes from one of this folder's checkpoints, those up to that one stay.
    resolved = [path.resolve() for path in complete]
    kept = (
        complete[: resolved.index(start.resolve()) + 1]
        if start and start.resolve() in resolved
        else []
    )
    if len(kept) < len(complete) and not (overwrites or (start and is_same_run)):
        whose = "an earlier attempt" if is_same_run else "a run with other arguments or data"
        raise InputError(
            f"{folder} holds checkpoints of {whose}: {_ADVICE} them, "
            f"or --resume_from_checkpoint {complete[-1]}"
        )
    return start, [path for path in checkpoints if path not in kept]


def check_fits(checkpoint: Path, model: SgsrlModel) -> None:
    """Refuse a checkpoint of another model. The Trainer would load those weights that fit."""
    try:
        with safe_open(checkpoint / WEIGHTS["float32"], "pt") as file:
            names = file.keys()
            shapes = {name: file.get_slice(name).get_shape() for name in names}
        roles = read_json(checkpoint / CONFIG).get("roles")
    except (OSError, SafetensorError, ValueError) as error:
        raise InputError(f"{checkpoint} cannot be read to resume from: {error}") from error
    expected_shapes = {name: list(weights.shape) for name, weights in model.saved_weights().items()}
    if shapes != expected_shapes or roles != model.config.roles:
        raise InputError(
            f"{checkpoint} has other layers or labels than this run's model, so it cannot be "
            f"resumed: give it as --model_name_or_path, or {_ADVICE} it"
        )


def claim(folder: Path, run: str, stale_checkpoints: list[Path]) -> None:
    """Mark the folder as this run's. A finished model in it stays until the new one is saved."""
    for path in stale_checkpoints:
        remove_checkpoint(path)
    with open_output(folder / STARTED) as file:
        file.write(run)


def _content_hash(records: Sequence[Record]) -> str:
    digest = hashlib.sha256()
    for record in records:
        digest.update(json.dumps(record, sort_keys=True).encode())
    return digest.hexdigest()


def _holds_fingerprint(marker: Path, run: str) -> bool:
    return marker.is_file() and marker.read_bytes() == run.encode()
