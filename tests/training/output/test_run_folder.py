"""A run removes and replaces only what sgsrl wrote, and never loses a model to a failure."""

import errno
import json
import shutil
import subprocess
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from safetensors import SafetensorError
from transformers import Trainer

from runs import assert_same_weights, last_error, results, snapshot
from sgsrl.core.storage.safe_writing import lock_output
from sgsrl.modeling_sgsrl import SgsrlModel
from sgsrl.training import evaluating
from sgsrl.training.output.checkpoints import CheckpointRotation, begin_checkpoint
from sgsrl.training.trainer import HOOKS, SgsrlTrainer

EVALUATE = {"do_eval": True, "train_file": None}


@pytest.fixture(scope="module")
def finished(run_in, tmp_path_factory):
    return run_in(tmp_path_factory.mktemp("finished"), hub_token="hf_not_a_real_token")


@pytest.fixture
def out(finished, tmp_path):
    """The output folder of a finished run, with its checkpoint."""
    return shutil.copytree(finished, tmp_path / "out")


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr(SgsrlTrainer, "train", lambda *_: pytest.fail("training began"))


def put(path, text="Mine."):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    "name",
    [
        "checkpoint-500/notes.txt",
        "config.json",
        "README.md",
        "all_results.json",
        "eval_predictions.jsonl",
        "modeling_sgsrl.py",
    ],
)
def test_a_users_file_is_refused_before_training_even_when_overwriting(
    train, tmp_path, capsys, no_training, name
):
    put(tmp_path / "out" / name)
    folder = train(status=1, overwrite_output_dir=True)
    assert name.split("/")[0] in last_error(capsys)
    assert snapshot(folder) == {name: b"Mine."}


def test_an_edited_card_is_not_overwritten(train, out, capsys, no_training):
    put(out / "README.md")
    train(status=1, overwrite_output_dir=True)
    assert "README.md, which is not as sgsrl wrote it" in last_error(capsys)


def test_overwriting_and_rotation_leave_what_a_user_added(train, out):
    mine = [put(out / name) for name in ("checkpoint-3/a.txt", "checkpoint-best/b", "notes.txt")]
    train(overwrite_output_dir=True, validation_file=None, save_steps=1, save_total_limit=1)
    assert all(path.exists() for path in mine)
    assert [path.parent.name for path in out.glob("*/optimizer.pt")] == ["checkpoint-3"]
    assert not (out / "eval_predictions.jsonl").exists()  # They were the old model's.


def test_rotation_passes_over_a_checkpoint_that_appears_during_the_run(tmp_path):
    for step in (1, 2, 3, 4):
        if step != 2:
            begin_checkpoint(tmp_path / f"checkpoint-{step}")
        put(tmp_path / f"checkpoint-{step}" / "trainer_state.json", "{}")
    args = SimpleNamespace(output_dir=tmp_path, should_save=True, kept_checkpoints=2)
    state = SimpleNamespace(best_model_checkpoint=tmp_path / "checkpoint-1")
    CheckpointRotation().on_train_end(args, state, None)
    assert sorted(path.name[-1] for path in tmp_path.iterdir()) == ["1", "2", "4"]


@pytest.mark.parametrize(
    ("flag", "name"),
    [
        ("train_file", "eval_predictions.jsonl"),
        ("model_name_or_path", "checkpoint-3"),
        ("model_name_or_path", "."),
    ],
)
def test_an_input_that_the_run_would_destroy_is_refused(train, out, tmp_path, capsys, flag, name):
    before = snapshot(out)
    (link := tmp_path / f"link{'.jsonl' * (flag == 'train_file')}").symlink_to(out / name)
    train(status=1, overwrite_output_dir=True, validation_file=None, **{flag: link})
    assert "this run" in last_error(capsys)
    assert snapshot(out) == before


def test_an_evaluation_replaces_only_an_earlier_one(train, trained, settings, tmp_path, capsys):
    model = {"model_name_or_path": trained} | EVALUATE
    folder = train(**model)
    train(**model | {"do_eval": False, "test_file": settings["validation_file"], "do_train": False})
    assert {path.name[:4] for path in folder.glob("*.jsonl")} == {"eval", "test"}
    train(**model, validation_file=folder / "eval_predictions.jsonl", status=1)
    assert "also an input" in last_error(capsys)
    put(folder / "eval_predictions.jsonl")
    train(**model, status=1)
    assert (folder / "eval_predictions.jsonl").read_text() == "Mine."


def test_a_second_run_in_one_folder_is_refused(train, tmp_path, capsys, no_training):
    locked, done = threading.Event(), threading.Event()

    def first():
        with lock_output(tmp_path / "out", folder=True):
            locked.set()
            done.wait()

    threading.Thread(target=first, daemon=True).start()
    locked.wait()
    train(status=1)
    done.set()
    assert "another run is writing there" in last_error(capsys)


def test_a_disk_that_fills_in_the_last_save_leaves_the_old_model_whole(
    train, out, monkeypatch, capsys
):
    def fill(self, folder, **_):
        self.config.save_pretrained(folder)
        raise SafetensorError("I/O error: No space left on device (os error 28)")

    def train_then_fill(*arguments):
        monkeypatch.setattr(SgsrlModel, "save_pretrained", fill)
        return real(*arguments)

    real = SgsrlTrainer.train
    monkeypatch.setattr(SgsrlTrainer, "train", train_then_fill)
    before = {name: data for name, data in snapshot(out).items() if "/" not in name}
    train(status=1, overwrite_output_dir=True, guidance="none", save_strategy="no")
    assert f"{out} could not be written, and its disk may be full" in last_error(capsys)
    assert snapshot(out) | {".run-fingerprint": b""} == before | {".run-fingerprint": b""}


def test_a_disk_that_fills_in_a_checkpoint_leaves_the_one_before(train, monkeypatch, capsys):
    def save(value, path):
        if "checkpoint-2" in str(path):
            path = "/dev/full"
        real(value, path)

    real = torch.save
    if not Path("/dev/full").exists():
        pytest.skip("no device that is always full")
    monkeypatch.setattr(torch, "save", save)
    folder = train(status=1, save_steps=1, save_total_limit=1)
    assert "checkpoint-2 could not be written" in capsys.readouterr().err
    assert [path.name for path in folder.glob("checkpoint-*")] == ["checkpoint-1"]


def test_a_disk_without_room_for_the_model_is_refused(train, monkeypatch, capsys, no_training):
    usage = shutil.disk_usage(".")._replace(free=100_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert not train(status=1).exists()
    assert "0 MB free" in last_error(capsys)


def test_weights_outlive_a_failed_evaluation_and_the_same_command_finishes(
    train, finished, monkeypatch
):
    def fail(*_, **__):
        raise OSError(errno.ENOMEM, "Cannot allocate memory")

    with monkeypatch.context() as patch:
        patch.setattr(evaluating, "score_records", fail)
        folder = train(status=1)
    assert_same_weights(folder, finished)
    monkeypatch.setattr(SgsrlTrainer, "train", fail)
    train()
    assert results(folder).keys() == results(finished).keys()
    assert snapshot(folder).keys() == snapshot(finished).keys()


def test_a_checkpoint_of_another_model_is_not_resumed(train, finished, capsys, no_training):
    train(status=1, resume_from_checkpoint=finished / "checkpoint-3", guidance="none")
    assert "other layers or labels" in last_error(capsys)


def test_no_token_is_written_to_disk(finished):
    files = snapshot(finished)
    assert "checkpoint-3/optimizer.pt" in files
    assert not [name for name, data in files.items() if b"hf_not_a_real_token" in data]


def test_git_and_the_hub_are_told_to_leave_out_sentences_and_paths(out, finished):
    subprocess.run(["git", "init", "-q", out], check=True)
    listed = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=out)
    shared = b"".join((out / name).read_bytes() for name in listed.decode().splitlines())
    words = json.loads((out / "eval_predictions.jsonl").read_text().splitlines()[0])["words"]
    assert b"model.safetensors" in listed
    assert json.dumps(words).encode() not in shared and bytes(finished.parent) not in shared


@pytest.mark.parametrize("hook", HOOKS)
def test_training_refuses_a_trainer_that_has_lost_a_hook(monkeypatch, hook):
    monkeypatch.delattr(Trainer, hook)
    with pytest.raises(ValueError, match=f"has no {hook},"):
        SgsrlTrainer(None, None, processing_class=None)
