import copy
import os
import socket
import subprocess
import sys

import pytest
import transformers.utils.hub
from huggingface_hub import constants

from runs import flags, starter, write_records
from sgsrl.inference.exporting import tracing as exporting
from sgsrl.run_srl import main
from stand_in_hub import StandInHub

_GRAPHS = {}


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A stand-in Hub, with the client pointed at it, logged out, and unable to reach any other."""
    resolve = socket.getaddrinfo

    def resolve_locally(host, *args, **kwargs):
        assert host == "127.0.0.1", f"a test tried to reach {host}"
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_locally)
    for name in [name for name in os.environ if name.startswith("HF_OIDC") or "TOKEN" in name]:
        monkeypatch.delenv(name)
    with StandInHub() as server:
        switches = {"HF_HUB_DISABLE_XET": 1, "HF_HUB_DISABLE_TELEMETRY": 1, "HF_HUB_OFFLINE": 0}
        places = {
            "HF_HUB_CACHE": str(tmp_path / "hub-cache"),
            "HF_TOKEN_PATH": str(tmp_path / "no-token"),
        }
        for name, value in (switches | places).items():
            monkeypatch.setattr(constants, name, value)
            monkeypatch.setenv(name, str(value))
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(transformers.utils.hub, "_hf_api", None)
        yield server


@pytest.fixture(autouse=True)
def trace_once(monkeypatch):
    """A graph holds no weights and is slow to trace, so models of one shape share theirs."""
    trace = exporting._trace

    def shared_trace(model, inputs):
        shapes = tuple((name, part.shape) for name, part in model.state_dict().items())
        key = model.forward.__name__, shapes
        if key not in _GRAPHS:
            _GRAPHS[key] = trace(model, inputs)
        return copy.deepcopy(_GRAPHS[key])

    monkeypatch.setattr(exporting, "_trace", shared_trace)


@pytest.fixture
def corpus():
    """Sentences that stand for a user's own."""
    return starter("train", 16)


@pytest.fixture
def train(tiny_encoder, corpus, tmp_path):
    """Run for a second or two with some settings changed, and return the output folder."""
    settings = {
        "model_name_or_path": tiny_encoder,
        "train_file": write_records(tmp_path / "clinic-train.jsonl", corpus),
        "validation_file": write_records(tmp_path / "clinic-dev.jsonl", corpus[:4]),
        "shared_layers": 2,
        "num_train_epochs": 1,
    }

    def run(name="labeller", status=0, **changes):
        assert main(flags(**settings | {"output_dir": tmp_path / name} | changes)) == status
        return tmp_path / name

    return run


@pytest.fixture
def without_sgsrl(tmp_path):
    """Run a script in a process that cannot import sgsrl, and return what it prints."""

    def run(script, *arguments):
        done = subprocess.run(
            [
                sys.executable,
                "-c",
                f"import sys; sys.modules['sgsrl'] = None\n{script}",
                *arguments,
            ],
            cwd=tmp_path,
            env=os.environ | {"HF_MODULES_CACHE": str(tmp_path / "modules")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
