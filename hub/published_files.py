"""Selects the files of a saved model that may be published, and removes local paths from them."""

import json
import shutil
from pathlib import Path
from typing import Any

from ..core.storage.model_files import (
    CARD,
    CONFIG,
    PROCESSOR_FILES,
    WEIGHTS,
    export_files,
)
from ..inference.finding import fetch_model

# An encoder's settings may name files on the machine where it was made or downloaded.
_SETTINGS_FILES = (CONFIG, "tokenizer_config.json")
_PATH_KEY_SUFFIXES = ("_dir", "_file", "_path")


def copy_published(folder: Path, target: Path) -> None:
    """Copy the card of a model or an export, and the files that `sgsrl.load` reads."""
    _, config = fetch_model(folder)  # It refuses a folder that lacks a file.
    weights = export_files(config) or WEIGHTS.values()
    target.mkdir(parents=True, exist_ok=True)
    for name in (CARD, CONFIG, *PROCESSOR_FILES, *weights):
        if (folder / name).is_file():
            shutil.copyfile(folder / name, target / name)
    drop_local_paths(target)


def drop_local_paths(folder: Path) -> None:
    for path in (folder / name for name in _SETTINGS_FILES):
        settings = json.loads(path.read_bytes(), object_hook=_without_paths)
        path.write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")


def _without_paths(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in settings.items()
        if not (key.endswith(_PATH_KEY_SUFFIXES) and isinstance(value, str))
    }
