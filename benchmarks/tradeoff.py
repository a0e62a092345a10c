"""Scores the models that `speed.py --output` timed, and plots their F1 against their speed."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure

import sgsrl
from sgsrl.benchmarks.experiments import markdown_table
from sgsrl.benchmarks.speed import ENCODERS, YARDSTICK
from sgsrl.data.sources import read_records
from sgsrl.evaluation.scorer import score_records
from sgsrl.training.evaluating import without_labels

PARTS = {"EWT dev": "ewt:dev", "MASC dev": "masc:dev"}


def score(model: str, part: str, data_dir: Path | None) -> float:
    gold = list(read_records(part, data_dir=data_dir))
    labelled = sgsrl.load(model, heads="predicted").label(list(map(without_labels, gold)))
    return 100 * score_records(gold, labelled).f1


def plot(speeds: dict[str, float], scores: dict[str, dict[str, float]], label: str) -> Figure:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for axes, part in zip(figure.subplots(1, len(PARTS), sharey=True), PARTS, strict=True):
        for model, speed in speeds.items():
            axes.plot(speed, scores[model][part], "o", label=Path(model).name)
        axes.set(title=part, xlim=(0, None))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("official F1")
    figure.supxlabel(label, fontsize="medium")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right upper")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rates", type=Path, help="the output of a run that had AllenNLP")
    parser.add_argument("--picture", type=Path, default=Path("docs/images/tradeoff.png"))
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's and MASC's files")
    args = parser.parse_args()
    threads, systems = [*json.loads(args.rates.read_bytes()).items()][-1]
    speeds = {
        name: rates["labelling"] / systems[YARDSTICK]["labelling"]
        for name, rates in systems.items()
        if "labelling" in rates and name not in ENCODERS
    }
    scores = {
        model: {name: score(model, part, args.data_dir) for name, part in PARTS.items()}
        for model in speeds
    }
    label = f"times as fast as AllenNLP on MiniLM-L12, {threads} threads"
    plot(speeds, scores, label).savefig(args.picture, dpi=100)
    rows = [[model, *(f"{f1:.2f}" for f1 in own.values())] for model, own in scores.items()]
    print(markdown_table(["", *PARTS], rows))


if __name__ == "__main__":
    main()
