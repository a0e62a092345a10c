"""Functions for tests that run `run_srl.py` on a tiny encoder."""

import json
import os
import socket
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file

ROOT = Path(__file__).parents[1]
STARTER = ROOT / "data" / "starter"


def starter(split, count):
    lines = (STARTER / f"{split}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines[:count]]


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def flags(**settings):
    """Return the command-line words for these settings. A value of None is left out."""
    # A tiny model scores above zero only on sentences that it has seen.
    settings = {"use_cpu": True, "disable_tqdm": True, "train_on_scored": True} | settings
    return [
        word
        for name, value in settings.items()
        if value is not None
        for word in (f"--{name}", *map(str, value if isinstance(value, list) else [value]))
    ]


def results(folder):
    return json.loads((folder / "all_results.json").read_text())


def snapshot(folder):
    """Return the content of every file in the folder, by its relative path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def last_error(capsys):
    return capsys.readouterr().err.rpartition("sgsrl: error: ")[2]


def weights(folder):
    return load_file(folder / "model.safetensors")


def assert_same_weights(left, right, tolerance=0.0):
    torch.testing.assert_close(weights(left), weights(right), atol=tolerance, rtol=0)


def two_processes():
    """Return the start of a command that launches two processes on the CPU, and its environment."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu"]
    command += ["--num_processes", "2", "--main_process_ip", "127.0.0.1"]
    loopback = "lo0" if sys.platform == "darwin" else "lo"
    environment = os.environ | {"GLOO_SOCKET_IFNAME": loopback}
    return [*command, "--main_process_port", str(port)], environment
