"""Opens a saved model or an export in torch, to label with or to train, and chooses its device."""

import os
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig

from ..configuration_sgsrl import SgsrlConfig
from ..export_scorer_sgsrl import read_weights
from ..labeller_sgsrl import Labeller
from ..layout_sgsrl import EXPORT_KEY, PROCESSOR_FILES, WEIGHTS, read_json
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import InputError
from ..torch_scorer_sgsrl import TorchScorer
from .format_1 import Format1Export, with_inflections
from .int8 import dequantize
from .loading import fetch_model

# The tokenizer reads the config as it loads, and must not look for code in the folder to do so.
AutoConfig.register(SgsrlConfig.model_type, SgsrlConfig, exist_ok=True)


def load_model(name: str | os.PathLike[str], **hub: Any) -> tuple[SgsrlModel, SgsrlProcessor]:
    """Return the trainable model, on the CPU and in evaluation mode, and its processor."""
    folder, config = fetch_model(name, **hub)
    if _is_format_1_export(config):
        raise InputError(
            f"{name} is an export of format 1, which can only label: "
            "give the model that it was made from"
        )
    model = _open_model(folder, config)
    model.config.name_or_path = os.fspath(name)
    return model, _open_processor(folder)


def torch_labeller(folder: Path, config: dict[str, Any], device: Any, **options: Any) -> Labeller:
    chosen = choose_device(device)
    if _is_format_1_export(config):
        model: SgsrlModel = Format1Export.from_folder(folder)  # It stays on the CPU.
    else:
        model = _open_model(folder, config).to(chosen)
    return Labeller(TorchScorer(model), _open_processor(folder).examples, **options)


def choose_device(device: Any) -> torch.device:
    """Return the device named, or a CUDA GPU if there is one. Each process takes its own GPU."""
    name = str(device) if device is not None else "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and torch.cuda.is_available():
        name = f"cuda:{int(os.environ.get('LOCAL_RANK', '0')) % torch.cuda.device_count()}"
    try:
        return torch.empty(0, device=f"cuda:{name}" if name.isdigit() else name).device
    except (AssertionError, ImportError, RuntimeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"the device {name!r} cannot be used: {cause}") from None


def _is_format_1_export(config: dict[str, Any]) -> bool:
    return EXPORT_KEY in config and config["format_version"] == 1


def _open_model(folder: Path, config: dict[str, Any]) -> SgsrlModel:
    source: str | None = str(folder)
    options: dict[str, Any] = {"dtype": torch.float32}
    if config.get(EXPORT_KEY) == "int8" and not (folder / WEIGHTS["float32"]).exists():
        arrays = dequantize(read_weights(folder, config))
        options["state_dict"] = {name: torch.from_numpy(array) for name, array in arrays.items()}
        source, options["config"] = None, SgsrlConfig.from_pretrained(folder)
    elif not any(folder.glob("model*.safetensors")):
        raise InputError(f"{folder} is not a whole saved model: it lacks model.safetensors")
    model: SgsrlModel = SgsrlModel.from_pretrained(source, **options)
    return model


def _open_processor(folder: Path) -> SgsrlProcessor:
    for name in PROCESSOR_FILES:
        read_json(folder / name)  # The library's own message would not name a damaged file.
    processor = SgsrlProcessor.from_pretrained(str(folder), trust_remote_code=False)
    if processor.senses:
        processor.lexicon = with_inflections(processor.senses, processor.lexicon or {})
    return processor
