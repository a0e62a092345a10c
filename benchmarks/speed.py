"""Labelling speed on one core and on two, beside AllenNLP, spaCy or another commit, in one run."""

import argparse
import os
import random
import statistics
from itertools import product
from pathlib import Path

import torch

import sgsrl
from sgsrl.benchmarks.articles import read_articles
from sgsrl.benchmarks.formatting import markdown_table
from sgsrl.benchmarks.peers import Seconds, checkout_rate, time_allennlp, time_spacy
from sgsrl.benchmarks.timing import LATENCY_REPEATS, median_seconds
from sgsrl.core.schema import Record
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.training.corpus.splits import count_predicates
from sgsrl.training.evaluating import without_labels

BASELINE = "AllenNLP, MiniLM-L12"
ENCODERS = {
    BASELINE: "sentence-transformers/all-MiniLM-L12-v2",
    "AllenNLP, bert-base": "google-bert/bert-base-uncased",
}
SENTENCE = "Ravi sold the van to Mia on Friday, but she never paid."
# spaCy gets this many times as much text. Otherwise, starting its processes would dominate.
SPACY_FACTOR = 10
HEADER = [
    *("", "threads", "predicates a second", "times AllenNLP on MiniLM"),
    *("words a second", "with entities", "one sentence, ms"),
]
CHECKOUT_HEADER = ["", "entities", "threads", "words a second", "the other's `english`", "ratio"]


def time_model(
    model: str, device: str, dev: list[Record], text: list[str], threads: int, repeats: int
) -> Seconds:
    """Time `labelling` on given words and predicates, `text` on raw text, and `latency`.

    Only `entities`, on the same text, runs the linker.
    """
    os.environ["OMP_NUM_THREADS"] = str(threads)
    torch.set_num_threads(threads)
    labeller = sgsrl.load(model, device=device, heads="predicted", entities=False)
    inputs = [without_labels(record) for record in dev]
    return {
        "latency": median_seconds(lambda: labeller(SENTENCE), LATENCY_REPEATS),
        "labelling": median_seconds(lambda: labeller.label(inputs), repeats),
        "text": median_seconds(lambda: labeller(text), repeats),
        "entities": median_seconds(lambda: labeller(text, entities=True), repeats),
    }


def compare_checkouts(
    other: Path, models: list[str], text: list[str], threads: int, repeats: int
) -> list[list[str]]:
    """Time another checkout's `english` and our models in turns, so a busy machine slows all."""
    ours = list(product(models, (False, True)))
    here = Path(__file__).parents[1]
    turns = [
        [
            checkout_rate(other, {"model": "english"}, text, threads),
            *(
                checkout_rate(here, {"model": model, "entities": links}, text, threads)
                for model, links in ours
            ),
        ]
        for _ in range(repeats)
    ]
    theirs, *rates = map(statistics.median, zip(*turns, strict=True))
    return [
        [
            model,
            "yes" if links else "no",
            str(threads),
            f"{rate:,.0f}",
            f"{theirs:,.0f}",
            f"{rate / theirs:.2f}",
        ]
        for (model, links), rate in zip(ours, rates, strict=True)
    ]


def as_rates(seconds: Seconds, dev: list[Record], text: list[str]) -> dict[str, float]:
    """Return predicates a second, words a second and the latency in ms, by task."""
    words = len(" ".join(text).split())
    sizes = {"labelling": count_predicates(dev), "text": words, "entities": words}
    rates = {task: size / seconds[task] for task, size in sizes.items() if task in seconds}
    return rates | {"latency": 1000 * seconds["latency"]}


def table(measured: dict[int, dict[str, dict[str, float]]]) -> str:
    rows = []
    for threads, systems in measured.items():
        for name, rates in systems.items():
            if BASELINE in systems and "labelling" in rates:
                rates["ratio"] = rates["labelling"] / systems[BASELINE]["labelling"]
            formats = {
                "labelling": ",.1f",
                "ratio": ".1f",
                "text": ",.0f",
                "entities": ",.0f",
                "latency": ".1f",
            }
            cells = (format(rates[key], formats[key]) if key in rates else "" for key in formats)
            rows.append([name, str(threads), *cells])
    return markdown_table(HEADER, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="exports or full models")
    parser.add_argument("--device", default="cpu", help="where our models run")
    parser.add_argument("--allennlp_python", help="the Python of AllenNLP's environment")
    parser.add_argument("--spacy_python", help="the Python of spaCy's environment")
    parser.add_argument("--checkout", type=Path, help="a checkout of another commit")
    parser.add_argument(
        "--articles", type=Path, required=True, help="JSON lines, each with an article's `text`"
    )
    parser.add_argument("--words", type=int, default=5000, help="use so many of its words")
    parser.add_argument("--sentences", type=int, default=300, help="use so many of EWT dev's")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--repeats", type=int, default=3, help="each time is the median of these")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    args = parser.parse_args()
    dev = read_ewt("dev", args.data_dir)
    dev = random.Random(0).sample(dev, min(args.sentences, len(dev)))
    text, spacy_text = (
        read_articles(args.articles, factor * args.words) for factor in (1, SPACY_FACTOR)
    )
    (sentence,) = sgsrl.load(args.models[0])(SENTENCE)

    measured: dict[int, dict[str, dict[str, float]]] = {}
    for threads in args.threads:
        timing = {"threads": threads, "repeats": args.repeats}
        measured[threads] = systems = {
            model: as_rates(time_model(model, args.device, dev, text, **timing), dev, text)
            for model in args.models
        }
        for name, encoder in ENCODERS.items() if args.allennlp_python else []:
            seconds = time_allennlp(args.allennlp_python, encoder, dev, sentence, **timing)
            systems[name] = as_rates(seconds, dev, [])
        if args.spacy_python:
            seconds = time_spacy(args.spacy_python, spacy_text, SENTENCE, **timing)
            systems["spaCy, en_core_web_sm"] = as_rates(seconds, [], spacy_text)
    print(table(measured))
    if args.checkout:
        rows = [
            row
            for threads in args.threads
            for row in compare_checkouts(args.checkout, args.models, text, threads, args.repeats)
        ]
        print(f"\n{markdown_table(CHECKOUT_HEADER, rows)}")


if __name__ == "__main__":
    main()
