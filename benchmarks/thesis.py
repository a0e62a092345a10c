"""Table 4.1 of Wang (2020) on EWT: every guidance as published, and this project's default."""

from typing import Any

from sgsrl.benchmarks.experiments import Experiment, experiment_parser
from sgsrl.benchmarks.formatting import format_interval, markdown_table
from sgsrl.core.schema import Record
from sgsrl.core.settings import GUIDANCES, TREELESS_GUIDANCES
from sgsrl.evaluation.metrics import measure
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


def train_and_label(experiment: Experiment, name: str) -> dict[str, list[Record]]:
    """Train one model, and return its labels for dev with each source of heads."""
    settings: dict[str, Any] = FULL if experiment.options.full else SMALL
    if name != DEFAULT:
        model = experiment.train(name, "ewt-thesis", guidance=name, **settings)
    elif experiment.options.full:
        model = experiment.train(name, "ewt-base", **settings)
    else:
        model = experiment.train(name, "ewt-small", shared_layers=4, **settings)
    dev = experiment.dev("ud" if name == DEFAULT else "thesis")
    decoding = {} if name == DEFAULT else {"unique_core_roles": False}
    # Each title in the table's `heads` column has its value of the labeller's `heads` option.
    sources = (
        {"not used": "predicted"}
        if name in TREELESS_GUIDANCES
        else {"predicted": "predicted", "gold": "given"}
    )
    return {
        title: experiment.label(model, dev, heads, raw_tags=True, **decoding)
        for title, heads in sources.items()
    }


def format_figures(gold: list[Record], predicted: list[Record], baseline: Score) -> list[str]:
    score, figures = score_records(gold, predicted), measure(gold, predicted, seqeval=False)
    return [
        format_interval(f1_interval(score)),
        format_interval(f1_difference(baseline, score)[:3], "+"),
        f"{100 * score.token_accuracy:.2f}",
        *(str(figures[f"{kind}_violations"]) for kind in ("bio", "core_role")),
    ]


def main() -> None:
    parser = experiment_parser(__doc__, "outputs/thesis")
    parser.add_argument("--full", action="store_true", help="bert-base on all of train")
    experiment = Experiment(*parser.parse_known_args())
    gold = experiment.dev()
    runs = experiment.map(lambda name: train_and_label(experiment, name), [*GUIDANCES, DEFAULT])
    baseline = score_records(gold, runs["none"]["not used"])
    rows = [
        [name, heads, *format_figures(gold, predicted, baseline)]
        for name, run in runs.items()
        for heads, predicted in run.items()
    ]
    print(markdown_table(HEADER, rows))


if __name__ == "__main__":
    main()
