"""Names a saved model's files, and reads them without torch."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError

CARD = "README.md"
CONFIG = "config.json"
HANDLER = "handler.py"
REQUIREMENTS = "requirements.txt"
# The Hub's options that also hold for a model's encoder. The encoder has its own revision.
ENCODER_HUB_OPTIONS = ("token", "cache_dir", "local_files_only")
PROCESSOR_FILES = ("processor_config.json", "tokenizer.json", "tokenizer_config.json")
# These are ONNX files. An Inference Endpoint would not download a file with "onnx" in its name.
# Only a model with a linker has the last two.
GRAPHS = ("sentences.graph", "frames.graph", "mentions.graph", "links.graph")
WEIGHTS = {"float32": "model.safetensors", "int8": "int8.safetensors"}

# Only an export's config has these two keys. The first gives the type of its weights, and the
# second lists the weights that each graph reads.
EXPORT_KEY = "onnx_weights"
GRAPH_WEIGHTS = "onnx_initializers"
# This is the type of a format-1 export, whose graphs hold only the encoder.
ENCODER_ONLY = "encoder"
ENCODER_ONLY_FILES = ("sentences.onnx", "predicates.onnx", "layers.safetensors")


def export_files(config: dict[str, Any]) -> tuple[str, ...]:
    """Return an export's graphs and then its weights, or nothing if the model is no export."""
    if (kind := config.get(EXPORT_KEY)) in WEIGHTS:
        return (*GRAPHS[: 4 if config.get("linker_width") else 2], WEIGHTS[kind])
    return ENCODER_ONLY_FILES if kind == ENCODER_ONLY else ()


@contextmanager
def naming_encoder(name: str, revision: str | None) -> Iterator[None]:
    """Turn a failure to get an encoder's files into a message that names it and its revision."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The Hub's client and its HTTP library have no common error class.
        cause, revision = " ".join(str(error).split())[:300], revision or "main"
        raise InputError(
            f"the model needs the encoder {name} at revision {revision}, which could not be "
            f"opened. Load the model once with a network, to put it in the cache. ({cause})"
        ) from error


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged or cut short ({error})") from None


def holds_model(folder: Path) -> bool:
    try:
        return read_json(folder / CONFIG).get("model_type") == "sgsrl"
    except (InputError, OSError):
        return False


def read_weights(path: Path) -> dict[str, Any]:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file  # It imports numpy, which would slow the start-up.

    try:
        return load_file(path)
    except SafetensorError as error:
        raise InputError(f"{path.name} is damaged or cut short ({error})") from None
