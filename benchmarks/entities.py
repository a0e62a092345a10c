"""How well a model links mentions, on GUM and GAP.

    python benchmarks/entities.py english --part dev [--data_dir DIR] [--news articles.jsonl.gz]

The model gets each corpus's words and sentences, and finds the trees and the mentions itself.
docs/scoring.md defines the figures.

A file of news has a JSON object with `text` on each line. It has no answers, so we only count the
statements whose subject is still a third-person pronoun, of those that have a subject.
"""

import argparse
from pathlib import Path

import sgsrl
from sgsrl.benchmarks.articles import read_articles
from sgsrl.core.languages.english.genders import THIRD_PERSON
from sgsrl.data.corpora.public import read_public
from sgsrl.evaluation.coreference import only_words, score_entities, score_gap, score_names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", help="a ready model's name, a folder or a repository")
    parser.add_argument("--part", choices=("dev", "test"), default="dev")
    parser.add_argument("--data_dir", type=Path, help="the folder of the corpora's archives")
    parser.add_argument("--news", type=Path, metavar="FILE", help="a .jsonl.gz file of articles")
    args = parser.parse_args()
    srl = sgsrl.load(args.model)
    figures: dict[str, float] = {}
    for corpus, scorers in {"gum": (score_entities, score_names), "gap": (score_gap,)}.items():
        gold = read_public(f"{corpus}:{args.part}", args.data_dir)
        predicted = srl.label(list(map(only_words, gold)))
        if "mentions" not in predicted[0]:
            parser.error(f"{args.model} has no linker")
        for score in scorers:
            figures |= score(gold, predicted)
    rows = {
        f"CoNLL F1 by head words, without singletons, on GUM {args.part}": (
            f"{100 * figures['conll_f1']:.1f}"
        ),
        f"GAP {args.part} F1, finding the mentions too; feminine over masculine": (
            f"{100 * figures['gap_f1']:.1f}; {figures['gap_bias']:.2f}"
        ),
        f"Third-person pronouns of named entities in GUM {args.part}: names right, and found": (
            f"{figures['names_precision']:.1%}, {figures['names_recall']:.1%}"
        ),
    }
    if args.news:
        statements = sgsrl.to_statements(srl(read_articles(args.news)))
        subjects = [row["subject"] for row in statements if row["subject"]]
        pronouns = sum(subject.lower() in THIRD_PERSON for subject in subjects)
        label = f"Subjects left as third-person pronouns, of {len(subjects):,} in the news"
        rows[label] = f"{pronouns / len(subjects):.1%}"
    print(f"| | {args.model} |\n| --- | --- |")
    for label, figure in rows.items():
        print(f"| {label} | {figure} |")


if __name__ == "__main__":
    main()
