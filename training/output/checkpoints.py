"""The checkpoint folders of a run. Only the files that we can show to be ours are ever removed."""

import json
import shutil
from pathlib import Path
from typing import Any

from transformers import TrainerCallback
from transformers.trainer import TRAINER_STATE_NAME

from ...core.errors import InputError
from .run_folder import replaceable

_MARK = ".sgsrl-checkpoint"
# What the Trainer writes beside the model. Its state goes first, so that what is left is not whole.
_TRAINER_FILES = (TRAINER_STATE_NAME, "optimizer.pt", "scheduler.pt", "scaler.pt", "rng_state*.pth")


def checkpoint_path(folder: Path, step: int) -> Path:
    return folder / f"checkpoint-{step}"


def list_checkpoints(folder: Path) -> list[Path]:
    """Return whatever has a checkpoint's name, in the order of the steps."""
    numbered = [
        (int(step), path)
        for path in folder.glob("checkpoint-*")
        if (step := path.name.removeprefix("checkpoint-")).isdecimal()
    ]
    return [path for _, path in sorted(numbered)]


def is_whole(checkpoint: Path) -> bool:
    """The trainer state is written last, so a killed save leaves it out or cuts it short."""
    try:
        json.loads((checkpoint / TRAINER_STATE_NAME).read_bytes())
    except (OSError, ValueError):
        return False
    return True


def check_ours(checkpoint: Path) -> None:
    if not _is_ours(checkpoint):
        raise InputError(
            f"{checkpoint} has the name of a checkpoint, and no sgsrl run wrote it: "
            "move it, or choose another --output_dir"
        )


def begin_checkpoint(checkpoint: Path) -> None:
    """Mark the folder as ours before anything is saved in it."""
    if checkpoint.exists():
        check_ours(checkpoint)
        remove_checkpoint(checkpoint)
    checkpoint.mkdir(parents=True, exist_ok=True)
    (checkpoint / _MARK).touch()


def remove_checkpoint(checkpoint: Path) -> None:
    """Remove our files. If someone has added others, those stay, and so does the folder."""
    files = [path for pattern in _TRAINER_FILES for path in checkpoint.glob(pattern)]
    files += [checkpoint / name for name in replaceable(checkpoint)]
    (checkpoint / _MARK).touch()
    for path in files:
        path.unlink(missing_ok=True)
    others = [path for path in checkpoint.iterdir() if not path.name.startswith(".sgsrl-")]
    if not others:
        shutil.rmtree(checkpoint)


class CheckpointRotation(TrainerCallback):
    """Removes our oldest checkpoints, but for the best. The Trainer would remove anyone's."""

    def on_save(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._rotate(args, state, checkpoint_path(Path(args.output_dir), state.global_step))

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._rotate(args, state, None)

    def _rotate(self, args: Any, state: Any, latest: Path | None) -> None:
        if not (args.should_save and args.kept_checkpoints):
            return
        kept = [Path(path) for path in (state.best_model_checkpoint, latest) if path]
        found = list_checkpoints(Path(args.output_dir))
        ours = [path for path in found if _is_ours(path) and is_whole(path)]
        excess = max(0, len(ours) - args.kept_checkpoints)
        for path in [path for path in ours if path not in kept][:excess]:
            remove_checkpoint(path)


def _is_ours(checkpoint: Path) -> bool:
    is_folder = checkpoint.is_dir() and not checkpoint.is_symlink()
    return is_folder and ((checkpoint / _MARK).exists() or not any(checkpoint.iterdir()))
