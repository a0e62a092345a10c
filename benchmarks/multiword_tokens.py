"""Measures the words of a corpus's raw dev text, with and without the tokens learnt from train.

python benchmarks/multiword_tokens.py up-portuguese [--data_dir DIR]
"""

import argparse
from difflib import SequenceMatcher
from pathlib import Path

from sgsrl.core.schema import Record
from sgsrl.core.text.language import Language
from sgsrl.core.text.sentences import split_sentences
from sgsrl.data.sources import read_records
from sgsrl.training.corpus.languages import learn_token_tables


def word_f1(records: list[Record], language: Language) -> float:
    """Return the F1 of the words that each sentence's text is split into, matched in order."""
    right = total = 0
    for gold in records:
        sentences = split_sentences(gold["text"], language)
        words = [word for sentence in sentences for word in sentence["words"]]
        blocks = SequenceMatcher(None, words, gold["words"], autojunk=False).get_matching_blocks()
        right += sum(block.size for block in blocks)
        total += len(words) + len(gold["words"])
    return 2 * right / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--data_dir", type=Path)
    args = parser.parse_args()
    train, dev = (
        list(read_records(f"{args.corpus}:{split}", data_dir=args.data_dir))
        for split in ("train", "dev")
    )
    for code, table in learn_token_tables(train, {}).items():
        print(f"Unicode's word boundaries: {100 * word_f1(dev, Language(code)):.1f}")
        print(f"With {len(table)} learnt entries: {100 * word_f1(dev, Language(code, table)):.1f}")


if __name__ == "__main__":
    main()
