"""Compares the sentences that `sgsrl review` picks with random ones, as data for adapting.

MASC's gold labels stand in for a person's corrections.
"""

import random
from itertools import product
from pathlib import Path

from sgsrl.benchmarks.experiments import Experiment, experiment_parser, path_for_settings
from sgsrl.benchmarks.formatting import format_mean, markdown_table
from sgsrl.core.schema import Record
from sgsrl.data.jsonl import write_jsonl
from sgsrl.data.sources import read_records
from sgsrl.evaluation.scorer import score_records
from sgsrl.review.picking import pick_sentences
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


parser = experiment_parser(__doc__, "outputs/reviewing")
parser.add_argument("model", type=Path)
experiment = Experiment(*parser.parse_known_args())
model, folder = experiment.options.model, experiment.options.output_dir
masc = read_records("masc:dev", data_dir=experiment.options.data_dir)
letters = [record for record in masc if record["document"][0].isdigit()]
# Each split is a pool of sentences to pick from, and the sentences that are scored.
splits = [split_by_document(letters, 2 / 3, seed) for seed in SEEDS]


def f1(scored_model: Path, seed: int) -> float:
    gold = splits[seed][1]
    return score_records(gold, experiment.label(scored_model, gold, min_span_score=0.0)).f1


def pick(is_ours: bool, size: int, seed: int) -> list[Record]:
    pool = [record for record in splits[seed][0] if record["frames"]]
    if not is_ours:
        return random.Random(seed).sample(pool, len(pool))[:size]
    drafts = experiment.label(model, pool, min_span_score=0.0)
    numbered = ((str(number), draft) for number, draft in enumerate(drafts))
    return [pool[int(number)] for number, _ in pick_sentences(numbered, count=size, dev_share=0)]


def run(is_ours: bool, size: int, seed: int) -> tuple[float, int]:
    """Train on one pick, and return the F1 and the number of frames that were corrected."""
    name, corrected = f"{is_ours}-{size}-{seed}", pick(is_ours, size, seed)
    train_file = path_for_settings(folder / name, corrected).with_suffix(".jsonl")
    write_jsonl(train_file, corrected)
    trained = experiment.train(
        name, "low-resource", model, train_file=train_file, seed=seed, dependent_roles=True
    )
    return f1(trained, seed), count_predicates(corrected)


results = experiment.map(lambda case: run(*case), list(product((True, False), SIZES, SEEDS)))
rows = [["0", format_mean([f1(model, seed) for seed in SEEDS]), "", "", "", ""]]
for size in SIZES:
    picks = [[results[is_ours, size, seed] for seed in SEEDS] for is_ours in (True, False)]
    gains = [our_f1 - random_f1 for (our_f1, _), (random_f1, _) in zip(*picks, strict=True)]
    scores = [format_mean([score for score, _ in runs]) for runs in picks]
    frames = [str(sum(count for _, count in runs) // len(SEEDS)) for runs in picks]
    rows.append([str(size), *scores, format_mean(gains, "+"), *frames])
print(markdown_table(HEADER, rows))
