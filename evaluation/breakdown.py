"""Breaks one system's errors down by kind, and records which frames each figure counts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ..core.options import AGREEMENT_TESTS
from ..core.schema import Frame, Record
from .metrics import mean_of_known
from .pairing import FramePair, argument_spans, labelled_frames, pair_frames, pair_records
from .scorer import Argument, Counts, paired_arguments, share
from .violations import (
    bio_violations,
    core_role_violations,
    disagreeing_spans,
    disagreement,
    unconstrained_tags,
)

# A figure's place in the report, such as ("confusion", "ARG1", "ARG0").
Cell: TypeAlias = tuple[str, ...]

# The name of each bucket, by the smallest length or distance in words that it holds.
_BUCKETS = {
    "length": {1: "1", 2: "2", 3: "3-4", 5: "5-8", 9: "9-16", 17: "17+"},
    "distance": {0: "0", 1: "1-2", 3: "3-6", 7: "7+"},
}
_BOTH_SIDES = ("gold", "predicted")
_SPLITS = (
    "head_is_predicate",
    "head_is_not_predicate",
    "predicate_is_root",
    "predicate_is_not_root",
)


class FramePlace(NamedTuple):
    """A frame, by its sentence's position in the corpus and its predicate's in the sentence."""

    sentence: int
    predicate: int


# The positions of the words whose spans the report highlights in a frame. The key is the side:
# "gold", "predicted", or "raw" for the tags before constraints.
Marks: TypeAlias = dict[str, set[int]]


class Breakdown:
    """The error counts of one system. `examples` holds the frames that each cell counts."""

    def __init__(self, gold: Sequence[Record], predicted: Sequence[Record]) -> None:
        self.examples: defaultdict[Cell, dict[FramePlace, Marks]] = defaultdict(dict)
        self._marked_words: Counter[Cell] = Counter()
        self._arguments: Counter[Cell] = Counter()
        self._split_tokens: Counter[str] = Counter()
        self._without_raw_tags = sum(
            not frame.get("raw_tags") for record in predicted for frame in labelled_frames(record)
        )
        self._disagreements: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        for sentence, (gold_record, record) in enumerate(pair_records(gold, predicted)):
            for pair in pair_frames(gold_record, record):
                example = FramePlace(sentence, pair.predicate)
                self._count_arguments(example, pair)
                self._count_confusions(example, pair)
                if pair.gold is not None:
                    heads = gold_record.get("heads") or record.get("heads")
                    self._count_tokens(example, pair, len(gold_record["words"]), heads)
            for frame in labelled_frames(record):
                self._count_violations(FramePlace(sentence, frame["predicate"]), frame, gold_record)
            self._count_disagreements(sentence, gold_record, record)

    def as_dict(self) -> dict[str, Any]:
        """Return the figures as JSON values. docs/analysis.md lists the keys."""
        return {
            "confusion": self._confusion(),
            "violations": {
                "bio": self._extent_before_constraints(("violations", "bio")),
                "core_role": self._extent_before_constraints(("violations", "core_role")),
                "mislabelled": self._extent(("violations", "mislabelled")),
            },
            "frames_without_raw_tags": self._without_raw_tags,
            "disagreement": {
                test: {
                    side: mean_of_known(self._disagreements[test, side])
                    for side in ("predicted", "gold")
                }
                for test in AGREEMENT_TESTS
                if self._disagreements[test, "predicted"]
            },
            "accuracy_splits": {
                split: self._accuracy(split) for split in _SPLITS if self._split_tokens[split]
            },
            "by_length": self._bucket_scores("length"),
            "by_distance": self._bucket_scores("distance"),
        }

    def _count_arguments(self, example: FramePlace, pair: FramePair) -> None:
        gold, predicted = paired_arguments(pair)
        outcomes = {
            "correct": gold & predicted,
            "excess": predicted - gold,
            "missed": gold - predicted,
        }
        for outcome, arguments in outcomes.items():
            for argument in (argument for argument in arguments if argument.role != "V"):
                cells = [
                    ("role", argument.role, outcome),
                    ("length", _bucket("length", _length(argument)), outcome),
                    ("distance", _bucket("distance", _distance(argument, pair.predicate)), outcome),
                ]
                self._arguments.update(cells)
                # Mark the argument, and any on the other side that shares a piece with it.
                for side, candidates in (("gold", gold), ("predicted", predicted)):
                    starts = _starts_of_matches(argument, candidates)
                    for cell in cells:
                        self._mark(cell, example, [side], starts)

    def _count_confusions(self, example: FramePlace, pair: FramePair) -> None:
        gold, predicted = (
            {(span["start"], span["end"], span["role"]) for span in argument_spans(frame)}
            for frame in (pair.gold, pair.predicted)
        )
        missed = {(start, end): role for start, end, role in sorted(gold - predicted)}
        for start, end, role in sorted(predicted - gold):
            if gold_role := missed.get((start, end)):
                self._mark(("confusion", gold_role, role), example, _BOTH_SIDES, [start])

    def _count_tokens(
        self, example: FramePlace, pair: FramePair, length: int, heads: list[int] | None
    ) -> None:
        gold, predicted = pair.tags(length)
        wrong = {word for word in range(length) if gold[word] != predicted[word]}
        self._mark(("violations", "mislabelled"), example, _BOTH_SIDES, wrong)
        if heads is None:
            return
        words = set(range(length))
        children = {word for word in words if heads[word] == pair.predicate + 1}
        groups = {
            "head_is_predicate": children,
            "head_is_not_predicate": words - children,
            "predicate_is_not_root" if heads[pair.predicate] else "predicate_is_root": words,
        }
        for split, group in groups.items():
            self._split_tokens[split] += len(group)
            self._mark(("split", split), example, _BOTH_SIDES, group & wrong)

    def _count_violations(self, example: FramePlace, frame: Frame, gold: Record) -> None:
        tags = unconstrained_tags(frame, len(gold["words"]))
        self._mark(("violations", "bio"), example, ["raw"], bio_violations(tags))
        self._mark(("violations", "core_role"), example, ["raw"], core_role_violations(tags))

    def _count_disagreements(self, sentence: int, gold: Record, predicted: Record) -> None:
        for side, record in (("gold", gold), ("predicted", predicted)):
            for frame in labelled_frames(record):
                for test in AGREEMENT_TESTS:
                    if (rate := disagreement(gold, frame, test)) is not None:
                        self._disagreements[test, side].append(rate)
                        example = FramePlace(sentence, frame["predicate"])
                        starts = [span["start"] for span in disagreeing_spans(gold, frame, test)]
                        self._mark(("disagreement", test, side), example, [side], starts)

    def _mark(
        self, cell: Cell, example: FramePlace, sides: Iterable[str], words: Collection[int]
    ) -> None:
        """Count the words in the cell. If there are any, keep the frame as an example of it."""
        self._marked_words[cell] += len(words)
        if words:
            for side in sides:
                self.examples[cell].setdefault(example, {}).setdefault(side, set()).update(words)

    def _confusion(self) -> dict[str, dict[str, dict[str, float]]]:
        """Return how often each gold role was given each other role. One word marks each span."""
        columns: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for _, gold_role, role in sorted(
            cell for cell in self._marked_words if cell[0] == "confusion"
        ):
            columns[gold_role][role] = self._marked_words["confusion", gold_role, role]
        return {
            gold_role: {
                role: {"count": count, "share": count / column.total()}
                for role, count in column.items()
            }
            for gold_role, column in columns.items()
        }

    def _bucket_scores(self, kind: str) -> dict[str, dict[str, float]]:
        return {
            bucket: Counts(
                correct=self._arguments[kind, bucket, "correct"],
                excess=self._arguments[kind, bucket, "excess"],
                missed=self._arguments[kind, bucket, "missed"],
            ).as_dict()
            for bucket in _BUCKETS[kind].values()
        }

    def _extent(self, cell: Cell) -> dict[str, int]:
        """Return how many sentences, frames and tokens have the cell's fault."""
        examples = self.examples.get(cell, {})
        return {
            "sentences": len({example.sentence for example in examples}),
            "frames": len(examples),
            "tokens": self._marked_words[cell],
        }

    def _extent_before_constraints(self, cell: Cell) -> Mapping[str, int | None]:
        # Constraints repair these faults. Without raw tags, finding none means that it is unknown.
        extent = self._extent(cell)
        return dict.fromkeys(extent) if self._without_raw_tags and not extent["frames"] else extent

    def _accuracy(self, split: str) -> dict[str, float]:
        tokens, wrong = self._split_tokens[split], self._marked_words["split", split]
        return {"tokens": tokens, "wrong": wrong, "accuracy": share(tokens - wrong, tokens)}


def _starts_of_matches(argument: Argument, candidates: Iterable[Argument]) -> list[int]:
    """Return the piece starts of the candidates that share the argument's role and a piece."""
    return [
        start
        for candidate in candidates
        if candidate.role == argument.role and set(candidate.pieces) & set(argument.pieces)
        for start, _ in candidate.pieces
    ]


def _length(argument: Argument) -> int:
    return sum(end - start for start, end in argument.pieces)


def _distance(argument: Argument, predicate: int) -> int:
    """Count the words between the predicate and the argument's nearest piece."""
    return min(max(start - predicate - 1, predicate - end, 0) for start, end in argument.pieces)


def _bucket(kind: str, size: int) -> str:
    return next(name for start, name in reversed(_BUCKETS[kind].items()) if size >= start)
