"""Opens a full model or an export, from a folder or the Hub, as a `Labeller`.

No code in the model's folder is run.
"""

from typing import Any

from ..core.runtime.export_scorer import open_export
from ..core.storage.folder_swap import AnyPath
from ..core.storage.model_files import EXPORT_KEY, WEIGHTS
from ..extras import require
from ..labeller_sgsrl import Labeller
from .finding import check_encoder, fetch_model

_HUB_OPTIONS = ("revision", "token", "cache_dir", "local_files_only")
_TORCH_MODULES = ("torch", "transformers", "lemminflect")


def load(name: AnyPath | None = None, *, device: Any = None, **options: Any) -> Labeller:
    """Open a model.

    Args:
        name: a folder, a name on the Hub, or "english", the ready model, which is the default.
        device: such as "cpu" or "cuda:1". By default, an export runs on the CPU in ONNX Runtime,
            and a full model in torch, on a CUDA GPU if there is one. On a GPU, both run in torch.
        options: `revision`, `token`, `cache_dir` and `local_files_only` go to the Hub's client.
            All but `revision` also hold for the encoder that a model with adapters names.
            The others are the `Labeller`'s, and apply to every call.
    """
    hub = {key: options.pop(key) for key in _HUB_OPTIONS if key in options}
    folder, config = fetch_model(name, **hub)
    is_whole_export = config.get(EXPORT_KEY) in WEIGHTS
    if is_whole_export and (device is None or str(device) == "cpu"):
        return Labeller(*open_export(folder), **options)
    reason = "on this device" if is_whole_export else "with this model"
    require("train", purpose=f"{name or folder.name}: labelling {reason}", modules=_TORCH_MODULES)
    if config.get("lora_rank"):
        require("train", purpose=f"{name}: a model with adapters", modules=("peft",))
    check_encoder(config, hub)
    from .torch_models import torch_labeller

    return torch_labeller(folder, config, device, hub, **options)
