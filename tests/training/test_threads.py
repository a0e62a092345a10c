import os
import subprocess
import sys

import psutil
import pytest

SCRIPT = """
import torch
from sgsrl.training.threads import use_every_core
use_every_core()
print(torch.get_num_threads())
"""


@pytest.mark.parametrize(
    ("variables", "options", "is_held"),
    [
        ({}, [], False),
        ({"OMP_NUM_THREADS": "1"}, [], True),
        ({}, ["--num_cpu_threads_per_process", "1"], True),
    ],
)
def test_the_launcher_holds_a_run_to_one_thread_only_if_asked(
    tmp_path, variables, options, is_held
):
    if (psutil.cpu_count(logical=False) or 1) < 2:
        pytest.skip("one core")
    (tmp_path / "count.py").write_text(SCRIPT)
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    command = [sys.executable, "-m", "accelerate.commands.launch", "--num_processes", "1"]
    output = subprocess.check_output(
        [*command, *options, tmp_path / "count.py"], env=environment | variables
    )
    assert (int(output.split()[-1]) == 1) == is_held
