"""Opens a full model or an export, from a folder or the Hub, as a `Labeller`.

No code in the model's folder is run.
"""

import os
import sys
import threading
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.runtime.export_scorer import open_export
from ..core.storage.folder_swap import AnyPath
from ..core.storage.model_files import EXPORT_KEY, WEIGHTS
from ..extras import require
from ..labeller_sgsrl import Labeller
from .finding import check_encoder, fetch_model, resolve

HUB_OPTIONS = ("revision", "token", "cache_dir", "local_files_only")
_TORCH_MODULES = ("torch", "transformers", "lemminflect")

# The labellers of `load_once`, by process and by what was asked for.
_opened: dict[tuple[int, str], Labeller] = {}
_opening = threading.Lock()


def load(
    name: AnyPath | None = None, *, device: Any = None, threads: int | None = None, **options: Any
) -> Labeller:
    """Open a model.

    Args:
        name: a folder, a name on the Hub, or "english", the ready model, which is the default.
        device: such as "cpu" or "cuda:1". By default, an export runs on the CPU in ONNX Runtime,
            and a full model in torch, on a CUDA GPU if there is one. On a GPU, both run in torch.
        threads: how many cores it uses. For a model in torch, this holds for the whole process.
        options: `revision`, `token`, `cache_dir` and `local_files_only` go to the Hub's client.
            All but `revision` also hold for the encoder that a model with adapters names.
            The others are the `Labeller`'s, and apply to every call.
    """
    hub = {key: options.pop(key) for key in HUB_OPTIONS if key in options}
    return _with_threads(_open(name, device, hub, options), threads)


def load_once(name: AnyPath | None, *, device: Any, threads: int | None, **hub: Any) -> Labeller:
    """Return this process's labeller of the model, and open it only at the first call."""
    folder = Path(resolve(name)).expanduser()
    key = os.getpid(), repr((folder.resolve() if folder.is_dir() else name, device, hub))
    with _opening:
        if key not in _opened:
            if any(process != os.getpid() for process, _ in _opened):
                forget_parents_threads()
            _opened[key] = _open(name, device, hub, {})
    return _with_threads(_opened[key], threads)


def forget_parents_threads() -> None:
    """Keep torch in a forked process from waiting for ever for threads that only its parent has."""
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)


def _with_threads(labeller: Labeller, threads: int | None) -> Labeller:
    if threads is not None:
        if not isinstance(threads, int) or threads < 1:
            raise InputError(f"threads must be a whole number of 1 or more, got {threads!r}")
        labeller.scorer.use_threads(threads)
    return labeller


def _open(
    name: AnyPath | None, device: Any, hub: dict[str, Any], options: dict[str, Any]
) -> Labeller:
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
