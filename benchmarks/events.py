"""Score parties from the model's trees against those from gold trees, and time the events."""

import argparse
import time
from itertools import chain
from operator import itemgetter
from pathlib import Path

import sgsrl
from sgsrl.benchmarks.articles import read_articles
from sgsrl.core.frames.headwords import span_head
from sgsrl.core.languages.english.parties import find_parties
from sgsrl.core.languages.english.quotations.stage import mark_speakers
from sgsrl.core.languages.english.status import mark_status
from sgsrl.core.schema import Record
from sgsrl.core.syntax import ParsedSentence
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.evaluation.scorer import Counts
from sgsrl.training.evaluating import without_labels


def score_parties(gold: list[Record], predicted: list[Record]) -> Counts:
    """Count the parties of those predicted spans whose role and bounds are right."""
    counts, role_and_bounds = Counts(), itemgetter("role", "start", "end")
    for gold_record, record in zip(gold, predicted, strict=True):
        gold_sentence = ParsedSentence(gold_record)
        for gold_frame, frame in zip(gold_record["frames"], record["frames"], strict=True):
            gold_spans = set(map(role_and_bounds, gold_frame["spans"]))
            for span in frame["spans"]:
                if "parties" in span and role_and_bounds(span) in gold_spans:
                    head = span_head(gold_record["heads"], span["start"], span["end"])
                    expected, actual = (
                        {(party["start"], party["end"]) for party in parties}
                        for parties in (
                            find_parties(gold_sentence, span | {"head": head}),
                            span["parties"],
                        )
                    )
                    for party in expected | actual:
                        counts.add(in_gold=party in expected, in_predicted=party in actual)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON lines, each with an article's `text`")
    parser.add_argument("--model", default="english")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    args = parser.parse_args()
    labeller, gold = sgsrl.load(args.model, heads="predicted"), read_ewt("dev", args.data_dir)
    counts = score_parties(gold, labeller.label([without_labels(record) for record in gold]))
    print(f"Parties on EWT dev: F1 {100 * counts.f1:.1f}, of {counts.correct + counts.missed:,}")

    # The two stages run apart from the rest, since two whole runs differ by more than they cost.
    text, started = read_articles(args.articles, 30_000), time.process_time()
    results, lexicon = labeller(text, skip_stages=["status", "speakers"]), labeller.examples.lexicon
    labelled = time.process_time()
    for sentence in map(ParsedSentence, chain(*results)):
        mark_status(sentence, lexicon)
    results = [list(mark_speakers(records, lexicon)) for records in results]
    labelling = labelled - started
    print(f"Status and speakers add {(time.process_time() - labelled) / labelling:.1%} of CPU time")
    for table in (sgsrl.to_triples, sgsrl.to_statements, sgsrl.to_quotes):
        before = time.process_time()
        table(results)
        print(f"{table.__name__} adds {(time.process_time() - before) / labelling:.1%}")


if __name__ == "__main__":
    main()
