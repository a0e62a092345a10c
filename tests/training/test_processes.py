"""Accumulation, two processes and resuming all give what one unbroken large batch gives."""

import subprocess
import sys
import time

import pytest
import torch

from runs import ROOT, assert_same_weights, flags, results, starter, two_processes, weights
from runs import write_records as write
from sgsrl.training.output.checkpoints import begin_checkpoint

# Hiding a rare sense's weights is a dropout, with draws that depend on the batches.
NO_SENSE_DROPOUT = "import sgsrl.core.network.senses as senses; senses._UNSEEN_WEIGHT = 0"
OWN_FOLDER = "import os; os.mkdir(os.environ['RANK']); os.chdir(os.environ['RANK'])"
# Step 2 ends the first epoch. It gets the best dev score, whatever the model has learnt.
STEP_2_IS_BEST = """
from sgsrl.training.best_model import BestModel

def on_evaluate(self, args, state, control, real=BestModel.on_evaluate, **kwargs):
    kwargs["metrics"]["eval_f1"] = float(state.global_step == 2)
    real(self, args, state, control, **kwargs)

BestModel.on_evaluate = on_evaluate
"""


@pytest.fixture
def one_step(trained, tmp_path, monkeypatch):
    """One step of plain SGD at rate 1, so that the weights move by exactly the gradient."""
    monkeypatch.setattr("sgsrl.core.network.senses._UNSEEN_WEIGHT", 0)
    sentences = starter("train", 8)
    sentences[2:4] = [record | {"frames": []} for record in sentences[2:4]]  # A whole batch.
    del sentences[4]["heads"]
    sentences[5]["partial"] = True
    return {
        "model_name_or_path": trained,
        "train_file": write(tmp_path / "eight.jsonl", sentences),
        "unlabeled_file": write(tmp_path / "raw.jsonl", starter("dev", 8)),
        "train_sampling_strategy": "sequential",
        "semantic_weight": 0.5,
        "syntactic_weight": 0.5,
        "load_best_model_at_end": False,
        "optim": "sgd",
        "learning_rate": 1,
        "head_learning_rate": 1,
        "warmup_steps": 0,
        "max_grad_norm": 0,
        "dropout": 0,
        "encoder_dropout": 0,
    }


@pytest.mark.parametrize("changes", [{"unlabeled_file": None}, {}, {"unlabeled_path": "agreeing"}])
def test_accumulation_gives_the_full_batchs_gradient(train, trained, one_step, changes):
    one_step |= changes
    whole = train("whole", **one_step)
    parts = train("parts", **one_step, per_device_train_batch_size=2, gradient_accumulation_steps=4)
    assert_same_weights(whole, parts, 1e-4)
    moved = weights(whole)["classifier.weight"] - weights(trained)["classifier.weight"]
    assert moved.abs().max() > 0.05


def test_two_processes_give_the_full_batchs_gradient(train, settings, one_step, tmp_path):
    del one_step["unlabeled_file"]  # So that one process meets a batch with no predicate at all.
    split = {"per_device_train_batch_size": 2, "gradient_accumulation_steps": 2}
    launch(
        settings | one_step | split | {"output_dir": tmp_path / "two"}, tmp_path, NO_SENSE_DROPOUT
    )
    assert_same_weights(train("one", **one_step), tmp_path / "two", 1e-4)


def test_two_processes_without_a_shared_folder_report_the_saved_models_figures(
    train, settings, trained, tmp_path
):
    raw = write(tmp_path / "raw.jsonl", [{"words": r["words"]} for r in starter("train", 9)])
    semi = {"model_name_or_path": trained, "unlabeled_file": raw, "syntactic_weight": 0.1}
    semi |= {"unlabeled_path": "agreeing", "num_train_epochs": 3}
    launch(settings | semi | {"output_dir": "out"}, tmp_path, OWN_FOLDER + STEP_2_IS_BEST)
    two = tmp_path / "0" / "out"
    assert results(two)["chosen_step"] == 2
    assert not list((tmp_path / "1").rglob("*.safetensors"))
    one = train("one", model_name_or_path=two, do_eval=True)
    assert results(one)["eval_sentences"] == 15
    assert results(two)["eval_f1"] == results(one)["eval_f1"] > 0


@pytest.mark.parametrize("path", ["best", "agreeing"])
def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(
    train, settings, trained, tmp_path, capsys, path
):
    changes = {
        "model_name_or_path": trained,
        "unlabeled_file": write(tmp_path / "raw.jsonl", starter("dev", 40)),
        "syntactic_weight": 0.1,
        "unlabeled_path": path,
        "gold_head_share": 0.5,
        "num_train_epochs": 4,
        "per_device_train_batch_size": 2,
        "gradient_accumulation_steps": 2,
        "eval_strategy": "no",
        "save_steps": 8,  # Within the second epoch.
    }
    folder = tmp_path / "killed"
    argv = flags(**settings | changes | {"output_dir": folder})
    process = subprocess.Popen([sys.executable, ROOT / "run_srl.py", *argv])
    while process.poll() is None and not (folder / "checkpoint-8/trainer_state.json").exists():
        time.sleep(0.01)
    time.sleep(0.05)
    process.kill()
    process.wait()
    assert not (folder / "model.safetensors").exists()
    begin_checkpoint(folder / "checkpoint-23")  # As a kill in the middle of saving leaves it.

    train("killed", **changes | {"seed": 1}, status=1)
    assert "other arguments or data" in capsys.readouterr().err
    train("killed", **changes)
    assert "Resuming from" in capsys.readouterr().err
    assert_same_weights(folder, train("unbroken", **changes))
    assert not torch.equal(weights(folder)["crf.end"], weights(trained)["crf.end"])


def launch(settings, folder, prelude):
    """Run two processes in the folder, each after the Python code in `prelude`."""
    script = folder / "launched.py"
    script.write_text(f"{prelude}\nfrom sgsrl.run_srl import main\nraise SystemExit(main())")
    command, environment = two_processes()
    done = subprocess.run(
        [*command, script, *flags(**settings)],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Official F1 on dev") == 1
