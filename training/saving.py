"""The saving side of `Trainer`: what a saved model holds, and which checkpoints stay."""

from pathlib import Path
from typing import Any

from transformers import Trainer
from transformers import __version__ as transformers_version

from ..records_sgsrl import InputError
from .checkpoints import begin_checkpoint, checkpoint_path, remove_checkpoint, rotate_checkpoints
from .output import naming_failures, replace_output
from .publishing import PublishingTrainer
from .ranks import on_main

# The Trainer's methods that we replace, and that it may rename. Its own would pickle the Hub token,
# upload the output folder, or train on other batches and losses.
HOOKS = (
    *("_save", "_save_checkpoint", "_save_rng_state", "_determine_best_metric"),
    *("_push_from_checkpoint", "_finish_current_push", "init_hf_repo", "push_to_hub"),
    *("get_batch_samples", "get_resumed_dataloader", "loss_is_scaled_for_ga"),
)


def check_hooks() -> None:
    if missing := [name for name in HOOKS if not hasattr(Trainer, name)]:
        raise InputError(
            f"the Trainer of transformers {transformers_version} has no {missing[0]}, without "
            "which sgsrl cannot train safely: upgrade sgsrl, or install an earlier transformers"
        )


class SavingTrainer(PublishingTrainer):
    def train(self, *arguments: Any, **options: Any) -> Any:
        args = self.args
        # The Trainer's own rotation would remove any folder named checkpoint-*.
        self._limit, args.save_total_limit = args.save_total_limit, None
        try:
            output = super().train(*arguments, **options)
        finally:
            args.save_total_limit = self._limit
        self._rotate(keep=self.state.best_model_checkpoint)
        return output

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        """Save without `training_args.bin`, which would hold the Hub token and local paths."""
        if self.args.should_save:
            with replace_output(Path(output_dir or str(self.args.output_dir))) as draft:
                self.write_model(draft, finished=not self.is_in_train)

    def _save_checkpoint(self, model: Any, trial: Any) -> None:
        checkpoint = checkpoint_path(Path(str(self.args.output_dir)), self.state.global_step)
        on_main(lambda: begin_checkpoint(checkpoint))
        try:
            with naming_failures(checkpoint):
                super()._save_checkpoint(model, trial)
        except (InputError, OSError):
            if self.args.should_save:
                remove_checkpoint(checkpoint)
            raise
        self._rotate(keep=self.state.best_model_checkpoint, latest=checkpoint)

    def _save_rng_state(self, output_dir: str) -> None:
        super()._save_rng_state(output_dir)
        # The trainer state is written next, and marks the checkpoint as whole.
        self.accelerator.wait_for_everyone()

    def _rotate(self, *, keep: str | None, latest: Path | None = None) -> None:
        if self.args.should_save and self._limit:
            kept = [Path(path) for path in (keep, latest) if path]
            rotate_checkpoints(Path(str(self.args.output_dir)), self._limit, keep=kept)
