"""Score statements on CaRB and triples on BenchIE, by the rules of their papers.

CaRB is from Bhardwaj, Aggarwal and Mausam (2019), and BenchIE from Gashteovski and others (2022).
Every row is scored: there is no threshold.
"""

import argparse
import gzip
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import sgsrl
from sgsrl.core.errors import InputError
from sgsrl.core.schema import Record
from sgsrl.data.corpora.download import fetch, find_file

_GITHUB = "https://raw.githubusercontent.com"
CARB_URL = f"{_GITHUB}/dair-iitd/CaRB/024e0e91951eea1e6d7825a13ec303cae909e67b/data/gold"
BENCHIE_URL = (
    f"{_GITHUB}/gkiril/benchie/d9cdb93247a68d9d9c280e926fcc1ad969155257"
    "/data/gold/2_annotators/benchie_gold_annotations_en.txt"
)
CARB_SHA256 = {
    "dev": "2081484b4fd237728591227becf6357799fd1575366fa1eeb51590822fbce6fc",
    "test": "5c74f7c51e147cc462ac7373d5293cb2b9df8455dcebd187fc6db6124bc5d4c2",
}
# This covers the words of the sentences that we score, and of their facts.
BENCHIE_SHA256 = "6cc1b523924c47cc52be006b39e5e19d385263d5985fbbd2494aaad05ed6975b"
_FORMS_OF_BE = {"be", "is", "am", "are", "was", "were", "been", "being"}
_SAYING = re.compile("said|says|told|added|adds")

Extraction = Sequence[str]  # A relation, and then its arguments.
Extractions = Mapping[str, Sequence[Extraction]]  # By sentence.
Facts = dict[str, list[re.Pattern[str]]]  # By sentence. A pattern matches any wording of one fact.


def read_carb(part: str, data_dir: Path | None) -> Extractions:
    """Read the gold tuples from `PART.tsv`, or from a gzipped copy in the folder."""

    def read(path: Path) -> str | None:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        is_pinned = hashlib.sha256(content).hexdigest() == CARB_SHA256[part]
        return content.decode() if is_pinned else None

    ending = ".tsv.gz" if find_file(f"{part}.tsv.gz", "carb", data_dir).exists() else ".tsv"
    gold = defaultdict(list)
    for line in fetch(f"{CARB_URL}/{part}{ending}", "carb", data_dir, read).splitlines():
        sentence, relation, *arguments = line.strip().split("\t")
        gold[sentence.strip()].append([relation, *(a for a in arguments if "C: " not in a)])
    return gold


def read_benchie(data_dir: Path | None) -> Facts:
    """Read the sentences that are in CaRB's dev part too, so that its test part stays unseen."""
    wanted = set(map(letters, read_carb("dev", data_dir)))

    def read(path: Path) -> list[tuple[str, str]] | None:
        pieces = re.split(r"sent_id:\d+\t(.*)", path.read_text("utf-8"))
        pairs = zip(pieces[1::2], pieces[2::2], strict=True)
        part = [(sentence, facts) for sentence, facts in pairs if letters(sentence) in wanted]
        words = " ".join(word for pair in part for text in pair for word in text.split())
        return part if hashlib.sha256(words.encode()).hexdigest() == BENCHIE_SHA256 else None

    copy = find_file("benchie-part.txt", "benchie", data_dir)
    part = read(copy) if copy.exists() else fetch(BENCHIE_URL, "benchie", data_dir, read)
    if part is None:
        raise InputError(f"{copy}: the file is damaged or is not the pinned version")
    return {
        sentence.strip(): [_fact_pattern(fact) for fact in re.split(".*Cluster.*", facts)[1:]]
        for sentence, facts in part
    }


def letters(sentence: str) -> str:
    """Return what the files' copies of one sentence share: they differ in punctuation."""
    return re.sub(r"\W", "", sentence)


def score_carb(gold: Extractions, found: Extractions) -> tuple[float, float]:
    """Return the precision and the recall."""
    precision = recall = 0.0
    for sentence, wanted in gold.items():
        scores = {
            (row, column): _best_match(theirs, ours)
            for row, theirs in enumerate(wanted)
            for column, ours in enumerate(found.get(sentence, []))
        }
        # Each gold tuple takes its best recall. For precision, tuples pair up greedily.
        best_recalls: dict[int, float] = defaultdict(float)
        paired: dict[int, int] = {}
        for row, column in sorted(scores, key=lambda pair: -scores[pair][0]):
            best_recalls[row] = max(best_recalls[row], scores[row, column][1])
            if row not in paired and column not in paired.values():
                paired[row] = column
                precision += scores[row, column][0]
        recall += sum(best_recalls.values())
    count = sum(len(found.get(sentence, [])) for sentence in gold)
    return precision / max(count, 1), recall / sum(map(len, gold.values()))


def score_benchie(gold: Facts, found: Extractions) -> tuple[float, float]:
    """Return the precision and the recall. A fact counts once, however often it is found."""
    right, errors = set(), 0
    for sentence, facts in gold.items():
        for relation, head, tail in found.get(sentence, []):
            wording = "".join(f"{word} " for word in f"{head} --> {relation} --> {tail}".split())
            if fact := next((fact for fact in facts if fact.fullmatch(wording)), None):
                right.add((sentence, facts.index(fact)))
            errors += fact is None
    return len(right) / max(len(right) + errors, 1), len(right) / sum(map(len, gold.values()))


def f1(precision: float, recall: float) -> float:
    return 200 * precision * recall / (precision + recall or 1)


def _fact_pattern(wordings: str) -> re.Pattern[str]:
    """Match any of the lines, with a space after each word. Words in brackets are optional."""

    def translate(match: re.Match[str]) -> str:
        words = re.escape(" ".join(re.sub(r"[\[\]]", "", match[0]).split()) + " ")
        return f"(?:{words})?" if "[" in match[0] else words

    lines = wordings.strip().splitlines()
    return re.compile("|".join(re.sub(r"(\S*\[.*?\]\S*|\S+)\s*", translate, at) for at in lines))


def _best_match(gold: Extraction, ours: Extraction) -> tuple[float, float]:
    """Join the arguments after the first. What is said may come before its speaker, or after."""
    gold, ours = ([*each[:2], " ".join(each[2:])][: len(each)] for each in (gold, ours))
    orders = [ours, [ours[0], *ours[:0:-1]]] if _SAYING.search(gold[0]) else [ours]
    return max(_match(gold, order) for order in orders)


def _match(gold: Extraction, ours: Extraction) -> tuple[float, float]:
    """Return the share of our words, and of the gold's, that are in the same slot of the other."""
    theirs, mine = ([Counter(s.split()) for s in each[: len(gold)]] for each in (gold, ours))
    shared = [(wanted & given).total() for wanted, given in zip(theirs, mine, strict=False)]
    shared[0] += mine[0]["be"] > theirs[0]["be"] and not _FORMS_OF_BE.isdisjoint(theirs[0])
    if len(mine) < len(theirs) or not shared[0]:
        return 0, 0
    return sum(shared) / sum(map(Counter.total, mine)), sum(shared) / sum(
        map(Counter.total, theirs)
    )


def extractions(sentences: Sequence[str], rows: list[dict[str, str]]) -> Extractions:
    """Put rows as the scorers take them. BenchIE has no place for a triple that lacks an end."""
    found = defaultdict(list)
    for row in rows:
        slots = [row[name] for name in ("relation", "head", "tail", "details") if row.get(name)]
        if "statement" in row or len(slots) == 3:
            found[sentences[int(row["input"])]].append(slots)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="english")
    parser.add_argument("--part", choices=CARB_SHA256, default="dev", help="the part of CaRB")
    parser.add_argument("--data_dir", type=Path, help="the folder of the two sets' files")
    args = parser.parse_args()
    labeller = sgsrl.load(args.model)
    carb, benchie = read_carb(args.part, args.data_dir), read_benchie(args.data_dir)

    def label(sentences: list[str]) -> list[list[Record]]:
        records = labeller.label([{"words": sentence.split()} for sentence in sentences])
        return [[record] for record in records]

    statements = extractions([*carb], sgsrl.to_statements(label([*carb])))
    triples = extractions([*benchie], sgsrl.to_triples(label([*benchie])))
    for name, (precision, recall) in (
        (f"Statements on CaRB {args.part}", score_carb(carb, statements)),
        ("Triples on our part of BenchIE", score_benchie(benchie, triples)),
    ):
        print(f"{name}: P {precision:.1%}, R {recall:.1%}, F1 {f1(precision, recall):.1f}")


if __name__ == "__main__":
    main()
