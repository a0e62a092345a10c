"""Does syntax pay on all of train? Compares no guidance, `path`, and learnt constituents too."""

from __future__ import annotations

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import torch
from transformers import set_seed

from sgsrl.benchmarks.constituents import ConstituentTrainer
from sgsrl.benchmarks.experiments import (
    SIX_LAYERS,
    Experiment,
    as_flags,
    experiment_parser,
    interval,
    named,
)
from sgsrl.data.builder import build_dataset
from sgsrl.data.jsonl import write_jsonl
from sgsrl.data.sources import read_records
from sgsrl.evaluation.scorer import score_records
from sgsrl.evaluation.significance import f1_difference
from sgsrl.records_sgsrl import Record
from sgsrl.training.calibration import without_unlikely
from sgsrl.training.corpus import load_corpus
from sgsrl.training.evaluating import label_gold
from sgsrl.training.models import prepare_model
from sgsrl.training.recipes import parse_arguments
from sgsrl.training.trainer import SgsrlTrainer

SETTINGS = SIX_LAYERS | {"num_train_epochs": 2, "eval_strategy": "no", "save_strategy": "no"}
# A span of several words costs the penalty, unless the scorer gives it at least the probability.
CONSTRAINTS = {
    f"under {least}, penalty {penalty}": (least, penalty)
    for least, penalty in [(0.01, 2), (0.1, 1), (0.1, 3)]
}
LEAST_SCORE = 0.4  # A calibrated model leaves out unlikely spans, which may be the same mistakes.
# Each row's run and decoding, and the row that it is compared with.
ROWS = {
    "none": ("none", "free", "none"),
    "path": ("path", "free", "none"),
    "path, learning constituents": ("constituents", "free", "path"),
    **{
        f"and decoding with them: {name}": ("constituents", name, "path, learning constituents")
        for name in CONSTRAINTS
    },
}


def run(name: str, *, flags: list[str], output_dir: Path) -> Path:
    """Train one model. Return the folder of its predictions for dev, with its own heads."""
    folder = named(output_dir / name, flags)
    if (folder / "free.jsonl").exists():
        return folder
    torch.set_num_threads(1)
    own = {"guidance": "none" if name == "none" else "path", "output_dir": folder}
    arguments = parse_arguments(["ewt-small", *flags, *as_flags(own)])
    args = arguments.training
    corpus = load_corpus(arguments.data, args, {})
    set_seed(args.seed)
    model, processor = prepare_model(arguments, corpus.train)
    kind = ConstituentTrainer if name == "constituents" else SgsrlTrainer
    dataset = build_dataset(corpus.train, processor)
    trainer = kind(model, args, processing_class=processor, train_dataset=dataset)
    trainer.train()
    if isinstance(trainer, ConstituentTrainer):
        _decode_with_constituents(trainer, corpus.dev, folder)
    write_jsonl(folder / "free.jsonl", label_gold(trainer.labeller(), corpus.dev, args))
    return folder


def _decode_with_constituents(trainer: ConstituentTrainer, dev: list[Record], folder: Path) -> None:
    probabilities = trainer.probabilities(dev)

    def parsed(least: float) -> list[Record]:
        return [
            record | {"constituents": (own >= least).nonzero().tolist()}
            for record, own in zip(dev, probabilities, strict=True)
        ]

    for name, (least, penalty) in CONSTRAINTS.items():
        decoding = {"parse_test": "phrase-or-word", "parse_penalty": penalty}
        labelled = label_gold(trainer.labeller(), parsed(least), trainer.args, **decoding)
        write_jsonl(folder / f"{name}.jsonl", labelled)
    gold, found = (
        {(n, a, b) for n, record in enumerate(part) for a, b in record["constituents"] if b > a + 1}
        for part in (dev, parsed(0.5))
    )
    f1 = 2 * len(gold & found) / (len(gold) + len(found))
    (folder / "constituent_f1.json").write_text(json.dumps(f1), encoding="utf-8")


def main() -> None:
    experiment = Experiment(*experiment_parser(__doc__, "outputs/syntax").parse_known_args())
    options, gold = experiment.options, experiment.dev()
    data = {"data_dir": options.data_dir, "max_eval_samples": options.max_eval_samples}
    flags = [*as_flags(SETTINGS | data), *experiment.overrides]
    names = list(dict.fromkeys(name for name, _, _ in ROWS.values()))
    # Not threads, as each run needs random numbers of its own.
    with ProcessPoolExecutor(options.jobs, get_context("spawn"), max_tasks_per_child=1) as pool:
        work = partial(run, flags=flags, output_dir=options.output_dir)
        folders = dict(zip(names, pool.map(work, names), strict=True))
    predicted = {
        row: list(read_records(folders[name] / f"{decoding}.jsonl"))
        for row, (name, decoding, _) in ROWS.items()
    }
    rows, header = {row: [row] for row in ROWS}, [""]
    for least in 0, LEAST_SCORE:
        header += [f"F1, spans from {least}", "gain (95% interval)"]
        scores = {
            row: score_records(gold, (without_unlikely(record, least) for record in records))
            for row, records in predicted.items()
        }
        for row, (_, _, base) in ROWS.items():
            gain = interval(f1_difference(scores[base], scores[row])[:3], "+")
            rows[row] += [f"{100 * scores[row].f1:.2f}", "" if base == row else gain]
    experiment.report("table.md", header, list(rows.values()))
    f1 = json.loads((folders["constituents"] / "constituent_f1.json").read_bytes())
    print(f"Unlabelled F1 of the constituents of several words: {100 * f1:.2f}")


if __name__ == "__main__":
    main()
