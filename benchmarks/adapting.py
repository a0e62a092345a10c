"""Train a model further on some of EWT's dev part, with one role under a name new to it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from sgsrl.benchmarks.experiments import Experiment, experiment_parser, spread
from sgsrl.data.jsonl import write_jsonl
from sgsrl.evaluation.metrics import measure
from sgsrl.training.corpus.splits import split_by_document

RECIPE = "low-resource"
# The encoder's and the new layers'. The first pair is the recipe's.
RATES = [(3e-5, 2e-3), (3e-5, 2e-4), (1e-4, 1e-3), (3e-4, 1e-3)]
HEADER = ["trained on", "learning rates", "F1"]


def main() -> None:
    parser = experiment_parser(__doc__, "outputs/adapting")
    parser.add_argument("model", type=Path, help="a model trained on EWT")
    experiment = Experiment(*parser.parse_known_args())
    options = experiment.options
    dev = experiment.dev()
    for span in (span for record in dev for frame in record["frames"] for span in frame["spans"]):
        span["role"] = span["role"].replace("ARGM-TMP", "TIME")
    labelled, rest = split_by_document(dev, 0.1, 0)
    scored, raw = split_by_document(rest, 0.5, 0)
    options.output_dir.mkdir(parents=True, exist_ok=True)
    train_file = options.output_dir / f"train-{len(labelled)}.jsonl"
    raw_file = options.output_dir / f"raw-{len(raw)}.jsonl"
    write_jsonl(train_file, labelled)
    write_jsonl(raw_file, ({"words": record["words"]} for record in raw))

    def train(name: str, start: Path, **settings: Any) -> Path:
        return experiment.train(name, RECIPE, start, train_file=train_file, **settings)

    def f1(model: Path) -> str:
        predicted = experiment.label(model, scored, "predicted")
        return spread([measure(scored, predicted, seqeval=False)["f1"]])

    def on_labels(rates: tuple[float, float]) -> Path:
        both = {"learning_rate": rates[0], "head_learning_rate": rates[1]}
        return train("plain", options.model, syntactic_weight=0, **both)

    rows = [["nothing", "", f1(options.model)]]
    plain = experiment.map(on_labels, RATES)
    for rates, model in zip(RATES, plain, strict=True):
        rows.append(["the labels", _written(rates), f1(model)])
    adapted = train("adapted", plain[0], unlabeled_file=raw_file)
    rows.append(["the labels, then raw text too", _written(RATES[0]), f1(adapted)])
    experiment.report("table.md", HEADER, rows)


def _written(rates: tuple[float, float]) -> str:
    return ", ".join(f"{rate:.0e}" for rate in rates)


if __name__ == "__main__":
    main()
