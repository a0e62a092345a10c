"""Guards a run's output folder: what may be overwritten, and what may be resumed."""

import hashlib
import json
import logging
import shutil
from pathlib import Path
from typing import Any

from transformers.trainer import TRAINER_STATE_NAME
from transformers.utils import SAFE_WEIGHTS_INDEX_NAME, SAFE_WEIGHTS_NAME, WEIGHTS_NAME

from ..data.builder import content_hash
from ..data.jsonl import write_jsonl
from ..records_sgsrl import InputError, Record
from ..repository_sgsrl import CARD, HANDLER, REQUIREMENTS
from ..writing_sgsrl import open_output
from .arguments import Arguments, SgsrlTrainingArguments
from .corpus import Corpus

logger = logging.getLogger(__name__)

# The fingerprints of the run that the checkpoints belong to, and of the one that made the model.
_FINGERPRINT = ".run-fingerprint"
_FINISHED = ".run-finished"
# Arguments that may change between a run and its resumption, as they do not touch the weights.
_INCIDENTAL = (
    *("output_dir", "overwrite_output_dir", "resume_from_checkpoint", "cache_dir", "data_dir"),
    *("disable_tqdm", "report_to", "log_", "logging_", "save_", "hub_", "push_to_hub", "do_"),
    *("train_file", "validation_file", "test_file", "unlabeled_file", "dataloader_"),
)


def holds_model(folder: Path) -> bool:
    return any(
        (folder / name).exists()
        for name in (SAFE_WEIGHTS_NAME, SAFE_WEIGHTS_INDEX_NAME, WEIGHTS_NAME)
    )


def fingerprint(arguments: Arguments, corpus: Corpus) -> str:
    """Identify a run by its arguments, its number of processes and the content of its data."""
    settings = {k: v for k, v in arguments.given.items() if not k.startswith(_INCIDENTAL)}
    data = [content_hash(part) for part in (corpus.train, corpus.dev, corpus.unlabeled)]
    text = json.dumps([settings, data, arguments.training.world_size], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()


def is_finished(folder: Path, run: str) -> bool:
    """Tell whether the folder's model is the one that this run makes."""
    return holds_model(folder) and _names_run(folder / _FINISHED, run)


def mark_finished(folder: Path, run: str) -> None:
    with open_output(folder / _FINISHED) as file:
        file.write(run)


def find_checkpoint(args: SgsrlTrainingArguments, run: str) -> str | None:
    """Return the checkpoint to go on from, if any. Refuse to train over someone's work."""
    folder = Path(str(args.output_dir))
    if holds_model(folder) and not args.overwrite_output_dir:
        raise InputError(
            f"{folder} already holds a finished model: choose another --output_dir, "
            "or pass --overwrite_output_dir to replace it"
        )
    if not (args.overwrite_output_dir or (folder / _FINGERPRINT).exists()):
        for name in (CARD, HANDLER, REQUIREMENTS):
            if (folder / name).exists():
                raise InputError(
                    f"a saved model would replace {folder / name}: choose another --output_dir, "
                    "or pass --overwrite_output_dir"
                )
    whole = [path for path in _checkpoints(folder) if _is_whole(path)]
    asked = str(args.resume_from_checkpoint or "false")
    if asked.lower() not in ("true", "false"):
        if not _is_whole(Path(asked)):
            raise InputError(f"{asked} is not a whole checkpoint: it has no {TRAINER_STATE_NAME}")
        return asked
    if not whole or (args.overwrite_output_dir and asked.lower() == "false"):
        return None
    if not _names_run(folder / _FINGERPRINT, run):
        raise InputError(
            f"{folder} holds checkpoints of a run with other arguments or data: choose another "
            f"--output_dir, or pass --overwrite_output_dir, or --resume_from_checkpoint {whole[-1]}"
        )
    logger.info("Resuming from %s.", whole[-1])
    return str(whole[-1])


def claim(folder: Path, run: str, *, resuming: bool) -> None:
    """Mark the folder as this run's. A finished model in it stays until the new one is saved."""
    for path in _checkpoints(folder):
        if not (resuming and _is_whole(path)):
            shutil.rmtree(path)
    with open_output(folder / _FINGERPRINT) as file:
        file.write(run)


def write_results(
    folder: Path, results: dict[str, Any], predictions: dict[str, list[Record]]
) -> None:
    for prefix, records in predictions.items():
        write_jsonl(folder / f"{prefix}_predictions.jsonl", records)
    with open_output(folder / "all_results.json") as file:
        file.write(json.dumps(results, indent=2, sort_keys=True) + "\n")


def _names_run(marker: Path, run: str) -> bool:
    return marker.is_file() and marker.read_text(encoding="utf-8") == run


def _checkpoints(folder: Path) -> list[Path]:
    numbered = {
        int(step): path
        for path in folder.glob("checkpoint-*")
        if (step := path.name.removeprefix("checkpoint-")).isdecimal() and path.is_dir()
    }
    return [numbered[step] for step in sorted(numbered)]


def _is_whole(checkpoint: Path) -> bool:
    """The trainer state is written last, so a killed save leaves it out or cuts it short."""
    try:
        json.loads((checkpoint / TRAINER_STATE_NAME).read_bytes())
    except (OSError, ValueError):
        return False
    return True
