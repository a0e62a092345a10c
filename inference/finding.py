"""Finds a model's folder: on the disk, in the package or on the Hub."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.storage.folder_swap import AnyPath, file_digest
from ..core.storage.model_files import (
    CONFIG,
    PROCESSOR_FILES,
    export_files,
    naming_encoder,
    read_json,
)
from ..core.storage.upgrades import upgrade_config

READY_MODELS = ("english", "english-large")
_PACKAGED = Path(__file__).parents[1] / "models"
_MODEL_SUFFIXES = {".bin", ".data", ".graph", ".json", ".model", ".onnx", ".safetensors"}
_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


def resolve(name: AnyPath | None) -> AnyPath:
    """Return the packaged folder for a ready model's name, and any other name unchanged.

    A folder of the same name in the working directory is preferred to a ready model.
    """
    if name is None:
        return _PACKAGED / READY_MODELS[0]
    return _PACKAGED / name if name in READY_MODELS and not Path(name).is_dir() else name


def fetch_model(name: AnyPath | None, **hub: Any) -> tuple[Path, dict[str, Any]]:
    """Return the local folder of an sgsrl model, and its config.

    From the Hub, only the files that labelling needs are downloaded.
    """
    config = read_config(name, **hub)
    if config["model_type"] != "sgsrl":
        raise InputError(
            f"{name} is a bare {config['model_type']} encoder, not an sgsrl model: "
            "fine-tune it with run_srl.py first"
        )
    weights = export_files(config) or ("*.safetensors", "*.index.json")
    folder = _local_folder(resolve(name), [CONFIG, *PROCESSOR_FILES, *weights], hub)
    needed = [file for file in (*PROCESSOR_FILES, *weights) if "*" not in file]
    if missing := [file for file in needed if not (folder / file).is_file()]:
        raise InputError(f"{name} is not a whole saved model: it lacks {', '.join(missing)}")
    return folder, config


def check_encoder(config: dict[str, Any], hub: dict[str, Any]) -> None:
    """Refuse a model with adapters if its encoder is neither in the cache nor within reach.

    Loading would find that out only after importing torch, and after half a minute of retries.
    """
    name, revision = config.get("encoder_name"), config.get("encoder_revision")
    if not name or Path(name).is_dir():
        return
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    cache = hub.get("cache_dir") and Path(hub["cache_dir"]).expanduser()
    with naming_encoder(name, revision):
        if try_to_load_from_cache(name, CONFIG, cache, revision):
            return
        if hub.get("local_files_only"):
            raise FileNotFoundError("it is not in the cache, and local_files_only is set")
        get_hf_file_metadata(hf_hub_url(name, CONFIG, revision=revision), token=hub.get("token"))


def read_config(name: AnyPath | None, **hub: Any) -> dict[str, Any]:
    """Return the config.json of an encoder, or of an sgsrl model in the current format."""
    path = _local_folder(resolve(name), [CONFIG], hub) / CONFIG
    config = read_json(path) if path.is_file() else {}
    if "model_type" not in config:
        raise InputError(f"{name} holds no model: it has no config.json that names a model type")
    return upgrade_config(config) if config["model_type"] == "sgsrl" else config


def is_saved_model(name: AnyPath, **hub: Any) -> bool:
    """Return True for an sgsrl model, and False for a bare encoder."""
    return bool(read_config(name, **hub)["model_type"] == "sgsrl")


def model_files(folder: Path) -> list[Path]:
    return sorted(
        path for path in folder.iterdir() if path.suffix in _MODEL_SUFFIXES and path.is_file()
    )


def digest_model(folder: Path) -> list[str]:
    """Return the digests of a model's files. Unlike its name, they change if it is retrained."""
    return list(map(file_digest, model_files(folder)))


def _local_folder(name: AnyPath, files: Sequence[str], hub: dict[str, Any]) -> Path:
    """Return the folder of this name, or else download these files from the Hub to the cache."""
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
    except Exception as error:  # The client and its HTTP library have no common error class.
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"{name} is neither a model's folder nor a model that the Hub serves: {cause}"
        ) from error
