"""The fixed list of a saved model's files that may leave the machine, and a copy of just those."""

import json
import shutil
from pathlib import Path
from typing import Any

from transformers.utils import CONFIG_NAME, SAFE_WEIGHTS_NAME

from ..records_sgsrl import InputError
from ..repository_sgsrl import CARD, HANDLER, PROCESSOR_FILES, REQUIREMENTS, code_files

# An encoder's own settings may name files on the machine where it was made or downloaded.
_SETTINGS = (CONFIG_NAME, "tokenizer_config.json")
_PATH_KEYS = ("_dir", "_file", "_path")


def published_names(folder: Path) -> list[str]:
    """List the files to publish, and refuse a folder that lacks one."""
    code = code_files(lambda name: folder / name if (folder / name).is_file() else None)
    names = sorted(
        [CARD, CONFIG_NAME, HANDLER, REQUIREMENTS, SAFE_WEIGHTS_NAME, *PROCESSOR_FILES, *code]
    )
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise InputError(f"{folder} is not a whole saved model: it lacks {', '.join(missing)}")
    return names


def copy_published(folder: Path, target: Path) -> None:
    """Copy the files to publish, without the settings that name local files."""
    names = published_names(folder)
    target.mkdir(parents=True, exist_ok=True)
    for name in names:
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
