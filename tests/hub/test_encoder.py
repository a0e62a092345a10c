"""The Hub's options also hold for the encoder that a model with adapters names."""

import shutil
import socket
from pathlib import Path

import pytest
from huggingface_hub import constants

import sgsrl
from sgsrl.cli.main import main
from stand_in_hub import READ_TOKEN, Repository


@pytest.fixture
def adapters(hub, train, tiny_encoder, tmp_path):
    """A model with adapters, whose encoder is on the Hub and in the folder `cache`."""
    files = {path.name: path.read_bytes() for path in tiny_encoder.iterdir()}
    hub.repositories["tester/encoder"] = Repository(private=False, branches={"main": files})
    return train(model_name_or_path="tester/encoder", lora_rank=2, cache_dir=tmp_path / "cache")


def test_the_cache_and_token_are_used_and_nothing_is_asked_offline(adapters, hub, train, tmp_path):
    assert main(["export", str(adapters), str(tmp_path / "packed"), "--adapter"]) == 0
    shutil.rmtree(constants.HF_HUB_CACHE)
    hub.repositories["tester/encoder"].private = True
    for model, cache in (adapters, tmp_path / "first"), (tmp_path / "packed", tmp_path / "second"):
        expected = sgsrl.load(model, cache_dir=cache, token=READ_TOKEN)("Mia left.")
        shutil.rmtree(next(cache.glob("*/.no_exist")))  # The cache's list of absent files.
        hub.received.clear()
        srl = sgsrl.load(model, cache_dir=cache, local_files_only=True)
        assert srl("Mia left.") == expected and not hub.received
    cache = {"cache_dir": tmp_path / "cache"}
    train("scored", model_name_or_path=adapters, do_train=False, do_eval=True, **cache)
    train("student", teacher=adapters, unlabeled_file=tmp_path / "clinic-train.jsonl", **cache)
    assert not Path(constants.HF_HUB_CACHE).exists()

    for weights in (tmp_path / "second").rglob("model.safetensors"):
        weights.unlink()  # As an interrupted download leaves it.
    revision = hub.repositories["tester/encoder"].sha
    with pytest.raises(sgsrl.InputError, match=f"tester/encoder at revision {revision}"):
        sgsrl.load(adapters, cache_dir=tmp_path / "second", local_files_only=True)


@pytest.mark.parametrize("way", ["local_files_only", "HF_HUB_OFFLINE", "no network"])
def test_a_missing_encoder_is_named_before_anything_is_loaded(hub, tmp_path, monkeypatch, way):
    def fail_to_resolve(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr("sgsrl.inference.torch_models.torch_labeller", pytest.fail)
    monkeypatch.setattr("time.sleep", lambda _: pytest.fail("it waited to try again"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", way == "HF_HUB_OFFLINE")
    if way == "no network":
        monkeypatch.setattr(socket, "getaddrinfo", fail_to_resolve)
    with pytest.raises(sgsrl.InputError, match=r"roberta-large at revision [0-9a-f]{40}"):
        sgsrl.load("english-large", cache_dir=tmp_path, local_files_only=way == "local_files_only")
    assert not hub.received
