"""The official scorers: CoNLL-2005's `srl-eval.pl` for spans, and `eval09.pl` for head words."""

import operator
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass, field
from typing import Any, NamedTuple

from ..core.schema import ArgumentKind, Frame, Record, Span
from .matching import has_head_words, matched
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

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(operator.add, astuple(self), astuple(other)))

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

    def add_sentence(self, pairs: list[FramePair], length: int) -> None:
        self.by_sentence.append(Counts())
        for pair in pairs:
            self._add_frame(pair, length)

    def _add_frame(self, pair: FramePair, length: int) -> None:
        gold, predicted = paired_arguments(pair)
        for argument in gold | predicted:
            if argument.role == "V":
                rows = [self.verb]
            else:
                rows = [self.overall, self.roles[argument.role], self.by_sentence[-1]]
            for counts in rows:
                counts.add(in_gold=argument in gold, in_predicted=argument in predicted)
        if pair.gold is not None:
            self.propositions += 1
            self.perfect += all(argument.role == "V" for argument in gold ^ predicted)
            self.tokens += length
            self.correct_tokens += sum(map(operator.eq, *pair.tags(length)))

    def shares(self) -> dict[str, float]:
        """Return the figures that run from 0 to 1."""
        return {
            "f1": self.f1,
            "precision": self.overall.precision,
            "recall": self.overall.recall,
            "token_accuracy": self.token_accuracy,
            "perfect_propositions": self.perfect_propositions,
        }

    def as_dict(self) -> dict[str, Any]:
        """Return the figures and their counts as JSON values."""
        return {
            **self.overall.as_dict(),
            **self.shares(),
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
            *self._role_rows(),
            *([_row("V", self.verb)] if self.verb != Counts() else []),
            _RULE,
        ]
        return "\n".join(lines)

    def _role_rows(self) -> list[str]:
        return [
            "              corr.  excess  missed    prec.    rec.      F1",
            _RULE,
            _row("Overall", self.overall),
            "-" * 10,
            *(_row(role, self.roles[role]) for role in sorted(self.roles)),
            _RULE,
        ]


@dataclass
class HeadScore(Score):
    """The counts of `eval09.pl`. As for spans, `overall` and `f1` count only the arguments."""

    senses: Counts = field(default_factory=Counts)
    unlabelled: Counts = field(default_factory=Counts)  # The arguments, whatever their roles.
    predicates: Counts = field(default_factory=Counts)  # Whatever their senses.
    whole_frames: Counts = field(default_factory=Counts)  # The sense and all the arguments.
    exact_sentences: int = 0

    def add_sentence(self, pairs: list[FramePair], length: int) -> None:
        super().add_sentence(pairs, length)
        right_frames = [self._add_proposition(pair) for pair in pairs]
        self.exact_sentences += all(right_frames)

    def _add_proposition(self, pair: FramePair) -> bool:
        """Count the frame, and return whether all of it is right."""
        gold, predicted = paired_arguments(pair)
        gold_words, words = (Counter(each.pieces for each in side) for side in (gold, predicted))
        parts = gold_words & words, words - gold_words, gold_words - words
        self.unlabelled += Counts(*(part.total() for part in parts))

        in_gold, in_predicted = pair.gold is not None, pair.predicted is not None
        self.predicates.add(in_gold=in_gold, in_predicted=in_predicted)
        right, wrong = Counts(correct=1), Counts(0, int(in_predicted), int(in_gold))
        gold_sense, sense = (_sense_number(frame) for frame in (pair.gold, pair.predicted))
        # Where gold gives no sense, none can be wrong.
        is_right = in_gold and in_predicted and gold_sense in (None, sense)
        self.senses += right if is_right else wrong
        self.whole_frames += right if is_right and gold == predicted else wrong
        return is_right and gold == predicted

    def shares(self) -> dict[str, float]:
        labelled = self.overall + self.senses
        return super().shares() | {
            "f1_with_senses": labelled.f1,
            "precision_with_senses": labelled.precision,
            "recall_with_senses": labelled.recall,
            "unlabelled_f1": (self.unlabelled + self.predicates).f1,
            "proposition_f1": self.whole_frames.f1,
            "exact_match": share(self.exact_sentences, self.sentences),
        }

    def table(self) -> str:
        """Return the block SEMANTIC SCORES of `eval09.pl`, and then a table of the arguments."""
        exact = share(100 * self.exact_sentences, self.sentences)
        lines = [
            "  SEMANTIC SCORES: ",
            *_semantic_rows("Labeled", self.overall, self.senses),
            *_semantic_rows("Unlabeled", self.unlabelled, self.predicates),
            *_semantic_rows("Proposition", self.whole_frames),
            f"  Exact semantic match:       {self.exact_sentences} / {self.sentences} "
            f"* 100 = {exact:.2f} %",
            "",
            "Arguments by their head words, without senses:",
            *self._role_rows(),
        ]
        return "\n".join(lines)


def paired_arguments(pair: FramePair) -> list[set[Argument]]:
    """Return the gold arguments and the predicted ones. On head words, `C-X` is a role too."""
    sides = spans_of(pair.gold), spans_of(pair.predicted)
    if not pair.on_heads:
        return list(map(join_arguments, sides))
    return [
        {Argument(span["role"], ((span["start"], span["end"]),)) for span in spans}
        for spans in sides
    ]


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


def score_records(
    gold: Iterable[Record], predicted: Iterable[Record], *, match: ArgumentKind | None = None
) -> Score:
    """Score the predicted records against the gold ones, which they must match word for word.

    Head words give a `HeadScore`. With `match="heads"`, so do spans on either side.
    """
    gold, predicted = matched(gold, predicted, match)
    score = HeadScore() if has_head_words(gold) else Score()
    for gold_record, record in pair_records(gold, predicted):
        if is_labelled(gold_record):
            score.add_sentence(pair_frames(gold_record, record), len(gold_record["words"]))
    return score


def _sense_number(frame: Frame | None) -> str | None:
    """Return what `eval09.pl` compares of a sense: `1` for both `sell.01` and `buy.1`."""
    if not (sense := frame.get("sense") if frame else None):
        return None
    lemma, _, number = sense.partition(".")
    if lemma and number and "." not in number:
        sense = number
    return sense.lstrip("0") if sense.isdecimal() else sense


def _semantic_rows(name: str, *parts: Counts) -> list[str]:
    """Return the lines of precision, recall and F1, for one count or for the sum of two."""

    def spell(numbers: list[int]) -> str:
        return f"({numbers[0]} + {numbers[1]})" if len(numbers) == 2 else str(numbers[0])

    correct = [part.correct for part in parts]
    totals = {
        "precision": [part.correct + part.excess for part in parts],
        "recall": [part.correct + part.missed for part in parts],
    }
    rows = {
        figure: f"{spell(correct)} / {spell(total)} * 100 = "
        f"{share(100 * sum(correct), sum(total)):.2f} %"
        for figure, total in totals.items()
    }
    rows["F1"] = f"{100 * sum(parts, Counts()).f1:.2f} "
    return [f"  {f'{name} {figure}:':<28}{text}" for figure, text in rows.items()]


def _row(name: str, counts: Counts) -> str:
    # This follows the script's order of operations, so that every figure rounds the same way.
    precision = share(100 * counts.correct, counts.correct + counts.excess)
    recall = share(100 * counts.correct, counts.correct + counts.missed)
    f1 = share(2 * precision * recall, precision + recall)
    return (
        f"{name:>10}   {counts.correct:6d}  {counts.excess:6d}  {counts.missed:6d}"
        f"   {precision:6.2f}  {recall:6.2f}  {f1:6.2f}"
    )
