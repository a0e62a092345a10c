"""Trains and scores the models of an experiment.

Each run uses one thread. A model that is trained is not trained again, so an experiment can resume.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import torch
import yaml

from sgsrl.core.schema import Record
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.evaluation.metrics import measure
from sgsrl.inference.loading import load
from sgsrl.training.evaluating import without_labels
from sgsrl.training.settings.recipes import RECIPES

Item = TypeVar("Item")
Result = TypeVar("Result")
Figures = dict[str, float]

_TRAINING: dict[str, Any] = {
    # Only the final model is scored. Checkpoints are saved only so that a stopped run can resume.
    "do_eval": False,
    "save_steps": 500,
    "save_total_limit": 1,
    # The papers' methods are compared without what PropBank's lexicon and our decoding add.
    "lexicon": "none",
    "senses_weight": 0.5,
    "dependent_roles": False,
}
# The six-layer encoder, at about half the cost of ewt-small's.
SIX_LAYERS = {"model_name_or_path": "sentence-transformers/all-MiniLM-L6-v2", "shared_layers": 4}


def experiment_parser(description: str | None, output_dir: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, epilog="Other flags go to every training run.", allow_abbrev=False
    )
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    parser.add_argument("--output_dir", type=Path, default=Path(output_dir))
    parser.add_argument("--jobs", type=int, default=2, help="runs at a time (default: 2)")
    return parser


class Experiment:
    """A folder of runs on EWT. `overrides` are flags that every training run gets last."""

    def __init__(self, options: argparse.Namespace, overrides: list[str]) -> None:
        self.options, self.overrides = options, overrides
        self._loading = threading.Lock()  # Loading a model patches torch for the whole process.
        torch.set_num_threads(1)

    def train(self, name: str, recipe: str, start: Path | None = None, **settings: Any) -> Path:
        """Train a new model, or continue from the model in `start`, and return its folder."""
        flags = as_flags(_TRAINING | settings | {"data_dir": self.options.data_dir})
        arguments = [recipe, *flags, *self.overrides, *as_flags({"model_name_or_path": start})]
        in_recipe = yaml.safe_load((RECIPES / f"{recipe}.yaml").read_bytes())
        from_recipe = {key: value for key, value in in_recipe.items() if key not in settings}
        folder = path_for_settings(self.options.output_dir / name, [arguments, from_recipe])
        if (folder / "all_results.json").exists() and (folder / "model.safetensors").exists():
            return folder
        folder.mkdir(parents=True, exist_ok=True)
        print(f"Training {folder}", file=sys.stderr)
        command = [sys.executable, "-m", "sgsrl.run_srl", *arguments, "--output_dir", str(folder)]
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        with (folder / "log").open("ab") as log:
            if subprocess.call(command, env=environment, stdout=log, stderr=log) != 0:
                raise SystemExit(f"This run failed: see {folder / 'log'}")
        for checkpoint in folder.glob("checkpoint-*"):
            shutil.rmtree(checkpoint)
        return folder

    def evaluate(self, model: Path, **decoding: Any) -> Figures:
        """Score a model on dev, with given predicates and its own heads."""
        gold = self.dev()
        return measure(gold, self.label(model, gold, raw_tags=True, **decoding), seqeval=False)

    def label(
        self, folder: Path, records: list[Record], heads: str = "predicted", **decoding: Any
    ) -> list[Record]:
        """Label the gold records' predicates with the model in `folder`."""
        with self._loading:
            labeller = load(folder)
        inputs = [without_labels(record) for record in records]
        return labeller.label(inputs, heads=heads, **decoding)

    def dev(self, trees: str = "ud") -> list[Record]:
        return read_ewt("dev", self.options.data_dir, trees=trees)

    def map(self, work: Callable[[Item], Result], items: Collection[Item]) -> dict[Item, Result]:
        """Return each item's result, working on `--jobs` items at a time."""
        with ThreadPoolExecutor(self.options.jobs) as pool:
            return dict(zip(items, pool.map(work, items), strict=True))


def path_for_settings(stem: Path, settings: object) -> Path:
    """Add a hash of the settings to a path, so that a run with other settings never reuses it."""
    digest = hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:8]
    return stem.with_name(f"{stem.name}-{digest}")


def as_flags(settings: dict[str, Any]) -> list[str]:
    given = {name: value for name, value in settings.items() if value is not None}
    return [word for name, value in given.items() for word in (f"--{name}", str(value))]
