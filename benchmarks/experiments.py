"""Runs `run_srl.py` for the experiments, one thread a run. A finished run is not repeated."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Figures = dict[str, Any]

# Only the last model is scored, and checkpoints are there to resume from.
_TRAINING = {"eval_strategy": "no", "save_steps": 500, "save_total_limit": 1}
_DONE = "done"


def experiment_parser(description: str | None, output_dir: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, epilog="Other flags go to every training run.", allow_abbrev=False
    )
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    parser.add_argument("--output_dir", type=Path, default=Path(output_dir))
    parser.add_argument("--jobs", type=int, default=2, help="runs at a time (default: 2)")
    parser.add_argument("--max_eval_samples", type=int, help="score only so many dev sentences")
    return parser


@dataclass
class Experiment:
    """A folder of runs on EWT. `overrides` are flags that win in every training run."""

    options: argparse.Namespace
    overrides: list[str]

    def train(self, name: str, recipe: str, start: Path | None = None, **settings: Any) -> Path:
        """Train a model, or go on from `start`, and score it on dev. Return its folder."""
        flags = [*_flags(_TRAINING | settings | self._data()), *self.overrides]
        return self._run(name, [recipe, *flags, *_flags({"model_name_or_path": start})])

    def evaluate(self, model: Path, name: str, **settings: Any) -> Path:
        """Score a model on dev under other settings. Return the folder of the figures."""
        settings |= {"model_name_or_path": model, "dataset_name": "ewt", "do_eval": True}
        return self._run(f"{model.name}.{name}", _flags(settings | self._data()))

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        with ThreadPoolExecutor(self.options.jobs) as pool:
            return list(pool.map(work, items))

    def report(self, name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        table = markdown_table(header, rows)
        (self.options.output_dir / name).write_text(table + "\n", encoding="utf-8")
        print(table, end="\n\n")

    def _data(self) -> dict[str, Any]:
        return {key: getattr(self.options, key) for key in ("data_dir", "max_eval_samples")}

    def _run(self, name: str, arguments: list[str]) -> Path:
        # The folder is named for its arguments too, so that other settings never reuse it.
        digest = hashlib.sha256(json.dumps(arguments).encode()).hexdigest()[:8]
        folder: Path = self.options.output_dir / f"{name}-{digest}"
        if (folder / _DONE).exists():
            return folder
        folder.mkdir(parents=True, exist_ok=True)
        print(f"Running {folder}", file=sys.stderr)
        command = [sys.executable, "-m", "sgsrl.run_srl", *arguments, "--output_dir", str(folder)]
        environment = {"OMP_NUM_THREADS": "1"} | dict(os.environ)
        with (folder / "log").open("ab") as log:
            ended = subprocess.run(command, env=environment, stdout=log, stderr=log, check=False)
        if ended.returncode:
            raise SystemExit(f"This run failed: see {folder / 'log'}")
        (folder / _DONE).touch()
        return folder


def figures(folder: Path) -> Figures:
    found: Figures = json.loads((folder / "all_results.json").read_bytes())
    return found


def spread(shares: Sequence[float], sign: str = "") -> str:
    """Give the mean as a percentage and, for several seeds, their standard deviation."""
    mean = f"{100 * statistics.fmean(shares):{sign}.2f}"
    return f"{mean} ± {100 * statistics.stdev(shares):.2f}" if len(shares) > 1 else mean


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _flags(settings: dict[str, Any]) -> list[str]:
    given = {name: value for name, value in settings.items() if value is not None}
    return [word for name, value in given.items() for word in (f"--{name}", str(value))]
