"""The checkpoint folders of a run. Only files that sgsrl provably wrote are ever removed."""

import shutil
from pathlib import Path
from typing import Any

from transformers import TrainerCallback
from transformers.trainer import TRAINER_STATE_NAME

from ...core.errors import InputError
from ...core.storage.model_files import read_json
from .run_folder import replaceable

_MARKER = ".sgsrl-checkpoint"
# The files that the Trainer writes beside the model. The state is removed first, so that a
# half-removed checkpoint does not look complete.
_TRAINER_FILES = (TRAINER_STATE_NAME, "optimizer.pt", "scheduler.pt", "scaler.pt", "rng_state*.pth")


def checkpoint_path(folder: Path, step: int) -> Path:
    return folder / f"checkpoint-{step}"


def list_checkpoints(folder: Path) -> list[Path]:
    """Return every file or folder that is named like a checkpoint, in the order of the steps."""
    numbered = [
        (int(step), path)
        for path in folder.glob("checkpoint-*")
        if (step := path.name.removeprefix("checkpoint-")).isdecimal()
    ]
    return [path for _, path in sorted(numbered)]


def is_complete(checkpoint: Path) -> bool:
    """Tell whether the trainer state can be read. It is the last file that a save writes."""
    try:
        read_json(checkpoint / TRAINER_STATE_NAME)
    except (InputError, OSError):
        return False
    return True


def check_ours(checkpoint: Path) -> None:
    if not _is_ours(checkpoint):
        raise InputError(
            f"{checkpoint} has the name of a checkpoint, and no sgsrl run wrote it: "
            "move it, or choose another --output_dir"
        )


def begin_checkpoint(checkpoint: Path) -> None:
    """Create the folder, and mark it as written by sgsrl before anything is saved in it."""
    if checkpoint.exists():
        check_ours(checkpoint)
        remove_checkpoint(checkpoint)
    checkpoint.mkdir(parents=True, exist_ok=True)
    (checkpoint / _MARKER).touch()


def remove_checkpoint(checkpoint: Path) -> None:
    """Remove the files that sgsrl wrote. The folder stays if someone has added other files."""
    files = [
        *(path for pattern in _TRAINER_FILES for path in checkpoint.glob(pattern)),
        *(checkpoint / name for name in replaceable(checkpoint)),
    ]
    (checkpoint / _MARKER).touch()
    for path in files:
        path.unlink(missing_ok=True)
    if all(path.name.startswith(".sgsrl-") for path in checkpoint.iterdir()):
        shutil.rmtree(checkpoint)


class CheckpointRotation(TrainerCallback):
    """Removes the oldest checkpoints, except the best one.

    The Trainer's rotation is switched off, because it would also remove the user's files.
    """

    def on_save(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._rotate(args, state, checkpoint_path(Path(args.output_dir), state.global_step))

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._rotate(args, state, None)

    def _rotate(self, args: Any, state: Any, latest: Path | None) -> None:
        if not (args.should_save and args.kept_checkpoints):
            return
        protected = [Path(path) for path in (state.best_model_checkpoint, latest) if path]
        ours = [
            path
            for path in list_checkpoints(Path(args.output_dir))
            if _is_ours(path) and is_complete(path)
        ]
        excess = max(0, len(ours) - args.kept_checkpoints)
        for path in [path for path in ours if path not in protected][:excess]:
            remove_checkpoint(path)


def _is_ours(checkpoint: Path) -> bool:
    is_folder = checkpoint.is_dir() and not checkpoint.is_symlink()
    return is_folder and ((checkpoint / _MARKER).exists() or not any(checkpoint.iterdir()))
