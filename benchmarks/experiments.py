"""Trains and scores the experiments' models, one thread a run. A finished run is not repeated."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import torch
import yaml
from transformers.utils import logging

from sgsrl.core.schema import Record
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.evaluation.metrics import measure
from sgsrl.inference.loading import load
from sgsrl.training.evaluating import without_labels
from sgsrl.training.output.run_folder import write_results
from sgsrl.training.settings.recipes import RECIPES

Item = TypeVar("Item")
Result = TypeVar("Result")
Figures = dict[str, Any]

# Only the last model is scored, and checkpoints are there to resume from.
_TRAINING: dict[str, Any] = {"do_eval": False, "save_steps": 500, "save_total_limit": 1}
# The papers' methods are compared without what PropBank's lexicon and our decoding add.
_TRAINING |= {"lexicon": "none", "senses_weight": 0.5, "dependent_roles": False}
# The six-layer encoder, at about half the cost of ewt-small's.
SIX_LAYERS = {"model_name_or_path": "sentence-transformers/all-MiniLM-L6-v2", "shared_layers": 4}


def experiment_parser(description: str | None, output_dir: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, epilog="Other flags go to every training run.", allow_abbrev=False
    )
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    parser.add_argument("--output_dir", type=Path, default=Path(output_dir))
    parser.add_argument("--jobs", type=int, default=2, help="runs at a time (default: 2)")
    parser.add_argument("--max_eval_samples", type=int, help="score only so many dev sentences")
    return parser


class Experiment:
    """A folder of runs on EWT. `overrides` are flags that win in every training run."""

    def __init__(self, options: argparse.Namespace, overrides: list[str]) -> None:
        self.options, self.overrides = options, overrides
        self._loading = threading.Lock()  # Loading a model patches torch for the whole process.
        torch.set_num_threads(1)
        logging.disable_progress_bar()

    def train(self, name: str, recipe: str, start: Path | None = None, **settings: Any) -> Path:
        """Train a model, or go on from `start`. Return its folder."""
        flags = as_flags(_TRAINING | settings | {"data_dir": self.options.data_dir})
        arguments = [recipe, *flags, *self.overrides, *as_flags({"model_name_or_path": start})]
        written = yaml.safe_load((RECIPES / f"{recipe}.yaml").read_bytes())
        in_force = {key: value for key, value in written.items() if key not in settings}
        folder = named(self.options.output_dir / name, [arguments, in_force])
        if (folder / "all_results.json").exists() and (folder / "model.safetensors").exists():
            return folder
        folder.mkdir(parents=True, exist_ok=True)
        print(f"Training {folder}", file=sys.stderr)
        command = [sys.executable, "-m", "sgsrl.run_srl", *arguments, "--output_dir", str(folder)]
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        with (folder / "log").open("ab") as log:
            ended = subprocess.run(command, env=environment, stdout=log, stderr=log, check=False)
        if ended.returncode:
            raise SystemExit(f"This run failed: see {folder / 'log'}")
        for checkpoint in folder.glob("checkpoint-*"):
            shutil.rmtree(checkpoint)
        return folder

    def evaluate(
        self, model: Path, *, heads: str = "predicted", trees: str = "ud", **decoding: Any
    ) -> Path:
        """Score a model on dev, with given predicates. Return the folder of the figures."""
        folder = named(model / "dev", [heads, trees, decoding, self.options.max_eval_samples])
        if not (folder / "all_results.json").exists():
            gold = self.dev(trees)
            predicted = self.label(model, gold, heads, raw_tags=True, **decoding)
            write_results(folder, measure(gold, predicted, seqeval=False), {"dev": predicted})
        return folder

    def label(
        self, folder: Path, records: list[Record], heads: str, **decoding: Any
    ) -> list[Record]:
        with self._loading:
            labeller = load(folder)
        inputs = [without_labels(record) for record in records]
        return labeller.label(inputs, heads=heads, **decoding)

    def dev(self, trees: str = "ud") -> list[Record]:
        return read_ewt("dev", self.options.data_dir, trees=trees)[: self.options.max_eval_samples]

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        with ThreadPoolExecutor(self.options.jobs) as pool:
            return list(pool.map(work, items))

    def report(self, name: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        table = markdown_table(header, rows)
        (self.options.output_dir / name).write_text(table + "\n", encoding="utf-8")
        print(table, end="\n\n")


def figures(folder: Path) -> Figures:
    found: Figures = json.loads((folder / "all_results.json").read_bytes())
    return found


def spread(shares: Sequence[float], sign: str = "") -> str:
    """Give the mean as a percentage and, for several seeds, their standard deviation."""
    mean = f"{100 * statistics.fmean(shares):{sign}.2f}"
    return f"{mean} ± {100 * statistics.stdev(shares):.2f}" if len(shares) > 1 else mean


def interval(shares: tuple[float, float, float], sign: str = "") -> str:
    value, low, high = (f"{100 * share:{sign}.2f}" for share in shares)
    return f"{value} ({low} to {high})"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def named(stem: Path, settings: object) -> Path:
    """Name a folder for its settings too, so that other settings never reuse it."""
    digest = hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:8]
    return stem.with_name(f"{stem.name}-{digest}")


def as_flags(settings: dict[str, Any]) -> list[str]:
    given = {name: value for name, value in settings.items() if value is not None}
    return [word for name, value in given.items() for word in (f"--{name}", str(value))]
