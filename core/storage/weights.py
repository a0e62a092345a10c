"""Loads saved weights into torch, whole or not at all."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor
from transformers.utils import logging
from transformers.utils.hub import cached_file

from ..errors import InputError
from .int8 import dequantize
from .model_files import WEIGHTS, read_weights

_HUB_OPTIONS = ("revision", "token", "cache_dir", "local_files_only", "subfolder")


def saved_file(name: Any, file: str, **hub: Any) -> Path | None:
    """Return a file of a model's folder or Hub repository, or None if it is not available."""
    try:
        path = cached_file(name, file, **hub) if name else None
    except (OSError, ValueError):
        return None
    return Path(path) if path else None


def int8_weights(name: Any, options: Mapping[str, Any]) -> dict[str, Tensor] | None:
    """Return an int8 export's weights as floats, or None if there are full weights to load."""
    hub = {key: options[key] for key in _HUB_OPTIONS if key in options}
    has_full = saved_file(name, WEIGHTS["float32"], **hub)
    if has_full or not (path := saved_file(name, WEIGHTS["int8"], **hub)):
        return None
    return {key: torch.from_numpy(array) for key, array in dequantize(read_weights(path)).items()}


def load_whole(load: Callable[..., Any], name: Any, kind: str, **options: Any) -> Any:
    """Call a `from_pretrained`, and refuse a result that would be left with random weights."""
    wants_report = options.pop("output_loading_info", False)
    # transformers would warn about an encoder's pooler and pretraining heads, which we never use.
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        model, report = load(output_loading_info=True, **options)
    except SafetensorError as error:
        raise InputError(f"{name}: model.safetensors is damaged or cut short ({error})") from None
    finally:
        logging.set_verbosity(verbosity)
    if missing := sorted({*report["missing_keys"]} - {*(model._keys_to_ignore_on_save or ())}):
        names = ", ".join(missing[:3]) + (", ..." if len(missing) > 3 else "")
        raise InputError(f"{name} is not a whole {kind}: it lacks {len(missing)} weights ({names})")
    model.name_or_path = model.config.name_or_path = str(name)
    return (model, report) if wants_report else model
