"""Which weights a run ends with, and what stops it."""

import json

import pytest
import torch

import sgsrl
from runs import assert_same_weights, last_error, results, starter, weights, write_records
from sgsrl.training.trainer import SgsrlTrainer

RUINOUS = {"learning_rate": 1, "head_learning_rate": 1, "warmup_steps": 0}


def test_the_best_epoch_is_kept_without_checkpoints(train):
    worst = {"metric_for_best_model": "uas", "greater_is_better": False}
    folder = train(num_train_epochs=4, save_strategy="no", **worst)
    history = json.loads((folder / "trainer_state.json").read_text())["log_history"]
    figures = [entry["eval_uas"] for entry in history if "eval_uas" in entry]
    assert results(folder)["eval_uas"] == min(figures) < figures[-1]
    assert len(figures) == 4


def test_a_starting_model_that_training_only_spoils_is_kept(train, trained, capsys):
    folder = train(model_name_or_path=trained, **RUINOUS)
    assert "No step did better" in capsys.readouterr().err
    assert results(folder)["chosen_step"] == 0
    assert_same_weights(folder, trained)
    assert sgsrl.load(folder).settings == sgsrl.load(trained).settings


def test_a_resumed_run_ends_with_the_best_weights_from_before_it_stopped(train, monkeypatch):
    def step(self, *arguments):
        if self.state.global_step == 6:
            raise KeyboardInterrupt
        return real(self, *arguments)

    real = SgsrlTrainer.training_step
    worst = {"metric_for_best_model": "uas", "greater_is_better": False, "num_train_epochs": 4}
    with monkeypatch.context() as patch:
        patch.setattr(SgsrlTrainer, "training_step", step)
        train(status=130, **worst)
    folder = train(**worst)
    chosen = results(folder)["chosen_step"]
    assert chosen <= 6
    assert_same_weights(folder, folder / f"checkpoint-{chosen}")


@pytest.mark.parametrize("save_steps", [1, 2])
def test_a_loss_that_is_no_number_stops_the_run_and_keeps_the_last_good_checkpoint(
    train, monkeypatch, capsys, save_steps
):
    def step(self, *arguments):
        if self.state.global_step == 2:  # The third update overflows.
            for group in self.optimizer.param_groups:
                group["lr"] = 1e30
        return real(self, *arguments)

    real = SgsrlTrainer.training_step
    monkeypatch.setattr(SgsrlTrainer, "training_step", step)
    quick = {"validation_file": None, "per_device_train_batch_size": 4, "save_total_limit": 1}
    folder = train(status=1, save_steps=save_steps, **quick)
    assert "the loss became nan after step 3" in last_error(capsys)
    assert [path.parent.name for path in folder.rglob("*.safetensors")] == ["checkpoint-2"]
    assert all(part.abs().max() < 1e3 for part in weights(folder / "checkpoint-2").values())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"heads": "given"}, "late.jsonl, line 3 cannot be evaluated"),
        ({"parse_penalty": 1, "parse_test": "phrase"}, "constituents"),
        ({"metric_for_best_model": "loss"}, "metric_for_best_model must be one of"),
        ({"model_name_or_path": "no/such/folder"}, "no/such/folder"),
    ],
)
def test_what_would_fail_later_is_refused_before_the_first_step(
    train, monkeypatch, tmp_path, capsys, changes, cause
):
    monkeypatch.setattr(SgsrlTrainer, "train", lambda *_: pytest.fail("training began"))
    records = [{key: r[key] for key in ("words", "frames", "heads")} for r in starter("dev", 3)]
    del records[2]["heads"]
    late = write_records(tmp_path / "late.jsonl", records)
    assert not train(status=1, save_strategy="no", test_file=late, **changes).exists()
    assert cause in last_error(capsys)


def test_workers_that_are_spawned_give_the_same_weights(train):
    loader = {"num_workers": 1, "multiprocessing_context": "spawn", "persistent_workers": True}
    common = {"num_train_epochs": 2, "validation_file": None, "save_strategy": "no"}
    spawned = train("spawned", **common, **{f"dataloader_{k}": v for k, v in loader.items()})
    assert_same_weights(spawned, train(**common))


def test_activation_checkpointing_recomputes_layers_to_the_same_weights(train, monkeypatch):
    def recompute(*arguments, **options):
        calls.append(1)
        return real(*arguments, **options)

    calls, real = [], torch.utils.checkpoint._checkpoint_without_reentrant_generator
    monkeypatch.setattr(
        torch.utils.checkpoint, "_checkpoint_without_reentrant_generator", recompute
    )
    common = {"max_steps": 2, "validation_file": None, "save_strategy": "no"}
    assert_same_weights(train("a", **common), train(**common, activation_checkpointing=True), 1e-6)
    assert calls
