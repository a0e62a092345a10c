"""What of a saved model may leave the machine: a fixed list of files, without local paths."""

import json
import shutil
from pathlib import Path
from typing import Any

from ..core.storage.model_files import (
    CARD,
    CONFIG,
    EXPORT_FILES,
    EXPORT_KEY,
    PROCESSOR_FILES,
    WEIGHTS,
)
from ..inference.finding import fetch_model

# An encoder's own settings may name files on the machine where it was made or downloaded.
_SETTINGS = (CONFIG, "tokenizer_config.json")
_PATH_KEYS = ("_dir", "_file", "_path")


def copy_published(folder: Path, target: Path) -> None:
    """Copy what `sgsrl.load` reads of a model or an export, and its card."""
    _, config = fetch_model(folder)  # It refuses a folder that lacks a file.
    weights = EXPORT_FILES.get(config.get(EXPORT_KEY, ""), WEIGHTS.values())
    names = {CARD, CONFIG, *PROCESSOR_FILES, *weights}
    target.mkdir(parents=True, exist_ok=True)
    for name in names:
        if (folder / name).is_file():
            shutil.copyfile(folder / name, target / name)
    drop_local_paths(target)


def drop_local_paths(folder: Path) -> None:
    for path in (folder / name for name in _SETTINGS):
        settings = json.loads(path.read_bytes(), object_hook=_without_paths)
        path.write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")


def _without_paths(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in settings.items()
        if not (key.endswith(_PATH_KEYS) and isinstance(value, str))
    }
