"""Plays the expert of `sgsrl review` with MASC's gold labels: its pick against a random one."""

from __future__ import annotations

import random
from itertools import product
from pathlib import Path

from sgsrl.benchmarks.experiments import Experiment, experiment_parser, named, spread
from sgsrl.core.schema import Record
from sgsrl.data.jsonl import write_jsonl
from sgsrl.data.sources import read_records
from sgsrl.evaluation.metrics import measure
from sgsrl.review.picking import Picker
from sgsrl.training.corpus.splits import count_predicates, split_by_document

SEEDS, SIZES = (0, 1, 2), (50, 100, 200)
HEADER = [
    "sentences",
    "F1, ours",
    "F1, random",
    "ours less random",
    "frames, ours",
    "frames, random",
]


def main() -> None:
    parser = experiment_parser(__doc__, "outputs/reviewing")
    parser.add_argument("model", type=Path)
    experiment = Experiment(*parser.parse_known_args())
    model, folder = experiment.options.model, experiment.options.output_dir
    folder.mkdir(parents=True, exist_ok=True)
    masc = read_records("masc:dev", data_dir=experiment.options.data_dir)
    letters = [record for record in masc if record["document"][0].isdigit()]
    splits = [split_by_document(letters, 2 / 3, seed) for seed in SEEDS]

    def f1(start: Path, seed: int) -> float:
        predicted = experiment.label(start, splits[seed][1], "predicted", min_span_score=0.0)
        return measure(splits[seed][1], predicted, seqeval=False)["f1"]

    def pick(is_ours: bool, size: int, seed: int) -> list[Record]:
        pool = [record for record in splits[seed][0] if record["frames"]]
        if not is_ours:
            return random.Random(seed).sample(pool, len(pool))[:size]
        drafts = experiment.label(model, pool, "predicted", min_span_score=0.0)
        chosen = Picker(sentences=size, dev_share=0)((str(n), own) for n, own in enumerate(drafts))
        return [pool[int(number)] for number, _ in chosen]

    def run(case: tuple[bool, int, int]) -> tuple[float, int]:
        name = "-".join(map(str, case))
        corrected = pick(*case)
        write_jsonl(file := named(folder / name, corrected).with_suffix(".jsonl"), corrected)
        settings = {"train_file": file, "seed": case[2], "dependent_roles": True}
        trained = experiment.train(name, "low-resource", model, **settings)
        return f1(trained, case[2]), count_predicates(corrected)

    cases = list(product((True, False), SIZES, SEEDS))
    results = dict(zip(cases, experiment.map(run, cases), strict=True))
    rows = [["0", *[spread([f1(model, seed) for seed in SEEDS])] * 2, "", "", ""]]
    for size in SIZES:
        ours, chance = ([results[own, size, seed] for seed in SEEDS] for own in (True, False))
        gains = [first - second for (first, _), (second, _) in zip(ours, chance, strict=True)]
        scores = [spread([score for score, _ in own]) for own in (ours, chance)]
        frames = [str(sum(count for _, count in own) // len(SEEDS)) for own in (ours, chance)]
        rows.append([str(size), *scores, spread(gains, "+"), *frames])
    experiment.report("table.md", HEADER, rows)


if __name__ == "__main__":
    main()
