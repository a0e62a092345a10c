"""Stops a run whose loss is no longer a number, before such weights are saved."""

import math
from typing import Any

import torch
from accelerate.utils import reduce, send_to_device
from torch import Tensor
from transformers import TrainerCallback

from ..core.errors import InputError
from .losses.objective import Objective


class DivergenceGuard(TrainerCallback):
    """Checks the loss of each batch, which the trainer passes to `watch`.

    A batch's loss is computed before the weights are updated. So before a save or an evaluation,
    the guard tests the updated weights on the last batch, without logging that loss.
    """

    def __init__(self, args: Any, objective: Objective) -> None:
        self.args, self.objective = args, objective
        self.batch: dict[str, Tensor] = {}

    def watch(self, batch: dict[str, Tensor], loss: Tensor, step: int) -> None:
        self.batch = batch
        # The losses of all processes are summed, so that they all stop together.
        if math.isfinite(value := reduce(loss, "sum").item()):
            return
        advice = "use bf16 in place of fp16, or " if self.args.fp16 else ""
        raise InputError(
            f"the loss became {value} after step {step}, so training stopped "
            f"and these weights were not saved: {advice}lower --learning_rate and "
            f"--head_learning_rate. Any checkpoints in {self.args.output_dir} are from before"
        )

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if not (control.should_evaluate or control.should_save or control.should_training_stop):
            return
        model = kwargs["model"].train()
        # This test must not change the run's random numbers.
        devices = [] if args.device.type == "cpu" else [args.device]
        with torch.no_grad(), torch.random.fork_rng(devices, device_type=args.device.type):
            loss = self.objective.loss(
                model, send_to_device(self.batch, args.device), None, logs=False
            )
            # Zero times infinity is NaN, so this finds bad weights that the batch does not use.
            loss += sum(0 * weights.sum() for weights in model.parameters())
        self.watch(self.batch, loss, state.global_step)

    on_epoch_end = on_step_end
