"""Stops a run whose loss is no longer a number, before such weights are saved."""

import math
from typing import Any

import torch
from torch import Tensor
from transformers import TrainerCallback

from ..records_sgsrl import InputError


class DivergenceGuard(TrainerCallback):
    """Give it each batch's loss. Before a save, it also tries the weights that no loss has seen."""

    def __init__(self, trainer: Any) -> None:
        self.trainer = trainer
        self.batch: dict[str, Tensor] = {}

    def watch(self, batch: dict[str, Tensor], loss: Tensor) -> None:
        self.batch = batch
        trainer = self.trainer
        # Summed, so that all processes stop together.
        if math.isfinite(value := trainer.accelerator.reduce(loss, "sum").item()):
            return
        advice = "use bf16 in place of fp16, or " if trainer.args.fp16 else ""
        raise InputError(
            f"the loss became {value} after step {trainer.state.global_step}, so training stopped "
            f"and these weights were not saved: {advice}lower --learning_rate and "
            f"--head_learning_rate. Any checkpoints in {trainer.args.output_dir} are from before"
        )

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if not (control.should_evaluate or control.should_save or control.should_training_stop):
            return
        trainer = self.trainer
        model, tally = trainer.model.train(), trainer.objective.tally.clone()
        # The trial must not change the run: neither its random numbers nor its logs.
        devices = [] if args.device.type == "cpu" else [args.device]
        with torch.no_grad(), torch.random.fork_rng(devices, device_type=args.device.type):
            loss = trainer.compute_loss(model, trainer._prepare_inputs(self.batch))
            loss = loss + sum(0 * parameter.sum() for parameter in model.parameters())
        trainer.objective.tally.copy_(tally)
        self.watch(self.batch, loss)

    on_epoch_end = on_step_end
