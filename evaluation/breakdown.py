"""Break one system's errors down, and remember which frames lie behind each figure."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

from ..core.options import AGREEMENT_TESTS
from ..core.schema import Frame, Record
from ..core.tags import spans_to_tags
from .pairing import FramePair, argument_spans, labelled_frames, pair_frames, pair_records, spans_of
from .scorer import Argument, Counts, join_arguments, share
from .violations import (
    bio_violations,
    core_role_violations,
    disagreeing_spans,
    disagreement,
    unconstrained_tags,
)

# A figure's place in the report, such as ("confusion", "ARG1", "ARG0").
Cell: TypeAlias = tuple[str, ...]

# Where each bucket begins, in words.
_BUCKETS = {"length": (1, 2, 3, 5, 9, 17), "distance": (0, 1, 3, 7)}
_BOTH = ("gold", "predicted")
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


# For each side ("gold", "predicted", or "raw" for the path before constraints), some words'
# positions. The spans that hold those words are the ones that a cell is about.
Marks: TypeAlias = dict[str, set[int]]


class Breakdown:
    """The tallies of one system. `examples` holds the frames behind each cell, and their marks."""

    def __init__(self, gold: Sequence[Record], predicted: Sequence[Record]) -> None:
        self.examples: defaultdict[Cell, dict[FramePlace, Marks]] = defaultdict(dict)
        self._confusion: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._buckets = {
            kind: {name: Counts() for name in _bucket_names(starts)}
            for kind, starts in _BUCKETS.items()
        }
        self._without_raw_tags = 0
        self._split_tokens: Counter[str] = Counter()
        self._faulty_tokens: Counter[Cell] = Counter()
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
        """Give the figures as JSON values. docs/analysis.md lists the keys."""
        return {
            "confusion": {role: self._confusion_column(role) for role in sorted(self._confusion)},
            "violations": {
                "bio": self._extent_before_constraints(("violations", "bio")),
                "core_role": self._extent_before_constraints(("violations", "core_role")),
                "mislabelled": self._extent(("violations", "mislabelled")),
            },
            "frames_without_raw_tags": self._without_raw_tags,
            "disagreement": {
                test: {side: self._mean_disagreement(test, side) for side in ("predicted", "gold")}
                for test in AGREEMENT_TESTS
                if self._disagreements.get((test, "predicted"))
            },
            "accuracy_splits": {
                split: self._accuracy(split) for split in _SPLITS if self._split_tokens[split]
            },
            **{
                f"by_{kind}": {name: counts.as_dict() for name, counts in buckets.items()}
                for kind, buckets in self._buckets.items()
            },
        }

    def _count_arguments(self, example: FramePlace, pair: FramePair) -> None:
        gold, predicted = (join_arguments(spans_of(frame)) for frame in (pair.gold, pair.predicted))
        for argument in gold | predicted:
            if argument.role == "V":
                continue
            in_gold, in_predicted = argument in gold, argument in predicted
            outcome = "correct" if in_gold and in_predicted else "missed" if in_gold else "excess"
            sides = ["gold"] * in_gold + ["predicted"] * in_predicted
            starts = [start for start, _ in argument.pieces]
            cells: list[Cell] = [("role", argument.role, outcome)]
            sizes = {"length": _length(argument), "distance": _distance(argument, pair.predicate)}
            for kind, size in sizes.items():
                bucket = list(self._buckets[kind])[bisect_right(_BUCKETS[kind], size) - 1]
                self._buckets[kind][bucket].add(in_gold=in_gold, in_predicted=in_predicted)
                cells.append((kind, bucket, outcome))
            # The other side may have this piece too, and differ only in a `C-` piece.
            other, theirs = ("predicted", predicted) if in_gold else ("gold", gold)
            partly = [
                start
                for own in theirs
                if own.role == argument.role and not {*own.pieces}.isdisjoint(argument.pieces)
                for start, _ in own.pieces
            ]
            for cell in cells:
                self._mark(cell, example, sides, starts)
                if partly:
                    self._mark(cell, example, [other], partly)

    def _count_confusions(self, example: FramePlace, pair: FramePair) -> None:
        roles = {(span["start"], span["end"]): span["role"] for span in argument_spans(pair.gold)}
        for span in argument_spans(pair.predicted):
            role = roles.get((span["start"], span["end"]))
            if role is not None and role != span["role"]:
                self._confusion[role][span["role"]] += 1
                self._mark(("confusion", role, span["role"]), example, _BOTH, [span["start"]])

    def _count_tokens(
        self, example: FramePlace, pair: FramePair, length: int, heads: list[int] | None
    ) -> None:
        gold = spans_to_tags(spans_of(pair.gold), length)
        predicted = spans_to_tags(spans_of(pair.predicted), length)
        wrong = {word for word in range(length) if gold[word] != predicted[word]}
        self._note(("violations", "mislabelled"), example, _BOTH, wrong)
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
            self._note(("split", split), example, _BOTH, group & wrong)

    def _count_violations(self, example: FramePlace, frame: Frame, gold: Record) -> None:
        self._without_raw_tags += not frame.get("raw_tags")
        tags = unconstrained_tags(frame, len(gold["words"]))
        self._note(("violations", "bio"), example, ["raw"], bio_violations(tags))
        self._note(("violations", "core_role"), example, ["raw"], core_role_violations(tags))

    def _count_disagreements(self, sentence: int, gold: Record, predicted: Record) -> None:
        for side, record in (("gold", gold), ("predicted", predicted)):
            for frame in labelled_frames(record):
                for test in AGREEMENT_TESTS:
                    rate = disagreement(gold, frame, test)
                    if rate is not None:
                        self._disagreements[test, side].append(rate)
                    if rate:
                        example = FramePlace(sentence, frame["predicate"])
                        starts = [span["start"] for span in disagreeing_spans(gold, frame, test)]
                        self._mark(("disagreement", test, side), example, [side], starts)

    def _note(
        self, cell: Cell, example: FramePlace, sides: Iterable[str], words: Collection[int]
    ) -> None:
        if words:
            self._faulty_tokens[cell] += len(words)
            self._mark(cell, example, sides, words)

    def _mark(
        self, cell: Cell, example: FramePlace, sides: Iterable[str], words: Collection[int]
    ) -> None:
        marks = self.examples[cell].setdefault(example, {})
        for side in sides:
            marks.setdefault(side, set()).update(words)

    def _confusion_column(self, gold_role: str) -> dict[str, dict[str, float]]:
        column = self._confusion[gold_role]
        return {
            role: {"count": column[role], "share": column[role] / column.total()}
            for role in sorted(column)
        }

    def _extent(self, cell: Cell) -> dict[str, int]:
        examples = self.examples.get(cell, {})
        return {
            "sentences": len({example.sentence for example in examples}),
            "frames": len(examples),
            "tokens": self._faulty_tokens[cell],
        }

    def _extent_before_constraints(self, cell: Cell) -> Mapping[str, int | None]:
        # Constraints mend these faults, so finding none in the final spans shows nothing.
        extent = self._extent(cell)
        return dict.fromkeys(extent) if self._without_raw_tags and not extent["frames"] else extent

    def _mean_disagreement(self, test: str, side: str) -> float | None:
        rates = self._disagreements.get((test, side))
        return fmean(rates) if rates else None

    def _accuracy(self, split: str) -> dict[str, float]:
        tokens, wrong = self._split_tokens[split], self._faulty_tokens["split", split]
        return {"tokens": tokens, "wrong": wrong, "accuracy": share(tokens - wrong, tokens)}


def _length(argument: Argument) -> int:
    return sum(end - start for start, end in argument.pieces)


def _distance(argument: Argument, predicate: int) -> int:
    """Count the words between the predicate and the argument's nearest piece."""
    return min(max(start - predicate - 1, predicate - end, 0) for start, end in argument.pieces)


def _bucket_names(starts: Sequence[int]) -> Iterable[str]:
    for start, end in pairwise(starts):
        yield str(start) if end == start + 1 else f"{start}-{end - 1}"
    yield f"{starts[-1]}+"
