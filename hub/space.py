"""Writes the demo as a static Space: a page that runs our labeller in the visitor's browser."""

import re
import zipfile
from importlib import resources
from itertools import chain
from pathlib import Path

from huggingface_hub import SpaceCardData, model_info

from ..core.errors import InputError
from ..core.options import Options, check_sentence
from ..core.settings import Settings
from ..core.storage.folder_swap import file_digest
from ..core.storage.model_files import CARD, EXPORT_KEY, GRAPHS, WEIGHTS
from ..core.storage.safe_writing import replace_folder
from ..extras import require
from ..inference.finding import fetch_model, resolve
from ..pages.demo_answers import demo_page
from ..pages.rendering import render
from .markdown import MARKDOWN_FILTERS
from .published_files import copy_published
from .space_libraries import SCRIPTS, WHEELS

MAX_MODEL_BYTES = 500_000_000  # A browser holds several copies of the model, in at most 4 GB.

_PACKAGE = Path(__file__).parents[1]
# sgsrl is not on a package index, so the Space holds the part of it that the demo runs.
_DEMO_CODE = (
    *("__init__.py", "*_sgsrl.py", "core/**/*.py", "pages/*.py", "pages/templates/*.html"),
    *("events/__init__.py", "events/wording.py", "hub/__init__.py", "hub/in_browser.py"),
)


def write_space(name: str | None, folder: Path, model_id: str | None = None) -> str | None:
    """Write the Space, whole or not at all. Return the Hub name of the model it links to."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder: choose another for the Space")
    if model_id and not re.fullmatch(r"[\w.-]+/[\w.-]+", model_id, re.ASCII):
        raise InputError(f"--hub_model_id must read user/name, got {model_id!r}")
    source, weights, language = _find_export(name)
    if not Path(resolve(name)).expanduser().is_dir():
        if (info := model_info(str(name))).private or info.gated:
            kind = "private" if info.private else "gated"
            raise InputError(f"{name} is {kind}, and a Space gives its model to every visitor")
        model_id = model_id or name
    metadata = SpaceCardData(
        title="Semantic roles", sdk="static", models=[model_id] if model_id else None
    )
    with replace_folder(folder) as space:
        copy_published(source, space / "model")
        # The browser needs graphs that record their weights' offsets, which older exports lack.
        if b"offset" not in (source / GRAPHS[0]).read_bytes():
            require("train", purpose="a Space for an export of an earlier release")
            from ..inference.exporting.graphs import place_weights

            place_weights(space / "model", weights)
        _write_libraries(space / "lib")
        # The page downloads these, and caches each under its digest.
        downloads = [*space.glob("model/*"), *space.glob("lib/*.wasm"), *space.glob("lib/*.zip")]
        files = {
            path.relative_to(space).as_posix(): [path.stat().st_size, file_digest(path)]
            for path in sorted(downloads)
            if path.name != CARD
        }
        texts = {
            "index.html": demo_page(language, files=files),
            "worker.js": render("worker.js"),
            CARD: render(
                "space.md",
                package=__package__,
                filters=MARKDOWN_FILTERS,
                libraries=(*SCRIPTS, *WHEELS),
                metadata=metadata.to_yaml(),
                model_id=model_id,
                language=language,
            ),
        }
        for file, text in texts.items():
            (space / file).write_text(text, encoding="utf-8")
    return model_id


def _find_export(name: str | None) -> tuple[Path, str, str]:
    """Return the export's folder, weights file and language, if a browser can run it."""
    source, config = fetch_model(name)
    settings = Settings.from_config(config)
    check_sentence({"words": []}, Options(), settings, "the demo labels raw text")
    if not (weights := WEIGHTS.get(config.get(EXPORT_KEY, ""))):
        raise InputError(f"a Space runs an export: make one with `sgsrl export {name} OUT --int8`")
    if (source / weights).stat().st_size > MAX_MODEL_BYTES:
        raise InputError(
            f"{name} is too large for a browser, which takes {MAX_MODEL_BYTES:,} bytes"
        )
    return source, weights, settings.language


def _write_libraries(folder: Path) -> None:
    """Write the JavaScript libraries, and one archive of sgsrl and its Python libraries."""
    folder.mkdir()
    for library in SCRIPTS:
        for name, content in library.files():
            (folder / name).write_bytes(content)
    # ONNX Runtime's npm package lacks its licence, which the installed Python package has.
    for name in ("LICENSE", "ThirdPartyNotices.txt"):
        notice = resources.files("onnxruntime") / name
        (folder / f"onnxruntime.{Path(name).stem}.txt").write_bytes(notice.read_bytes())
    paths = sorted(path for pattern in _DEMO_CODE for path in _PACKAGE.glob(pattern))
    code = [(f"sgsrl/{path.relative_to(_PACKAGE).as_posix()}", path.read_bytes()) for path in paths]
    with zipfile.ZipFile(folder / "python.zip", "w") as archive:
        for name, content in chain(code, *(library.files() for library in WHEELS)):
            # A bare `ZipInfo` has a fixed date, so the same files always give the same archive.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
