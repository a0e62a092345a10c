"""A run's output folder: which files sgsrl wrote, and how a new model or results replace them."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers.trainer import TRAINER_STATE_NAME

from ...core.errors import InputError
from ...core.schema import Record
from ...core.storage.folder_swap import MANIFEST, written_files
from ...core.storage.model_files import (
    CARD,
    CONFIG,
    HANDLER,
    PROCESSOR_FILES,
    REQUIREMENTS,
    WEIGHTS,
    holds_model,
)
from ...core.storage.safe_writing import lock_output, open_output, replace_folder
from ...data.jsonl import write_jsonl

RESULTS = "all_results.json"
# Holds the fingerprint of the run that the folder's checkpoints belong to.
STARTED = ".run-fingerprint"
LABELS_FOLDER = "teacher-labels"
MODEL_FILES = (CONFIG, WEIGHTS["float32"], *PROCESSOR_FILES, CARD, HANDLER, REQUIREMENTS)

_IGNORE_FILE = ".gitignore"
_IGNORE_RULES = f"""\
# These hold your sentences or local paths. git and `hf upload` leave them out.
*_predictions.jsonl
{RESULTS}
{TRAINER_STATE_NAME}
checkpoint-*/
evaluation/
{LABELS_FOLDER}/
.run-*
.sgsrl-*
"""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of the folder. Folders made for the lock are removed if left empty."""
    created = [path for path in (folder.resolve(), *folder.resolve().parents) if not path.exists()]
    try:
        with lock_output(folder, folder=True):
            yield
    finally:
        with suppress(OSError):
            for path in created:
                path.rmdir()


def replaceable(folder: Path) -> set[str]:
    """Return the names of the files that sgsrl provably wrote, and so may replace."""
    names = written_files(folder)
    if holds_model(folder):
        names |= {CONFIG, WEIGHTS["float32"], *PROCESSOR_FILES}
    return {name for name in names if (folder / name).is_file()}


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Refuse the run if writing a file of one of these names would replace a file of the user's."""
    present = {name for name in names if (folder / name).exists()} - {MANIFEST, _IGNORE_FILE}
    if present and (taken := sorted(present - replaceable(folder))):
        raise InputError(
            f"this run would replace {folder / taken[0]}, which is not as sgsrl wrote it: "
            "move it, or choose another --output_dir"
        )


@contextmanager
def replace_output(folder: Path) -> Iterator[Path]:
    """Yield a draft folder. Its files replace sgsrl's earlier ones, all together or not at all."""
    earlier = replaceable(folder)
    with (
        explain_write_errors(folder),
        replace_folder(folder, replace=earlier, keep=[_IGNORE_FILE]) as draft,
    ):
        yield draft
        (draft / _IGNORE_FILE).write_text(_IGNORE_RULES, encoding="utf-8")
        stale = [name for name in earlier if not (draft / name).exists()]
    for name in stale:
        (folder / name).unlink(missing_ok=True)


@contextmanager
def explain_write_errors(folder: Path) -> Iterator[None]:
    """Turn the obscure write errors of torch, safetensors and tokenizers into a clear message."""
    try:
        yield
    except Exception as error:
        is_write_error = isinstance(error, SafetensorError) or any(
            sign in str(error) for sign in ("os error", "inline_container", "iostream")
        )
        if isinstance(error, OSError) or not is_write_error:
            raise
        raise InputError(
            f"{folder} could not be written, and its disk may be full: {error}"
        ) from error


def evaluation_folder(folder: Path) -> Path:
    """Return where a run that only evaluates writes, so that a model's results are not replaced."""
    belongs_to_model = (folder / CONFIG).exists() or (folder / STARTED).exists()
    return folder / "evaluation" if belongs_to_model else folder


def result_names(prefixes: Iterable[str]) -> list[str]:
    return [*(f"{prefix}_predictions.jsonl" for prefix in prefixes), RESULTS]


def write_results(
    folder: Path, results: dict[str, Any], predictions: dict[str, list[Record]]
) -> None:
    for name, records in zip(result_names(predictions), predictions.values(), strict=False):
        write_jsonl(folder / name, records)
    with open_output(folder / RESULTS) as file:
        file.write(json.dumps(results, indent=2, sort_keys=True) + "\n")


def replace_results(
    folder: Path, results: dict[str, Any], predictions: dict[str, list[Record]]
) -> None:
    """Write the results of an evaluation, and keep earlier predictions for the other splits."""
    with replace_output(folder) as draft:
        for name in replaceable(folder):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, draft / name)
        write_results(draft, results, predictions)
