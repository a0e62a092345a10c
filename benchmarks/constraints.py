"""The thesis's constraints in training: the three kinds of BIO transition, and the weight λ."""

from typing import Any

from sgsrl.benchmarks.experiments import SIX_LAYERS, Experiment, experiment_parser
from sgsrl.benchmarks.formatting import format_mean, markdown_table

SETTINGS = SIX_LAYERS | {"train_fraction": 0.1, "num_train_epochs": 2, "predicates_per_batch": 32}
# Each case is a kind of BIO transition and a λ. The last λ is the one that did best in the thesis.
CASES: list[tuple[str, float]] = [
    *((transitions, 0) for transitions in ("learnt", "penalised", "forbidden")),
    *(("forbidden", weight) for weight in (0.1, 1, 10, 100, 100_000)),
]
HEADER = [
    *("BIO transitions", "λ", "F1", "F1 with unique core roles"),
    *("frames with a BIO violation", "frames with a repeated core role"),
]


experiment = Experiment(*experiment_parser(__doc__, "outputs/constraints").parse_known_args())


def run(case: tuple[str, float]) -> list[str]:
    transitions, weight = case
    settings: dict[str, Any] = SETTINGS | {
        "bio_transitions": transitions,
        "semantic_weight": weight,
    }
    model = experiment.train(f"{transitions}-{weight}", "ewt-small", **settings)
    free, unique = (experiment.evaluate(model, unique_core_roles=is_on) for is_on in (False, True))
    counts = (str(free[f"{kind}_violations"]) for kind in ("bio", "core_role"))
    return [
        transitions,
        str(weight),
        format_mean([free["f1"]]),
        format_mean([unique["f1"]]),
        *counts,
    ]


print(markdown_table(HEADER, experiment.map(run, CASES).values()))
