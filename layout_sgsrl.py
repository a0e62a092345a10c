"""The names of a saved model's files, and the reading of those that need no library."""

import json
from pathlib import Path
from typing import Any

from .lexicon_sgsrl import Lexicon
from .records_sgsrl import InputError

CARD = "README.md"
CONFIG = "config.json"
HANDLER = "handler.py"
REQUIREMENTS = "requirements.txt"
PROCESSOR_FILES = ("processor_config.json", "tokenizer.json", "tokenizer_config.json")
# These are ONNX. An Inference Endpoint would not download a file with "onnx" in its name.
GRAPHS = ("sentences.graph", "frames.graph")
WEIGHTS = {"float32": "model.safetensors", "int8": "int8.safetensors"}

# An export's config has these keys: the type of its weights, and the names that each graph takes.
EXPORT_KEY = "onnx_weights"
GRAPH_WEIGHTS = "onnx_initializers"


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


def read_lexicon(senses: list[str] | None, lexicon: dict[str, Any] | None) -> Lexicon:
    """Read those two keys of processor_config.json. Only format 1 has `senses`."""
    return Lexicon.from_format_1(senses, lexicon or {}) if senses else Lexicon(lexicon or None)
