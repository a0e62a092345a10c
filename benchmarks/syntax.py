"""Does syntax guidance help on all of train, with heads that the model predicts?"""

from typing import Any

from sgsrl.benchmarks.experiments import SIX_LAYERS, Experiment, experiment_parser
from sgsrl.benchmarks.formatting import format_interval, markdown_table
from sgsrl.evaluation.scorer import Score, score_records
from sgsrl.evaluation.significance import f1_difference

# Unlike the other experiments, this has ewt-small's lexicon and decoding.
SETTINGS: dict[str, Any] = SIX_LAYERS | {
    "num_train_epochs": 2,
    "senses_weight": 2.0,
    "lexicon": "propbank",
    "dependent_roles": True,
}


experiment = Experiment(*experiment_parser(__doc__, "outputs/syntax").parse_known_args())
gold = experiment.dev()


def score(guidance: str) -> Score:
    model = experiment.train(guidance, "ewt-small", guidance=guidance, **SETTINGS)
    return score_records(gold, experiment.label(model, gold))


none, path = experiment.map(score, ["none", "path"]).values()
gain = format_interval(f1_difference(none, path)[:3], "+")
rows = [["none", f"{100 * none.f1:.2f}", ""], ["path", f"{100 * path.f1:.2f}", gain]]
print(markdown_table(["guidance", "dev F1", "gain (95% interval)"], rows))
