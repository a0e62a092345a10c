"""Compare `status` and `happened` with people's ratings of clauses under verbs such as `manage`.

The ratings are Ross and Pavlick's (2019), from github.com/alexisjihyeross/verb_veridicality. Three
people rated from -2 to 2 whether each sentence's clause is true, and again with its verb negated.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path
from statistics import correlation, fmean

import sgsrl
from sgsrl import Frame, Record
from sgsrl.core.languages.english.senses import is_auxiliary
from sgsrl.core.syntax import ParsedSentence

_COLUMNS = {"sentence": "turker_pos_ratings", "neg_sentence": "turker_neg_ratings"}
_DOUBTED, _SURE = 1 / 3 + 1e-9, 5 / 3 - 1e-9


def clause_frame(records: list[Record], verb: str, marker: str) -> Frame | None:
    """Return the main frame of the clause that follows the verb and its `to` or `that`."""
    for sentence in map(ParsedSentence, records):
        frames = {word: frame for word, frame in sentence.frames.items() if not is_auxiliary(frame)}
        for position, frame in sentence.frames.items():
            following = sentence.words[position + 1 : position + 4]
            if frame["lemma"].split()[0] == verb and marker in following:
                head = sentence.heads[position + 1 + following.index(marker)]
                words = (
                    *sentence.dependents(head, "cop"),
                    head,
                    *sentence.dependents(head, "xcomp"),
                )
                return next(
                    (frames[word] for word in words if word > position and word in frames), None
                )
    return None


def rated_frames(
    rows: list[dict[str, str]], results: list[list[Record]]
) -> Iterator[tuple[float, Frame]]:
    """Pair each mean rating with its frame. Each row has two results, as it has two sentences."""
    for row, *pair in zip(rows, results[::2], results[1::2], strict=True):
        frames = [clause_frame(records, row["verb"], row["task"]) for records in pair]
        # People rated the whole clause. If that is negated, it is true where its event is not.
        sign = -1 if frames[0] and frames[0]["negated"] else 1
        for frame, column in zip(frames, _COLUMNS.values(), strict=True):
            if frame:
                yield sign * fmean(map(float, row[column].split(","))), frame


def report(rated: list[tuple[float, Frame]]) -> None:
    facts = [rating for rating, frame in rated if frame["status"] == "fact"]
    sure = [frame["status"] for rating, frame in rated if rating >= _SURE]
    r = correlation([rating for rating, _ in rated], [frame["happened"] for _, frame in rated])
    print(f"Of {len(facts)} facts, rated 1/3 or less: {fmean(x <= _DOUBTED for x in facts):.1%}")
    print(f"Of {len(sure)} rated 5/3 or more, called fact: {sure.count('fact') / len(sure):.1%}")
    print(f"Pearson's r of `happened`, over {len(rated)} clauses: {r:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path, help="the authors' table, or a part of it")
    parser.add_argument("--model", default="english")
    args = parser.parse_args()
    with args.ratings.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    results = sgsrl.load(args.model)([row[column] for row in rows for column in _COLUMNS])
    rated = list(rated_frames(rows, results))
    print(f"Found the clause in {len(rated)} of {len(results)} sentences.")
    report(rated)


if __name__ == "__main__":
    main()
