"""Writes the demo as a folder that a Hugging Face Space runs as it is."""

import shutil
from importlib.metadata import version
from pathlib import Path
from typing import Any

from huggingface_hub import SpaceCardData

from ..core.errors import InputError
from ..core.storage.model_files import CARD, EXPORT_KEY, REQUIREMENTS, WEIGHTS
from ..core.storage.safe_writing import replace_folder
from ..extras import require
from ..inference.finding import read_config, resolve
from ..pages.rendering import render
from .markdown import MARKDOWN_FILTERS
from .published_files import copy_published

_PACKAGE = Path(__file__).parents[1]
# sgsrl is not on a package index, so the Space holds the part of it that the demo runs.
_CODE = (
    *("__init__.py", "extras.py", "*_sgsrl.py", "core/**/*.py", "inference/*.py"),
    *("pages/*.py", "pages/templates/*"),
)
_LIBRARIES = (
    "gradio",
    "huggingface-hub",
    "jinja2",
    "numpy",
    "safetensors",
    "sentencex",
    "tokenizers",
)


def write_space(name: str | None, folder: Path) -> None:
    """Write the Space, whole or not at all. A local model goes into it; one on the Hub is named."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder: choose another for the Space")
    config = read_config(name_or_path := str(resolve(name)))
    if config["model_type"] != "sgsrl":
        raise InputError(f"{name_or_path} is a bare encoder: fine-tune it with run_srl.py first")
    hub_name = None if Path(name_or_path).is_dir() else name_or_path
    metadata = SpaceCardData(
        title="Semantic roles",
        sdk="gradio",
        sdk_version=version("gradio"),
        python_version="3.12",
        app_file="app.py",
        models=[hub_name] if hub_name else None,
    )
    files = {
        "app.py": render(
            "space_app.txt", package=__package__, hub_name=repr(hub_name) if hub_name else None
        ),
        CARD: render(
            "space.md",
            package=__package__,
            filters=MARKDOWN_FILTERS,
            metadata=metadata.to_yaml(),
            hub_name=hub_name,
        ),
        REQUIREMENTS: _requirements(config),
    }
    with replace_folder(folder) as space:
        for source in (path for pattern in _CODE for path in _PACKAGE.glob(pattern)):
            target = space / "sgsrl" / source.relative_to(_PACKAGE)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        if not hub_name:
            copy_published(Path(name_or_path), space / "model")
        for file, text in files.items():
            (space / file).write_text(text, encoding="utf-8")


def _requirements(config: dict[str, Any]) -> str:
    """Pin what this kind of model runs on to the versions that are installed here."""
    runtime = ["onnxruntime"] if EXPORT_KEY in config else []
    if config.get(EXPORT_KEY) not in WEIGHTS:
        require("train", purpose="a Space for a full model", modules=("torch", "transformers"))
        runtime += ["torch", "transformers", *["peft"] * bool(config.get("lora_rank"))]
    # A build such as 2.13.0+cpu is not on the package index.
    pins = [f"{name}=={version(name).partition('+')[0]}" for name in (*_LIBRARIES, *runtime)]
    return "\n".join([*sorted(pins), "spaces"]) + "\n"
