"""Word, sentence and role F1 from EWT's raw text, by exact character offsets.

Each document is rebuilt from its sentences' texts, with a space between sentences and a blank line
between paragraphs. Roles are counted as `srl-eval.pl` counts them, but a predicate and its
arguments are identified by their characters, so the splitter's errors count too.

    python benchmarks/words.py dev --data_dir DIR [--model models/english]
"""

import argparse
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path

import sgsrl
from sgsrl.core.schema import Record
from sgsrl.data.corpora.ewt import SPLITS, read_ewt
from sgsrl.evaluation.scorer import Counts, join_arguments
from sgsrl.words_sgsrl import locate_words

KINDS = ("word", "sentence", "role")


def rebuild(sentences: Iterable[Record]) -> tuple[str, list[Record]]:
    """Return a document's text, and its sentences with their offsets in it."""
    text, located = "", []
    for sentence in sentences:
        text += "\n\n" if sentence.get("paragraph_start") else " "
        located.append(sentence | {"char_start": len(text)})
        text += sentence["text"]
    return text, located


def units(sentences: Iterable[Record]) -> Iterator[tuple[str, object]]:
    """Yield the kind and the character offsets of every sentence, word and argument."""
    for sentence in sentences:
        text, offset = sentence["text"], sentence["char_start"]
        bounds = locate_words(text, sentence["words"])
        if bounds is None:
            raise ValueError(f"the words do not spell the text {text!r}")
        words = [(offset + start, offset + end) for start, end in bounds]
        yield "sentence", (offset, offset + len(text))
        yield from (("word", word) for word in words)
        for frame in sentence.get("frames", []):
            for role, pieces in join_arguments(frame["spans"]):
                if role != "V":
                    offsets = tuple((words[start][0], words[end - 1][1]) for start, end in pieces)
                    yield "role", (words[frame["predicate"]], role, offsets)


def measure(
    records: Iterable[Record], read: Callable[[list[str]], Iterable[Iterable[Record]]]
) -> dict[str, Counts]:
    """Count each kind of unit. `read` gives the sentences of each document's text."""
    documents = [rebuild(group) for _, group in groupby(records, lambda record: record["document"])]
    results = read([text for text, _ in documents])
    counts = {kind: Counts() for kind in KINDS}
    for (_, sentences), result in zip(documents, results, strict=True):
        gold, predicted = set(units(sentences)), set(units(result))
        for unit in gold | predicted:
            counts[unit[0]].add(in_gold=unit in gold, in_predicted=unit in predicted)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("split", nargs="?", choices=SPLITS, default="dev")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    parser.add_argument("--model", default="english", help="a saved model or an export")
    args = parser.parse_args()
    records = read_ewt(args.split, args.data_dir)
    for kind, counts in measure(records, sgsrl.load(args.model)).items():
        print(f"EWT {args.split}, {kind} F1: {100 * counts.f1:.2f}")


if __name__ == "__main__":
    main()
