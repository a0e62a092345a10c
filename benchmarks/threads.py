"""Times a training step with one thread and with all, alone and beside one busy program."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

_SETTINGS = {
    "one thread": {"OMP_NUM_THREADS": "1"},
    "the default": {},
    "all threads, with OpenMP's own spinning": {"GOMP_SPINCOUNT": "300000"},
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other arguments, such as a recipe, go to run_srl.py."
    )
    parser.add_argument("--max_steps", type=int, default=20)
    options, others = parser.parse_known_args()
    arguments = [*others, "--max_steps", str(options.max_steps)]
    print("| seconds a step | alone | beside a busy program |\n| --- | --- | --- |")
    for name, variables in _SETTINGS.items():
        alone = time_run(arguments, variables)
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                beside = time_run(arguments, variables)
            finally:
                busy.kill()
        print(f"| {name} | {alone / options.max_steps:.2f} | {beside / options.max_steps:.2f} |")


def time_run(arguments: list[str], variables: dict[str, str]) -> float:
    """Return the seconds that a run spends on its steps."""
    environment = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "sgsrl.run_srl", *arguments, "--use_cpu"]
        command += ["--do_train", "--do_eval", "false", "--save_strategy", "no"]
        command += ["--output_dir", folder]
        subprocess.run(command, env=environment | variables, stdout=sys.stderr, check=True)
        return float(json.loads(Path(folder, "all_results.json").read_bytes())["train_runtime"])


if __name__ == "__main__":
    main()
