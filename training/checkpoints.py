"""The saving side of `Trainer`: what a checkpoint holds, and when one is made."""

from pathlib import Path
from typing import Any

from transformers import TrainerCallback

from .publishing import PublishingTrainer


class _SaveWhenEvaluated(TrainerCallback):
    """Any evaluated model may turn out the best, so it needs a checkpoint whatever the schedule."""

    def on_evaluate(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        control.should_save = True


class CheckpointingTrainer(PublishingTrainer):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        args = self.args
        if args.keep_best_model and "no" not in (args.eval_strategy, args.save_strategy):
            args.load_best_model_at_end = True
            self.add_callback(_SaveWhenEvaluated())

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        """Save without `training_args.bin`, which would hold the Hub token and local paths."""
        if self.args.should_save:
            folder = Path(output_dir or str(self.args.output_dir))
            self.processing_class.save_pretrained(folder)
            self._save_card(folder)
            self.model.save_pretrained(folder, state_dict=state_dict)

    def _save_rng_state(self, output_dir: str) -> None:
        super()._save_rng_state(output_dir)
        # The trainer state is written next, and marks the checkpoint as whole.
        self.accelerator.wait_for_everyone()
