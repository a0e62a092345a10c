"""Opens a saved model or an export in torch, for labelling or for training."""

import os
from pathlib import Path
from typing import Any, cast

import torch
from transformers import AutoConfig

from ..configuration_sgsrl import SgsrlConfig
from ..core.errors import InputError
from ..core.runtime.torch_scorer import TorchScorer, has_bfloat16
from ..core.storage.folder_swap import AnyPath
from ..core.storage.model_files import (
    ENCODER_HUB_OPTIONS,
    ENCODER_ONLY,
    EXPORT_KEY,
    PROCESSOR_FILES,
    WEIGHTS,
    read_json,
)
from ..labeller_sgsrl import Labeller
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from .finding import check_encoder, fetch_model, resolve
from .format_1_export import Format1Export

# Loading a tokenizer reads the config. Without this, it would ask to run the folder's code.
AutoConfig.register(SgsrlConfig.model_type, SgsrlConfig, exist_ok=True)


def load_model(name: AnyPath, **hub: Any) -> tuple[SgsrlModel, SgsrlProcessor]:
    """Return the trainable model, on the CPU and in evaluation mode, and its processor."""
    folder, config = fetch_model(name, **hub)
    if config.get(EXPORT_KEY) == ENCODER_ONLY:
        raise InputError(
            f"{name} is an export of format 1, which can only label: "
            "give the model that it was made from"
        )
    check_encoder(config, hub)
    model = _open_model(folder, hub)
    model.config.name_or_path = os.fspath(resolve(name))
    return model, _open_processor(folder)


def torch_labeller(
    folder: Path, config: dict[str, Any], device: Any, hub: dict[str, Any], **options: Any
) -> Labeller:
    device = choose_device(device)
    if config.get(EXPORT_KEY) == ENCODER_ONLY:
        model: SgsrlModel = Format1Export.from_folder(folder)  # It stays on the CPU.
    else:
        model = _open_model(folder, hub).merged().to(device)
    # A model with adapters has a large encoder, for which float32 is too slow on a CPU.
    use_bfloat16 = config.get("lora_rank") and device.type == "cpu" and has_bfloat16(device)
    if use_bfloat16:  # Convert each matrix once. Autocast would convert it for every batch.
        for layer in model.encoder.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.bfloat16()
    scorer = TorchScorer(model, dtype=torch.bfloat16 if use_bfloat16 else None)
    return Labeller(scorer, _open_processor(folder).examples, **options)


def choose_device(device: Any) -> torch.device:
    """Return the device named, or a CUDA GPU if there is one. Each process takes its own GPU."""
    name = "cpu" if device is None else str(device)
    if (device is None or name == "cuda") and torch.cuda.is_available():
        name = f"cuda:{int(os.environ.get('LOCAL_RANK', '0')) % torch.cuda.device_count()}"
    try:
        return torch.empty(0, device=f"cuda:{name}" if name.isdigit() else name).device
    except (AssertionError, ImportError, RuntimeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"the device {name!r} cannot be used: {cause}") from None


def _open_model(folder: Path, hub: dict[str, Any]) -> SgsrlModel:
    if not any(folder.glob("model*.safetensors")) and not (folder / WEIGHTS["int8"]).exists():
        raise InputError(f"{folder} is not a whole saved model: it lacks model.safetensors")
    options = {key: hub[key] for key in ENCODER_HUB_OPTIONS if key in hub}
    return cast(SgsrlModel, SgsrlModel.from_pretrained(str(folder), dtype=torch.float32, **options))


def _open_processor(folder: Path) -> SgsrlProcessor:
    for name in PROCESSOR_FILES:
        read_json(folder / name)  # This names a damaged file, which transformers would not do.
    return SgsrlProcessor.from_pretrained(str(folder), trust_remote_code=False)
