"""`save_pretrained` keeps a user's files, and leaves either the old model or the new one."""

import os
import shutil
import stat

import pytest
import transformers.modeling_utils

import sgsrl
from sgsrl.inference.torch_models import load_model
from support import labeller_of, records, tiny_model


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_users_files_are_kept(tmp_path):
    users_files = dict.fromkeys(
        ["requirements.txt", "handler.py", "README.md", "notes.py"], b"Mine."
    )
    for name, content in users_files.items():
        (tmp_path / name).write_bytes(content)
    for seed in range(2):
        model, processor = tiny_model(seed=seed)
        model.save_pretrained(tmp_path)
        processor.save_pretrained(tmp_path)
        assert contents(tmp_path).items() >= users_files.items()
    assert sgsrl.load(tmp_path, device="cpu")(records()) == labeller_of(model, processor)(records())


def test_another_librarys_model_is_not_replaced(tiny_encoder, tmp_path):
    before = contents(shutil.copytree(tiny_encoder, tmp_path / "encoder"))
    for part in tiny_model("roberta"):
        with pytest.raises(sgsrl.InputError, match="did not write it"):
            part.save_pretrained(tmp_path / "encoder")
    assert contents(tmp_path / "encoder") == before


def test_a_full_disk_leaves_the_old_model_whole(saved_model, tmp_path, monkeypatch):
    def fill(*_, **__):
        raise OSError(28, "No space left on device")

    before = contents(shutil.copytree(saved_model, tmp_path / "model"))
    monkeypatch.setattr(transformers.modeling_utils, "safe_save_file", fill)
    model, processor = tiny_model(guidance="none")
    with pytest.raises(OSError, match="No space"):
        model.save_pretrained(tmp_path / "model", processor=processor)
    assert contents(tmp_path / "model") == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_weights_get_the_umasks_mode_and_keep_one_that_was_set(tmp_path):
    model, weights = tiny_model()[0], tmp_path / "model.safetensors"
    umask = os.umask(0o022)
    try:
        model.save_pretrained(tmp_path)
        assert stat.S_IMODE(weights.stat().st_mode) == 0o644
        weights.chmod(0o600)
        model.save_pretrained(tmp_path)
        assert stat.S_IMODE(weights.stat().st_mode) == 0o600
    finally:
        os.umask(umask)


def test_new_weights_take_the_old_ones_export_away(int8_export, tmp_path):
    folder = shutil.copytree(int8_export, tmp_path / "model")
    model, processor = load_model(folder)
    model.classifier.bias.data[1] += 5
    model.save_pretrained(folder)
    assert not [*folder.glob("*.graph"), *folder.glob("int8.*")]
    assert sgsrl.load(folder, device="cpu")(records()) == labeller_of(model, processor)(records())
