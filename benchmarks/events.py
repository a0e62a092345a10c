"""Score parties from the model's trees against those from gold trees, and time the events."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import sgsrl
from sgsrl.benchmarks.speed import read_paragraphs
from sgsrl.core.frames import assembly
from sgsrl.core.frames.headwords import span_head
from sgsrl.core.languages.english.parties import find_parties
from sgsrl.core.schema import Record
from sgsrl.core.syntax import ParsedSentence
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.evaluation.scorer import Counts
from sgsrl.training.evaluating import without_labels


def score_parties(gold: list[Record], predicted: list[Record]) -> Counts:
    """Count over the arguments whose role and bounds are right."""
    counts = Counts()
    for right, record in zip(gold, predicted, strict=True):
        syntax = ParsedSentence(right)
        for wanted, frame in zip(right["frames"], record["frames"], strict=True):
            known = {(span["role"], span["start"], span["end"]) for span in wanted["spans"]}
            for span in frame["spans"]:
                if "parties" in span and (span["role"], span["start"], span["end"]) in known:
                    head = span_head(right["heads"], span["start"], span["end"])
                    theirs, ours = (
                        {(party["start"], party["end"]) for party in parties}
                        for parties in (
                            find_parties(syntax, span | {"head": head}),
                            span["parties"],
                        )
                    )
                    for party in theirs | ours:
                        counts.add(in_gold=party in theirs, in_predicted=party in ours)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="raw text, with a paragraph on each line")
    parser.add_argument("--model", default="english")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    args = parser.parse_args()
    labeller, gold = sgsrl.load(args.model, heads="predicted"), read_ewt("dev", args.data_dir)
    counts = score_parties(gold, labeller.label([without_labels(record) for record in gold]))
    print(f"Parties on EWT dev: F1 {100 * counts.f1:.1f}, of {counts.correct + counts.missed:,}")

    spent = [0.0]

    def timed(work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            started = time.process_time()
            result = work(*arguments)
            spent[0] += time.process_time() - started
            return result

        return run

    text, started = read_paragraphs(args.text, 30_000), time.process_time()
    with patch.object(assembly, "_link_events", timed(assembly._link_events)):
        records = labeller(text)
    labelling, linking = time.process_time() - started - spent[0], spent[0]
    timed(sgsrl.to_triples)(records)
    shares = linking / labelling, (spent[0] - linking) / labelling
    print("Parents, sources and parties add {:.1%} of CPU time, and triples {:.1%}".format(*shares))


if __name__ == "__main__":
    main()
