"""How often a quotation has a speaker, and how often that is the right one.

    python benchmarks/speakers.py litbank test [--data_dir DIR]
    python benchmarks/speakers.py news articles.jsonl.gz

LitBank (Sims and Bamman, 2020; CC BY 4.0) gives the speaker of each quotation in the openings of
100 novels. Every fifth book is `dev`, and the others are `test`. The model gets LitBank's words and
sentences, which have no paragraphs, and finds the quotations itself. A speaker is right if the
shortest mention that holds its head word refers to the person who speaks.

A file of news has a JSON object with `text` on each line. It has no answers, so only the share of
quoted verbs that have a source is printed. Here a verb is quoted if an odd number of double
quotation marks precede it in its paragraph, so verbs in titles and scare quotes count too.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import sgsrl
from sgsrl.benchmarks.articles import read_articles
from sgsrl.core.languages.english.quotations.speakers import find_quotations
from sgsrl.core.schema import Record
from sgsrl.data.corpora.coreference import LITBANK


def judge_book(records: list[Record], annotations: str) -> Iterator[str]:
    """Yield `right`, `wrong` or `none` for each quotation of the book's two `.ann` files."""
    rows = [line.split("\t") for line in annotations.splitlines()]
    entities = {row[1]: row[2] for row in rows if row[0] in ("COREF", "ATTRIB")}
    mentions = [row for row in rows if row[0] == "MENTION"]
    entity_at = {
        (int(sentence), word): entities.get(name)
        for _, name, sentence, start, _, end, *_ in sorted(mentions, key=lambda row: -len(row[6]))
        for word in range(int(start), int(end) + 1)
    }
    numbers = {id(record): number for number, record in enumerate(records)}
    predicted = {
        (numbers[id(sentence.record)], word): entity_at.get(
            (numbers[id(cue.sentence.record)], cue.head)
        )
        for passage, quotations in find_quotations(records)
        for quotation in reversed(quotations)  # So the outermost wins, as in LitBank.
        if (cue := quotation.cue) and cue.speaker
        for piece in quotation.pieces
        for sentence in passage.sentences_in(piece)
        for word in sentence.part_of(piece)
    }
    for _, name, line, mark, *_ in (row for row in rows if row[0] == "QUOTE"):
        first_word = int(line), int(mark) + 1
        is_right = predicted.get(first_word, "") == entities[name]
        yield "right" if is_right else "wrong" if first_word in predicted else "none"


def quoted_verbs(text: str, records: list[Record]) -> Iterator[bool]:
    """Tell for each quoted verb whether it has a source."""
    for frame in (frame for record in records for frame in record["frames"]):
        start = next(span["char_start"] for span in frame["spans"] if span["role"] == "V")
        marks = re.findall('["“”]', text[text.rfind("\n", 0, start) + 1 : start])
        if frame.get("pos") in ("VERB", "AUX") and len(marks) % 2:
            yield bool(frame.get("source"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", choices=("litbank", "news"))
    parser.add_argument("part", help="`dev` or `test` for LitBank, and a .jsonl.gz file for news")
    parser.add_argument("--data_dir", type=Path, help="the folder of LitBank's archive")
    parser.add_argument("--model", help="by default, the ready model")
    args = parser.parse_args()
    srl = sgsrl.load(args.model)
    if args.corpus == "news":
        texts = read_articles(Path(args.part))
        verbs = [has_source for text in texts for has_source in quoted_verbs(text, srl(text))]
        print(f"{len(verbs)} quoted verbs: {sum(verbs) / len(verbs):.1%} have a source")
        return
    files = LITBANK.read(args.data_dir)
    counts: Counter[str] = Counter()
    for number, path in enumerate(sorted(path for path in files if path.endswith(".txt"))):
        if (number % 5 == 0) == (args.part == "dev"):
            records = srl.label([{"words": line.split()} for line in files[path].splitlines()])
            name = f"tsv/{Path(path).stem}.ann"
            counts.update(
                judge_book(records, f"{files['quotations/' + name]}\n{files['coref/' + name]}")
            )
    attributed = counts["right"] + counts["wrong"]
    print(
        f"{counts.total()} quotations: {attributed / counts.total():.1%} attributed, "
        f"precision {counts['right'] / attributed:.1%}, "
        f"accuracy {counts['right'] / counts.total():.1%}"
    )


if __name__ == "__main__":
    main()
