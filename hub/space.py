"""Writes the demo as a folder that a Hugging Face Space runs as it is."""

import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import SpaceCardData

from ..inference.loading import is_saved_model
from ..records_sgsrl import InputError
from ..repository_sgsrl import CARD, LIBRARIES, REQUIREMENTS
from .files import copy_published
from .rendering import render

_PACKAGE = Path(__file__).parents[1]
# sgsrl is not on a package index, so the Space holds the part of it that the demo runs.
_CODE = (
    *("__init__.py", "*_sgsrl.py"),
    *("hub/*.py", "hub/templates/*.html", "hub/templates/*.css"),
    *("pages/*.py", "inference/*.py", "inference/templates/*.html", "inference/templates/*.css"),
)


def write_space(name_or_path: str, folder: Path) -> None:
    """Write the Space, whole or not at all. A local model goes into it; one on the Hub is named."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder: choose another for the Space")
    if not is_saved_model(name_or_path):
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
        "app.py": render("space_app.txt", hub_name=repr(hub_name) if hub_name else None),
        CARD: render("space.md", metadata=metadata.to_yaml(), hub_name=hub_name),
        REQUIREMENTS: "\n".join(LIBRARIES) + "\n",
    }
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".space-", dir=folder.parent) as temporary:
        space = Path(temporary, "space")
        for source in (path for pattern in _CODE for path in _PACKAGE.glob(pattern)):
            target = space / "sgsrl" / source.relative_to(_PACKAGE)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        if not hub_name:
            copy_published(Path(name_or_path), space / "model")
        for name, text in files.items():
            (space / name).write_text(text, encoding="utf-8")
        space.replace(folder)
