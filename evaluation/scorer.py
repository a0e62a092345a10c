"""The CoNLL-2005 shared task's scorer, `srl-eval.pl`, over records."""

import operator
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from ..core.schema import Record, Span
from .pairing import FramePair, is_labelled, pair_frames, pair_records, spans_of

_RULE = "-" * 60


class Argument(NamedTuple):
    """What the scorer counts: a role, and the bounds of its span and of its continuations."""

    role: str
    pieces: tuple[tuple[int, int], ...]


def share(part: float, whole: float) -> float:
    """Return `part / whole`, or 0 if `whole` is 0, as `srl-eval.pl` does."""
    return part / whole if whole else 0.0


@dataclass(slots=True)
class Counts:
    """How many items were predicted correctly, predicted wrongly, and missed."""

    correct: int = 0
    excess: int = 0
    missed: int = 0

    @property
    def precision(self) -> float:
        return share(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        return share(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        return share(2 * self.correct, 2 * self.correct + self.excess + self.missed)

    def add(self, *, in_gold: bool, in_predicted: bool) -> None:
        self.correct += in_gold and in_predicted
        self.excess += in_predicted and not in_gold
        self.missed += in_gold and not in_predicted

    def as_dict(self) -> dict[str, float]:
        return {"f1": self.f1, "precision": self.precision, "recall": self.recall, **asdict(self)}


@dataclass
class Score:
    """The counts of one system on one corpus. `V` is counted apart, in `verb`."""

    overall: Counts = field(default_factory=Counts)
    verb: Counts = field(default_factory=Counts)
    roles: defaultdict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    # There is one entry for each labelled gold sentence, in order. The bootstrap resamples them.
    by_sentence: list[Counts] = field(default_factory=list)
    propositions: int = 0
    perfect: int = 0
    tokens: int = 0
    correct_tokens: int = 0

    @property
    def f1(self) -> float:
        return self.overall.f1

    @property
    def sentences(self) -> int:
        return len(self.by_sentence)

    @property
    def token_accuracy(self) -> float:
        return share(self.correct_tokens, self.tokens)

    @property
    def perfect_propositions(self) -> float:
        return share(self.perfect, self.propositions)

    def as_dict(self) -> dict[str, Any]:
        """Return the figures as JSON values, with shares from 0 to 1."""
        return {
            **self.overall.as_dict(),
            "token_accuracy": self.token_accuracy,
            "perfect_propositions": self.perfect_propositions,
            "sentences": self.sentences,
            "propositions": self.propositions,
            "roles": {role: self.roles[role].as_dict() for role in sorted(self.roles)},
            "verb": self.verb.as_dict(),
        }

    def table(self) -> str:
        """Return the text that `srl-eval.pl` prints, without its last newline."""
        lines = [
            f"Number of Sentences    :      {self.sentences:6d}",
            f"Number of Propositions :      {self.propositions:6d}",
            f"Percentage of perfect props : {share(100 * self.perfect, self.propositions):6.2f}",
            "",
            "              corr.  excess  missed    prec.    rec.      F1",
            _RULE,
            _row("Overall", self.overall),
            "-" * 10,
            *(_row(role, self.roles[role]) for role in sorted(self.roles)),
            _RULE,
            *([_row("V", self.verb)] if self.verb != Counts() else []),
            _RULE,
        ]
        return "\n".join(lines)


def join_arguments(spans: Iterable[Span]) -> set[Argument]:
    """Join each `C-X` span to the latest `X` before it. With none before it, it becomes an `X`."""
    arguments: list[tuple[str, list[tuple[int, int]]]] = []
    latest: dict[str, list[tuple[int, int]]] = {}
    for span in sorted(spans, key=lambda span: span["start"]):
        role = span["role"].removeprefix("C-")
        if role == span["role"] or role not in latest:
            latest[role] = []
            arguments.append((role, latest[role]))
        latest[role].append((span["start"], span["end"]))
    return {Argument(role, tuple(pieces)) for role, pieces in arguments}


def score_records(gold: Iterable[Record], predicted: Iterable[Record]) -> Score:
    """Score the predicted records against the gold ones, which they must match word for word."""
    score = Score()
    for gold_record, predicted_record in pair_records(gold, predicted):
        if is_labelled(gold_record):
            score.by_sentence.append(Counts())
            for pair in pair_frames(gold_record, predicted_record):
                _count_frame(score, pair, len(gold_record["words"]))
    return score


def _count_frame(score: Score, pair: FramePair, length: int) -> None:
    gold, predicted = join_arguments(spans_of(pair.gold)), join_arguments(spans_of(pair.predicted))
    for argument in gold | predicted:
        if argument.role == "V":
            rows = [score.verb]
        else:
            rows = [score.overall, score.roles[argument.role], score.by_sentence[-1]]
        for counts in rows:
            counts.add(in_gold=argument in gold, in_predicted=argument in predicted)
    if pair.gold is not None:
        score.propositions += 1
        score.perfect += all(argument.role == "V" for argument in gold ^ predicted)
        score.tokens += length
        score.correct_tokens += sum(map(operator.eq, *pair.tags(length)))


def _row(name: str, counts: Counts) -> str:
    # This follows the script's order of operations, so that every figure rounds the same way.
    precision = share(100 * counts.correct, counts.correct + counts.excess)
    recall = share(100 * counts.correct, counts.correct + counts.missed)
    f1 = share(2 * precision * recall, precision + recall)
    return (
        f"{name:>10}   {counts.correct:6d}  {counts.excess:6d}  {counts.missed:6d}"
        f"   {precision:6.2f}  {recall:6.2f}  {f1:6.2f}"
    )
