"""Chooses the model that a run ends with: the best on dev, which may be the one it began with."""

import logging
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from torch import Tensor
from transformers.utils import SAFE_WEIGHTS_NAME

from .checkpoints import checkpoint_path
from .saving import SavingTrainer

logger = logging.getLogger(__name__)


class ChoosingTrainer(SavingTrainer):
    """Each process keeps the best weights in memory, so no checkpoint or shared folder is needed.

    Set `starts_trained` for the starting model to compete, and to get its `start_share`.
    `chosen_step` is the step of the model's weights, once `train` returns.
    """

    starts_trained = False
    chosen_step = 0

    def train(self, resume_from_checkpoint: Any = None, *arguments: Any, **options: Any) -> Any:
        args = self.args
        self._chooses = args.ends_with_best and args.eval_strategy != "no"
        self._best: dict[int, dict[str, Tensor]] = {}  # One entry, by its step.
        start = self._copy_weights() if self.starts_trained and args.start_share else {}
        if self._chooses and self.starts_trained:
            self._best = {0: start or self._copy_weights()}
            args.eval_on_start |= not resume_from_checkpoint
        output = super().train(resume_from_checkpoint, *arguments, **options)
        self.chosen_step = self.state.global_step
        if self._chooses and (best := self.state.best_global_step) not in (None, self.chosen_step):
            self._restore(best)
        self._best = {}
        if args.start_share:
            self._average(start)
        return output

    def weigh_start(self, metrics: dict[str, float]) -> None:
        """Take in the evaluation before the first step, which the Trainer only logs."""
        if 0 in self._best:
            self._determine_best_metric(metrics, None)

    def _determine_best_metric(self, metrics: dict[str, float], trial: Any) -> bool:
        is_best = super()._determine_best_metric(metrics, trial)
        if is_best and self._chooses:
            step = self.state.best_global_step = self.state.global_step
            self._best = {step: self._copy_weights()}
            # A resumed run finds the best weights in their checkpoint.
            self.control.should_save |= step > 0 and self.args.save_strategy != "no"
        return is_best

    def _copy_weights(self) -> dict[str, Tensor]:
        return {name: part.to("cpu", copy=True) for name, part in self.model.state_dict().items()}

    def _average(self, start: dict[str, Tensor]) -> None:
        """Weights between the two often do better than either (Wortsman et al., 2022)."""
        if not start:
            logger.info("The starting model lacked a skill, so it gets no start_share.")
            return
        for name, weights in self.model.state_dict().items():
            weights.lerp_(start[name].to(weights.device), self.args.start_share)

    def _restore(self, step: int) -> None:
        if step not in self._best:
            own = checkpoint_path(Path(str(self.args.output_dir)), step)
            path = Path(self.state.best_model_checkpoint or own, SAFE_WEIGHTS_NAME)
            if not path.exists():
                logger.warning("The best step's checkpoint, %s, is gone: keeping the last.", own)
                return
            self._best = {step: load_file(path)}
        self.model.load_state_dict(self._best[step])
        self.chosen_step = step
        if step == 0:
            logger.warning("No step did better on dev than the starting model, so it is kept.")
