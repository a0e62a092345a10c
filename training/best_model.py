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
    """Each process keeps the best weights in memory, so no checkpoint or shared folder is needed.

    A model that `starts_trained` competes, and gets its `start_share`. Once training has ended,
    `step` is that of the model's weights.
    """

    def __init__(
        self, model: SgsrlModel, args: SgsrlTrainingArguments, *, starts_trained: bool
    ) -> None:
        self.model, self.step = model, 0
        self._chooses = args.ends_with_best and args.eval_strategy != "no"
        self._competes = starts_trained and self._chooses
        self._start = (
            self._copy() if self._competes or (starts_trained and args.start_share) else {}
        )
        self._best: dict[int, dict[str, Tensor]] = {}  # One entry, by its step.
        if self._competes:
            self._best = {0: self._start}
            self._start = self._start if args.start_share else {}

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        args.eval_on_start |= self._competes and state.global_step == 0

    def on_evaluate(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        step, name = state.global_step, str(args.metric_for_best_model).removeprefix("eval_")
        value = kwargs["metrics"].get(f"eval_{name}")
        if value is None or not (self._chooses if step else self._competes):
            return
        best = state.best_metric
        if best is None or (value > best if args.greater_is_better else value < best):
            state.best_global_step = step
            if step == 0:  # The Trainer only logs this one.
                state.best_metric = value
            else:
                self._best = {step: self._copy()}
                # A resumed run finds the best weights in their checkpoint.
                control.should_save |= args.save_strategy != "no"

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self.step = state.global_step
        if self._chooses and state.best_global_step not in (None, self.step):
            self._restore(args, state)
        if args.start_share and not self._start:
            logger.info("The starting model lacked a skill, so it gets no start_share.")
        # Weights between the two often do better than either (Wortsman et al., 2022).
        for name, weights in self.model.own_weights().items() if self._start else ():
            weights.lerp_(self._start[name].to(weights.device), args.start_share)
        self._chooses, self._best, self._start = False, {}, {}

    def _copy(self) -> dict[str, Tensor]:
        return {name: part.to("cpu", copy=True) for name, part in self.model.own_weights().items()}

    def _restore(self, args: Any, state: Any) -> None:
        step = state.best_global_step
        if step not in self._best:
            own = checkpoint_path(Path(args.output_dir), step)
            path = Path(state.best_model_checkpoint or own, SAFE_WEIGHTS_NAME)
            if not path.exists():
                logger.warning("The best step's checkpoint, %s, is gone: keeping the last.", own)
                return
            self._best = {step: load_file(path)}
        self.model.load_state_dict(self._best[step], strict=False)
        self.step = step
        if step == 0:
            logger.warning("No step did better on dev than the starting model, so it is kept.")
