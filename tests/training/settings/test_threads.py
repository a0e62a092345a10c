"""The threads of a run, with its chain of parent processes made up."""

import os
import subprocess
import sys
from types import SimpleNamespace

import joblib
import psutil
import pytest

from sgsrl.training.settings.threads import share_cores

LAUNCHED = {"OMP_NUM_THREADS": "1", "ACCELERATE_USE_CPU": "False"}
LAUNCHER = "python bin/accelerate launch run_srl.py"
REDIRECTOR = r".venv\Scripts\python.exe run_srl.py"


@pytest.mark.parametrize(
    ("variables", "parents", "launchers_variables", "threads"),
    [
        ({}, ["bash"], {}, "8"),
        ({"OMP_NUM_THREADS": "1"}, ["bash"], {}, "1"),
        (LAUNCHED, [LAUNCHER, "bash"], {}, "8"),
        (LAUNCHED, [REDIRECTOR, LAUNCHER], {}, "8"),
        (LAUNCHED, [LAUNCHER], {"OMP_NUM_THREADS": "1"}, "1"),
        (LAUNCHED, [f"{LAUNCHER} --num_cpu_threads_per_process 1"], {}, "1"),
        (LAUNCHED | {"WORLD_SIZE": "2"}, [LAUNCHER], {}, "1"),
    ],
)
def test_a_run_is_held_to_one_thread_only_if_asked(
    monkeypatch, variables, parents, launchers_variables, threads
):
    chain = [SimpleNamespace(cmdline=p.split, environ=launchers_variables.copy) for p in parents]
    process = SimpleNamespace(cmdline="python run_srl.py".split, parents=chain.copy)
    monkeypatch.setattr(psutil, "Process", lambda: process)
    monkeypatch.setattr(joblib, "cpu_count", lambda only_physical_cores: 8)
    monkeypatch.setattr(os, "environ", dict(variables))
    share_cores()
    assert (os.environ["OMP_NUM_THREADS"], os.environ["OMP_WAIT_POLICY"]) == (threads, "PASSIVE")


def test_a_users_own_wait_policy_stands(monkeypatch):
    chosen = {"OMP_WAIT_POLICY": "ACTIVE", "OMP_NUM_THREADS": "3"}
    monkeypatch.setattr(os, "environ", dict(chosen))
    share_cores()
    assert os.environ == chosen


def test_the_script_sets_its_threads_before_torch_loads_and_names_a_missing_extra():
    script = """
import sys, sgsrl.run_srl, sgsrl.training.settings.threads
assert "torch" not in sys.modules
sys.modules["torch"] = None
sys.exit(sgsrl.run_srl.main([]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 1 and 'pip install "sgsrl[train]"' in done.stderr
