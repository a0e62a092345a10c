"""Word and sentence F1 of the text splitter on EWT, by exact character offsets.

Each document is rebuilt from its sentences' texts, with a space between sentences and a blank line
between paragraphs.

    python benchmarks/words.py dev --data_dir DIR
"""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from sgsrl.data.ewt import SPLITS, read_ewt
from sgsrl.records_sgsrl import Record
from sgsrl.text_sgsrl import locate_words, split_sentences

Unit = tuple[str, int, int, int]  # "word" or "sentence", the document's number, start and end.


def rebuild(sentences: Iterable[Record]) -> tuple[str, list[Record]]:
    """Return a document's text, and its sentences with their offsets in it."""
    text, placed = "", []
    for sentence in sentences:
        text += "\n\n" if sentence.get("paragraph_start") else " "
        placed.append(sentence | {"char_start": len(text)})
        text += sentence["text"]
    return text, placed


def units(document: int, sentences: Iterable[Record]) -> set[Unit]:
    """Return the bounds of every sentence and word."""
    found = set()
    for sentence in sentences:
        text, offset = sentence["text"], sentence["char_start"]
        words = locate_words(text, sentence["words"])
        if words is None:
            raise ValueError(f"the words do not spell the text {text!r}")
        found.add(("sentence", document, offset, offset + len(text)))
        found |= {("word", document, offset + start, offset + end) for start, end in words}
    return found


def measure(records: Iterable[Record]) -> dict[str, tuple[float, float, float]]:
    """Return precision, recall and F1, for words and for sentences."""
    gold: set[Unit] = set()
    predicted: set[Unit] = set()
    for number, (_, sentences) in enumerate(groupby(records, lambda record: record["document"])):
        text, placed = rebuild(sentences)
        gold |= units(number, placed)
        predicted |= units(number, split_sentences(text))
    figures = {}
    for kind in ("word", "sentence"):
        right, found, wanted = (
            sum(unit[0] == kind for unit in group) for group in (gold & predicted, predicted, gold)
        )
        figures[kind] = (right / found, right / wanted, 2 * right / (found + wanted))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("split", nargs="?", choices=SPLITS, default="dev")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    args = parser.parse_args()
    print(f"{'EWT ' + args.split:<10}{'precision':>10}{'recall':>10}{'F1':>10}")
    for kind, figures in measure(read_ewt(args.split, args.data_dir)).items():
        print(f"{kind:<10}" + "".join(f"{100 * figure:>10.2f}" for figure in figures))


if __name__ == "__main__":
    main()
