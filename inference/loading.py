"""Opens a saved model, or its ONNX Runtime export, with its processor."""

from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, PreTrainedConfig

from ..configuration_sgsrl import SgsrlConfig
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import InputError
from .exported import EXPORT_KEY, ExportedModel

# The tokenizer reads the config as it loads, and must not look for code in the folder to do so.
AutoConfig.register(SgsrlConfig.model_type, SgsrlConfig, exist_ok=True)


def read_config(name_or_path: str | Path, **options: Any) -> dict[str, Any]:
    """Return a folder's or a Hub repository's config.json, without running any of its code."""
    name = str(name_or_path)
    try:
        config, _ = PreTrainedConfig.get_config_dict(name, **options)
    except OSError as error:
        raise InputError(
            f"{name} is neither a model's folder nor a model that the Hub serves: {error}"
        ) from error
    if "model_type" not in config:
        raise InputError(f"{name} holds no model: it has no config.json that names a model type")
    return config


def is_saved_model(name_or_path: str | Path, **options: Any) -> bool:
    """Tell an sgsrl model from a bare encoder."""
    return bool(read_config(name_or_path, **options)["model_type"] == "sgsrl")


def load_labeller(
    name_or_path: str | Path, *, device: str | torch.device | None = None, **options: Any
) -> tuple[SgsrlModel, SgsrlProcessor]:
    """Load with the installed code, so that nothing in the model's folder is executed.

    An export stays on the CPU, whatever the `device`.
    """
    name = str(name_or_path)
    config = read_config(name, **options)
    if config["model_type"] != "sgsrl":
        raise InputError(
            f"{name} is a bare {config['model_type']} encoder, not an sgsrl model: "
            "fine-tune it with run_srl.py first"
        )
    if EXPORT_KEY in config:
        model: SgsrlModel = ExportedModel.from_export(name, **options)
    else:
        model = SgsrlModel.from_pretrained(name, dtype=torch.float32, **options).to(device or "cpu")
    processor = SgsrlProcessor.from_pretrained(name, trust_remote_code=False, **options)
    return model.eval(), processor
