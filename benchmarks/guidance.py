"""Does syntax guidance help when the model predicts the heads? Trains with and without it."""

from __future__ import annotations

from itertools import product
from typing import Any

from sgsrl.benchmarks.experiments import SIX_LAYERS, Experiment, experiment_parser, figures, spread

# A fifth of train, the same for every seed.
SETTINGS = SIX_LAYERS | {
    "train_fraction": 0.2,
    "data_seed": 0,
    "num_train_epochs": 2,
    "predicates_per_batch": 32,
}


def main() -> None:
    parser = experiment_parser(__doc__, "outputs/guidance")
    parser.add_argument("--seeds", type=int, default=3)
    experiment = Experiment(*parser.parse_known_args())
    seeds = range(experiment.options.seeds)

    def run(case: tuple[int, str]) -> float:
        seed, guidance = case
        settings: dict[str, Any] = SETTINGS | {"guidance": guidance, "seed": seed}
        model = experiment.train(f"{guidance}-{seed}", "ewt-small", **settings)
        return float(figures(experiment.evaluate(model))["f1"])

    scores = experiment.map(run, product(seeds, ["none", "path"]))
    plain, guided = scores[0::2], scores[1::2]
    gains = [after - before for before, after in zip(plain, guided, strict=True)]
    rows = [
        [name, *(spread([value], sign) for value in values), spread(values, sign)]
        for name, values, sign in [("none", plain, ""), ("path", guided, ""), ("gain", gains, "+")]
    ]
    header = ["guidance", *(f"seed {seed}" for seed in seeds), "mean ± s.d."]
    experiment.report("table.md", header, rows)


if __name__ == "__main__":
    main()
