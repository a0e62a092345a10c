"""Table 4.1 of Wang (2020) on EWT: every guidance as published, and this project's default."""

from pathlib import Path
from typing import Any

from sgsrl.benchmarks.experiments import Experiment, experiment_parser, read_figures
from sgsrl.benchmarks.formatting import format_interval
from sgsrl.core.settings import GUIDANCES, TREELESS_GUIDANCES
from sgsrl.data.sources import read_records
from sgsrl.evaluation.scorer import Score, score_records
from sgsrl.evaluation.significance import f1_difference, f1_interval

# The rates are those of our other runs on this encoder. The thesis chose its own for bert-base.
SMALL = {
    "model_name_or_path": "sentence-transformers/all-MiniLM-L6-v2",
    "train_fraction": 0.25,
    "num_train_epochs": 3,
    "predicates_per_batch": 48,
    "learning_rate": 3e-4,
    "head_learning_rate": 3e-3,
    "lr_scheduler_type": "linear",
    "warmup_steps": 0.06,
    "freeze_word_embeddings": True,
    "encoder_dropout": 0.0,
}
FULL = {"model_name_or_path": "google-bert/bert-base-uncased"}
DEFAULT = "default"
HEADER = [
    *("guidance", "heads", "official F1 (95% interval)", "gain over none (95% interval)"),
    *("token accuracy", "frames with a BIO violation", "frames with a repeated core role"),
]


def main() -> None:
    parser = experiment_parser(__doc__, "outputs/thesis")
    parser.add_argument("--full", action="store_true", help="bert-base on all of train")
    experiment = Experiment(*parser.parse_known_args())
    options = experiment.options
    gold = experiment.dev()

    def run(name: str) -> dict[str, Path]:
        """Train one model, and return the folder of its figures for each source of heads."""
        settings: dict[str, Any] = FULL if options.full else SMALL
        if name != DEFAULT:
            model = experiment.train(name, "ewt-thesis", guidance=name, **settings)
            scoring: dict[str, Any] = {"trees": "thesis", "unique_core_roles": False}
        elif options.full:
            model, scoring = experiment.train(name, "ewt-base", **settings), {}
        else:
            model, scoring = experiment.train(name, "ewt-small", shared_layers=4, **settings), {}
        if name in TREELESS_GUIDANCES:
            return {"not used": experiment.evaluate(model, **scoring)}
        return {
            "predicted": experiment.evaluate(model, **scoring),
            "gold": experiment.evaluate(model, heads="given", **scoring),
        }

    def read_score(folder: Path) -> Score:
        return score_records(gold, read_records(folder / "dev_predictions.jsonl"))

    names = [*GUIDANCES, DEFAULT]
    runs = dict(zip(names, experiment.map(run, names), strict=True))
    baseline = read_score(runs["none"]["not used"])
    rows = []
    for name, folders in runs.items():
        for heads, folder in folders.items():
            score, figures = read_score(folder), read_figures(folder)
            rows.append(
                [
                    name,
                    heads,
                    format_interval(f1_interval(score)),
                    format_interval(f1_difference(baseline, score)[:3], "+"),
                    f"{100 * score.token_accuracy:.2f}",
                    *(f"{figures[f'{kind}_violations']:.0f}" for kind in ("bio", "core_role")),
                ]
            )
    experiment.report("table.md", HEADER, rows)


if __name__ == "__main__":
    main()
