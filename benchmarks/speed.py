"""Labelling speed on one core and on two, beside AllenNLP's and spaCy's, in one run."""

from __future__ import annotations

import argparse
import os
import random
from functools import partial
from itertools import accumulate, takewhile
from pathlib import Path

import torch

import sgsrl
from sgsrl.benchmarks.experiments import markdown_table
from sgsrl.benchmarks.peers import Seconds, time_allennlp, time_spacy
from sgsrl.benchmarks.timing import LATENCY_REPEATS, median_seconds
from sgsrl.core.schema import Record
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.data.text_files import read_pieces
from sgsrl.training.corpus.splits import count_predicates
from sgsrl.training.evaluating import without_labels

YARDSTICK = "AllenNLP, MiniLM-L12"
ENCODERS = {
    YARDSTICK: "sentence-transformers/all-MiniLM-L12-v2",
    "AllenNLP, bert-base": "google-bert/bert-base-uncased",
}
SENTENCE = "Ravi sold the van to Mia on Friday, but she never paid."
# spaCy reads so many times more text, or starting its processes would be most of its time.
SPACY_FACTOR = 10
HEADER = ["", "threads", "predicates a second", "times the yardstick", "words a second"]
HEADER += ["one sentence, ms"]


def time_model(
    model: str, device: str, dev: list[Record], text: list[str], threads: int, repeats: int
) -> Seconds:
    """Label from words and given predicates, and from raw text, to finished frames."""
    os.environ["OMP_NUM_THREADS"] = str(threads)
    torch.set_num_threads(threads)
    labeller = sgsrl.load(model, device=device, heads="predicted")
    inputs = [without_labels(record) for record in dev]
    work = {"labelling": partial(labeller.label, inputs), "text": partial(labeller, text)}
    seconds = {"latency": median_seconds(lambda: labeller(SENTENCE), LATENCY_REPEATS)}
    return seconds | {task: median_seconds(own, repeats) for task, own in work.items()}


def read_paragraphs(path: Path | None, words: int) -> list[str]:
    """Return a file's first lines, up to so many words, counted at white space."""
    text = "".join(piece for _, piece in read_pieces(str(path))) if path else ""
    lines = [line for line in text.splitlines() if line.strip()]
    totals = accumulate(len(line.split()) for line in lines)
    return lines[: len([*takewhile(lambda total: total <= words, totals)])]


def as_rates(seconds: Seconds, dev: list[Record], text: list[str]) -> dict[str, float]:
    sizes = {"labelling": count_predicates(dev), "text": len(" ".join(text).split())}
    rates = {task: size / seconds[task] for task, size in sizes.items() if size and task in seconds}
    return rates | {"latency": 1000 * seconds["latency"]}


def table(measured: dict[int, dict[str, dict[str, float]]]) -> str:
    rows = []
    for threads, systems in measured.items():
        for name, own in systems.items():
            if YARDSTICK in systems and "labelling" in own:
                own = own | {"ratio": own["labelling"] / systems[YARDSTICK]["labelling"]}
            forms = {"labelling": ",.1f", "ratio": ".1f", "text": ",.0f", "latency": ".1f"}
            cells = (format(own[key], form) if key in own else "" for key, form in forms.items())
            rows.append([name, str(threads), *cells])
    return markdown_table(HEADER, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="exports or full models")
    parser.add_argument("--device", default="cpu", help="where our models run")
    parser.add_argument("--allennlp_python", help="the Python of AllenNLP's environment")
    parser.add_argument("--spacy_python", help="the Python of spaCy's environment, for --text")
    parser.add_argument("--text", type=Path, help="raw text, with a paragraph on each line")
    parser.add_argument("--words", type=int, default=5000, help="use so many of its words")
    parser.add_argument("--sentences", type=int, default=300, help="use so many of EWT dev's")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--repeats", type=int, default=3, help="each time is the median of these")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    args = parser.parse_args()
    dev = read_ewt("dev", args.data_dir)
    dev = random.Random(0).sample(dev, min(args.sentences, len(dev)))
    text, longer = (read_paragraphs(args.text, n * args.words) for n in (1, SPACY_FACTOR))
    sentence = list(sgsrl.load(args.models[0])(SENTENCE))

    measured: dict[int, dict[str, dict[str, float]]] = {}
    for threads in args.threads:
        own = {"threads": threads, "repeats": args.repeats}
        measured[threads] = systems = {
            model: as_rates(time_model(model, args.device, dev, text, **own), dev, text)
            for model in args.models
        }
        for name, encoder in ENCODERS.items() if args.allennlp_python else []:
            seconds = time_allennlp(
                args.allennlp_python, encoder, **own, latency=sentence, labelling=dev
            )
            systems[name] = as_rates(seconds, dev, [])
        if args.spacy_python:
            seconds = time_spacy(args.spacy_python, longer, SENTENCE, **own)
            systems["spaCy, en_core_web_sm"] = as_rates(seconds, [], longer)
    print(table(measured))


if __name__ == "__main__":
    main()
