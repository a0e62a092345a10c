"""The questions of Mehta, Lee and Carbonell (2018) on EWT: what do trees add to few labels?"""

import math
import statistics
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from sgsrl.benchmarks.experiments import SIX_LAYERS, Experiment, Figures, experiment_parser
from sgsrl.benchmarks.formatting import format_mean, markdown_table
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.data.jsonl import write_jsonl
from sgsrl.training.corpus.splits import split_by_document

GOLD_TREES = "phrase-or-word"


class Size(NamedTuple):
    fraction: float  # The share of the training sentences that keep their labels.
    unlabeled: int  # Unlabelled sentences for each labelled one, if the training set has enough.
    seeds: int
    baseline_epochs: int
    further_epochs: int
    ratio: float  # Unlabelled sentences for each labelled one in a batch.
    predicates_per_batch: int


SIZES = {1: Size(0.01, 5, 3, 25, 6, 2, 16), 10: Size(0.1, 10, 1, 8, 2, 4.5, 32)}
# The recipe's learning rates suit a well-trained model. These weak baselines need higher ones.
RATES = {"learning_rate": 3e-4, "head_learning_rate": 1e-3}
BASELINE = "baseline"
SELF_TRAINING = "control: self-training"
SEMI_SUPERVISED = "semi-supervised SI, gold trees"
AGREEING = "agreeing paths, gold trees"
# SI is the syntactic-inconsistency loss, as the paper gives it.
_PUBLISHED = {"unlabeled_path": "best", "syntactic_weight": 0.3}
_NO_LABELS = {f"{term}_weight": 0 for term in ("tags", "heads", "predicates", "senses")}
_LOW_RATES = {"learning_rate": 3e-5, "head_learning_rate": 1e-4}  # SI alone fails at `RATES`.
_GOLD = {"unlabeled_syntax": "given"}
_PREDICTED = {"unlabeled_syntax": "predicted", "parse_test": "heads"}
# What each system changes in the low-resource recipe.
SYSTEMS: dict[str, dict[str, Any]] = {
    BASELINE: {},
    "control: more supervised training": {"syntactic_weight": 0},
    SELF_TRAINING: {"syntactic_weight": 0},
    "SI alone": _PUBLISHED | _NO_LABELS | _LOW_RATES,
    "joint": _PUBLISHED,
    SEMI_SUPERVISED: _PUBLISHED | _GOLD,
    "semi-supervised SI, predicted trees": _PUBLISHED | _PREDICTED,
    AGREEING: _GOLD,
    "agreeing paths, predicted trees": _PREDICTED,
}
DECODINGS: dict[str, dict[str, Any]] = {
    "free": {},
    "gold trees": {"parse_penalty": math.inf, "parse_test": GOLD_TREES},
    "predicted trees": {"parse_penalty": math.inf, "parse_test": "heads"},
}
ROWS = [
    *((system, "free") for system in SYSTEMS),
    *((system, "gold trees") for system in (BASELINE, SEMI_SUPERVISED, AGREEING)),
    (BASELINE, "predicted trees"),
]


def train_baseline(experiment: Experiment, size: Size, seed: int) -> Path:
    settings: dict[str, Any] = SIX_LAYERS | {"num_train_epochs": size.baseline_epochs}
    return experiment.train(
        f"baseline-{seed}", "ewt-small", **settings, **_sample_settings(size, seed)
    )


def train_further(experiment: Experiment, size: Size, seed: int, system: str) -> Path:
    """Continue training from the baseline. Every system takes the same number of steps."""
    baseline = train_baseline(experiment, size, seed)
    if system == BASELINE:
        return baseline
    settings = (
        _sample_settings(size, seed) | RATES | {"dataset_name": "ewt", "parse_test": GOLD_TREES}
    )
    settings |= {"num_train_epochs": size.further_epochs} | SYSTEMS[system]
    if system == SELF_TRAINING:
        settings |= _self_training(experiment, size, seed, baseline)
    elif "unlabeled_syntax" in settings:
        settings |= {"unlabeled_from_rest": size.unlabeled, "unlabeled_ratio": size.ratio}
    name = "-".join([*system.translate(str.maketrans("", "", ":,")).split(), str(seed)])
    return experiment.train(name, "low-resource", baseline, **settings)


def _sample_settings(size: Size, seed: int) -> dict[str, Any]:
    return {
        "train_fraction": size.fraction,
        "seed": seed,
        "predicates_per_batch": size.predicates_per_batch,
    }


def _self_training(experiment: Experiment, size: Size, seed: int, baseline: Path) -> dict[str, Any]:
    """Return settings that add the baseline's labels, in the ratio of a semi-supervised batch."""
    train = read_ewt("train", experiment.options.data_dir)
    labelled, rest = split_by_document(train, size.fraction, seed)
    unlabeled = [record for record in rest[: size.unlabeled * len(labelled)] if record["frames"]]
    repeats = max(1, round(len(unlabeled) / size.ratio / len(labelled)))
    mixture = baseline / f"self-labelled-{repeats}.jsonl"
    if not mixture.exists():
        self_labelled = experiment.label(baseline, unlabeled)
        write_jsonl(mixture, repeats * labelled + self_labelled)
    predicates = sum(max(len(record["frames"]), 1) for record in labelled)
    return {
        "train_file": mixture,
        "train_fraction": 1,
        "max_steps": size.further_epochs * math.ceil(predicates / size.predicates_per_batch),
        "predicates_per_batch": round((1 + size.ratio) * size.predicates_per_batch),
    }


def run_size(experiment: Experiment, size: Size) -> list[list[Figures]]:
    """Return the figures of each of `ROWS`, for each seed."""
    seeds = range(size.seeds)
    experiment.map(lambda seed: train_baseline(experiment, size, seed), seeds)

    def run(case: tuple[int, str]) -> dict[str, Figures]:
        model = train_further(experiment, size, *case)
        names = [decoding for system, decoding in ROWS if system == case[1]]
        return {name: experiment.evaluate(model, **DECODINGS[name]) for name in names}

    results = experiment.map(run, list(product(seeds, SYSTEMS)))
    return [[results[seed, system][decoding] for seed in seeds] for system, decoding in ROWS]


def gains(row: list[Figures], baseline: list[Figures]) -> list[float]:
    return [after["f1"] - before["f1"] for after, before in zip(row, baseline, strict=True)]


def plot(results: dict[int, list[list[Figures]]], path: Path) -> None:
    figure = Figure(figsize=(5 + 3 * len(results), 4.5), layout="constrained")
    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    names = [
        name if trees == "free" else f"{name} + decoding with {trees}" for name, trees in ROWS[1:]
    ]
    for axes, (percent, (baseline, *rows)) in zip(panels, results.items(), strict=True):
        points = [[100 * gain for gain in gains(row, baseline)] for row in rows]
        axes.barh(names, [statistics.fmean(seeds) for seeds in points], color="#9ab8d8")
        for bar, seeds in enumerate(points):
            axes.plot(seeds, [bar] * len(seeds), "k.")
        axes.axvline(0, color="black", linewidth=0.8)
        axes.set(title=f"{percent}% of the labels", xlabel="gain in dev F1 (a dot is a seed)")
    panels[0].invert_yaxis()
    figure.savefig(path, dpi=110)


def table(percent: int, by_row: list[list[Figures]]) -> str:
    rows = [
        [
            *names,
            format_mean([seed["f1"] for seed in row]),
            format_mean(gains(row, by_row[0]), "+") if row is not by_row[0] else "",
            format_mean([seed["disagreement_rate"] for seed in row]),
            format_mean([seed["disagreement_rate_phrase_or_word"] for seed in row]),
        ]
        for names, row in zip(ROWS, by_row, strict=True)
    ]
    header = [
        *(f"{percent}% of the labels", "decoding", "F1", "gain"),
        *("% not phrases", "% not phrases or words"),
    ]
    return markdown_table(header, rows)


def main() -> None:
    parser = experiment_parser(__doc__, "outputs/low-resource-study")
    experiment = Experiment(*parser.parse_known_args())
    results = {percent: run_size(experiment, size) for percent, size in SIZES.items()}
    print("\n\n".join(table(percent, by_row) for percent, by_row in results.items()))
    plot(results, experiment.options.output_dir / "gains.png")


if __name__ == "__main__":
    main()
