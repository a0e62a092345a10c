"""Measure how often the lexicon offers the gold sense and lemma, with no model.

python benchmarks/lexicon.py --data_dir DIR
"""

from __future__ import annotations

import argparse
from pathlib import Path
from statistics import fmean

from sgsrl.core.features.lexicon import Lexicon
from sgsrl.core.languages.english.language import ENGLISH
from sgsrl.core.schema import Record
from sgsrl.core.text.spelling import spelling
from sgsrl.data.corpora.frame_files import read_rolesets
from sgsrl.data.corpora.public import read_public
from sgsrl.training.corpus.lexicon_building import build_lexicon


def report(lexicon: Lexicon, records: list[Record]) -> str:
    """Give the figures on gold predicates. A lemma is asked for with the gold sense and `pos`."""
    sizes, senses, lemmas = [], [], []
    for record in records:
        words = [spelling(word) for word in record["words"]]
        candidates = lexicon.candidates(words)
        for frame in record["frames"]:
            word, sense = frame["predicate"], frame["sense"]
            own = [found for found in candidates if found.word == word]
            partners = {found.partner for found in own if lexicon.senses[found.sense] == sense}
            sizes.append(len(own))
            senses.append(bool(partners))
            if "lemma" in frame:
                particle = None if word in partners or not partners else words[min(partners)]
                lemma = lexicon.lemma(words[word], ENGLISH, frame.get("pos"), sense, particle)
                lemmas.append(lemma == frame["lemma"])
    figures = f"{fmean(sizes):.1f} candidates, with the gold sense in {fmean(senses):.2%}"
    return f"{figures}; lemmas {fmean(lemmas):.2%}" if lemmas else figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path)
    data_dir = parser.parse_args().data_dir
    lexicon = build_lexicon(read_public("ewt:train", data_dir), Lexicon(), read_rolesets(data_dir))
    for source in ("ewt:dev", "masc:dev"):
        print(f"{source}: {report(lexicon, read_public(source, data_dir))}")


if __name__ == "__main__":
    main()
