"""Measure how often the lexicon offers the gold sense of a predicate. No model is run."""

import argparse
from pathlib import Path
from statistics import fmean

from sgsrl.core.features.lexicon import Lexicon
from sgsrl.core.schema import Record
from sgsrl.core.text.spelling import spelling
from sgsrl.data.corpora.frame_files import read_rolesets
from sgsrl.data.corpora.public import read_public
from sgsrl.training.corpus.lexicon_building import build_lexicon


def report(lexicon: Lexicon, records: list[Record]) -> str:
    """Return the mean number of candidate senses, and how often the gold sense is among them."""
    sizes, has_gold = [], []
    for record in records:
        candidates = lexicon.candidates([spelling(word) for word in record["words"]])
        for frame in record["frames"]:
            senses = [
                lexicon.senses[sense]
                for word, _, sense, _ in candidates
                if word == frame["predicate"]
            ]
            sizes.append(len(senses))
            has_gold.append(frame["sense"] in senses)
    return f"{fmean(sizes):.1f} candidates, with the gold sense in {fmean(has_gold):.2%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, help="the folder of the corpora")
    data_dir = parser.parse_args().data_dir
    lexicon = build_lexicon(read_public("ewt:train", data_dir), Lexicon(), read_rolesets(data_dir))
    for source in ("ewt:dev", "masc:dev"):
        print(f"{source}: {report(lexicon, read_public(source, data_dir))}")


if __name__ == "__main__":
    main()
