"""The front door: opens a full model or an export, from a folder or the Hub, as a `Labeller`.

No code in the model's folder is run.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..export_scorer_sgsrl import open_export
from ..extras import require
from ..labeller_sgsrl import Labeller
from ..layout_sgsrl import CONFIG, EXPORT_KEY, GRAPHS, PROCESSOR_FILES, WEIGHTS, read_json
from ..records_sgsrl import InputError
from ..settings_sgsrl import check_format
from ..writing_sgsrl import file_digest

_HUB_OPTIONS = ("revision", "token", "cache_dir", "local_files_only")
_TORCH_MODULES = ("torch", "transformers", "lemminflect")
_MODEL_SUFFIXES = {".bin", ".data", ".graph", ".json", ".model", ".onnx", ".safetensors"}
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


def load(name: str | os.PathLike[str], *, device: Any = None, **options: Any) -> Labeller:
    """Open a model's folder, an export, or either one by its name on the Hub.

    Args:
        device: such as "cpu" or "cuda:1". By default, an export runs on the CPU in ONNX Runtime,
            and a full model in torch, on a CUDA GPU if there is one. On a GPU, both run in torch.
        options: `revision`, `token`, `cache_dir` and `local_files_only` go to the Hub's client.
            The others are the `Labeller`'s, and hold for every call.
    """
    hub = {key: options.pop(key) for key in _HUB_OPTIONS if key in options}
    folder, config = fetch_model(name, **hub)
    is_whole_export = EXPORT_KEY in config and config["format_version"] > 1
    if is_whole_export and str(device or "cpu") == "cpu":
        return open_export(folder, **options)
    kind = "on this device" if is_whole_export else "without an export of today's format"
    require("train", purpose=f"{name}: labelling {kind}", modules=_TORCH_MODULES)
    from .torch_models import torch_labeller

    return torch_labeller(folder, config, device, **options)


def fetch_model(name: str | os.PathLike[str], **hub: Any) -> tuple[Path, dict[str, Any]]:
    """Return the local folder of an sgsrl model, and its config. Only what labels is downloaded."""
    config = read_config(name, **hub)
    if config["model_type"] != "sgsrl":
        raise InputError(
            f"{name} is a bare {config['model_type']} encoder, not an sgsrl model: "
            "fine-tune it with run_srl.py first"
        )
    check_format(config.setdefault("format_version", 1))
    if EXPORT_KEY in config and config["format_version"] > 1:
        weights = [*GRAPHS, WEIGHTS[config[EXPORT_KEY]]]
    else:
        weights = ["*.safetensors", "*.index.json", "*.onnx"]
    folder = _folder(name, [CONFIG, *PROCESSOR_FILES, *weights], hub)
    needed = [file for file in (*PROCESSOR_FILES, *weights) if "*" not in file]
    if missing := [file for file in needed if not (folder / file).is_file()]:
        raise InputError(f"{name} is not a whole saved model: it lacks {', '.join(missing)}")
    return folder, config


def read_config(name: str | os.PathLike[str], **hub: Any) -> dict[str, Any]:
    """Return a folder's or a Hub repository's config.json."""
    path = _folder(name, [CONFIG], hub) / CONFIG
    config = read_json(path) if path.is_file() else {}
    if "model_type" not in config:
        raise InputError(f"{name} holds no model: it has no config.json that names a model type")
    return config


def is_saved_model(name: str | os.PathLike[str], **hub: Any) -> bool:
    """Tell an sgsrl model from a bare encoder."""
    return bool(read_config(name, **hub)["model_type"] == "sgsrl")


def model_files(folder: Path) -> list[Path]:
    return [p for p in sorted(folder.iterdir()) if p.suffix in _MODEL_SUFFIXES and p.is_file()]


def digest_model(folder: Path) -> list[str]:
    """Identify a model by its files' content, since training again keeps the name."""
    return list(map(file_digest, model_files(folder)))


def _folder(name: str | os.PathLike[str], files: Sequence[str], hub: dict[str, Any]) -> Path:
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if path.exists():
        raise InputError(f"{name} is a file: give the model's folder")
    if not (isinstance(name, str) and _HUB_NAME.fullmatch(name)):
        raise InputError(f"{name}: there is no such folder")
    from huggingface_hub import snapshot_download  # It is slow to import.

    try:
        return Path(snapshot_download(name, allow_patterns=list(files), **hub))
    except Exception as error:  # The client's and its transports' errors share no other base.
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"{name} is neither a model's folder nor a model that the Hub serves: {cause}"
        ) from error
