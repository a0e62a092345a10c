"""Chooses the model that a run ends with: the best on dev, which may be the one it began with."""

import logging
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from torch import Tensor
from transformers import TrainerCallback
from transformers.utils import SAFE_WEIGHTS_NAME

from ..modeling_sgsrl import SgsrlModel
from .output.checkpoints import checkpoint_path
from .settings.arguments import SgsrlTrainingArguments

logger = logging.getLogger(__name__)


class BestModel(TrainerCallback):
    """Keeps the best weights in memory, so that no checkpoint or shared folder is needed.

    If the model `starts_trained`, its starting weights can also be chosen as the best, and they
    get their `start_share` of the final weights. After training, `step` is the chosen step.
    """

    def __init__(
        self, model: SgsrlModel, args: SgsrlTrainingArguments, *, starts_trained: bool
    ) -> None:
        self.model, self.step = model, 0
        self._keeps_best = args.ends_with_best and args.eval_strategy != "no"
        self._start_is_candidate = starts_trained and self._keeps_best
        self._start = self._copy_weights() if starts_trained and args.start_share else {}
        # This has at most one entry: the best weights so far, under the number of their step.
        self._best = {0: self._start or self._copy_weights()} if self._start_is_candidate else {}

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        args.eval_on_start |= self._start_is_candidate and state.global_step == 0

    def on_evaluate(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        step, name = state.global_step, str(args.metric_for_best_model).removeprefix("eval_")
        value = kwargs["metrics"].get(f"eval_{name}")
        if value is None or not (self._keeps_best if step else self._start_is_candidate):
            return
        best = state.best_metric
        if best is None or (value > best if args.greater_is_better else value < best):
            state.best_global_step = step
            if step == 0:  # The Trainer sets `best_metric` only after later evaluations.
                state.best_metric = value
            else:
                self._best = {step: self._copy_weights()}
                # Save a checkpoint, from which a resumed run can read the best weights.
                control.should_save |= args.save_strategy != "no"

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.step = state.global_step
        if self._keeps_best and state.best_global_step not in (None, self.step):
            self._restore(args, state)
        if args.start_share and not self._start:
            logger.info("The starting model lacked a skill, so it gets no start_share.")
        # An average of the starting and the trained weights often does better than either
        # (Wortsman et al., 2022).
        weights = self.model.saved_weights()
        for name, start in self._start.items():
            weights[name].lerp_(start.to(weights[name].device), args.start_share)
        self._keeps_best, self._best, self._start = False, {}, {}

    def _copy_weights(self) -> dict[str, Tensor]:
        """Copy the weights that can change. Frozen word embeddings may be most of a model."""
        frozen = {name for name, each in self.model.named_parameters() if not each.requires_grad}
        return {
            name: weights.to("cpu", copy=True)
            for name, weights in self.model.saved_weights().items()
            if name not in frozen
        }

    def _restore(self, args: Any, state: Any) -> None:
        step = state.best_global_step
        if step not in self._best:
            checkpoint = state.best_model_checkpoint or checkpoint_path(args.output_folder, step)
            path = Path(checkpoint, SAFE_WEIGHTS_NAME)
            if not path.exists():
                logger.warning(
                    "The best step's checkpoint, %s, is gone: keeping the last.", checkpoint
                )
                return
            self._best = {step: load_file(path)}
        self.model.load_state_dict(self._best[step], strict=False)
        self.step = step
        if step == 0:
            logger.warning("No step did better on dev than the starting model, so it is kept.")
