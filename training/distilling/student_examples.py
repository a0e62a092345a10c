"""Turns the sentences that a teacher labelled into a student's examples, beside the gold ones."""

import json
from array import array
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, cast

import datasets
import numpy as np
import torch
from torch import Tensor

from ...core.arrays import UNKNOWN, Example
from ...core.errors import InputError
from ...core.features.examples import ExampleMaker
from ...core.features.labels import gold_candidate
from ...core.features.windows import Window
from ...core.schema import Record


class TeacherLabelledSentences:
    """Reads examples from the files of `TeacherLabels`. Its index takes 20 bytes a sentence.

    Sentences that are `held_out` are left out. `senses` are those that the teacher can name.
    """

    def __init__(
        self,
        files: Sequence[Path],
        examples: ExampleMaker,
        *,
        senses: Collection[str],
        held_out: Collection[tuple[str, ...]] = (),
    ) -> None:
        self.files, self.examples = list(files), examples
        self._teacher_senses = {examples.lexicon.index(sense) for sense in senses}
        rows = array("I")
        for number, path in enumerate(self.files):
            with path.open("rb") as file:
                for line in file:
                    record = _parse(line, path)
                    words = record["words"]
                    if tuple(cast(Any, record).get("original", words)) not in held_out:
                        size = len(words), self._count_subwords(words), len(record["frames"])
                        rows.extend([number, file.tell() - len(line), *size])
        if not rows:
            raise InputError("every unlabelled sentence is also in the dev or test data")
        columns = np.reshape(rows, (-1, 5)).T
        self._file_numbers, self._offsets, self.words, self.subwords, self.predicates = columns

    def __len__(self) -> int:
        return len(self._offsets)

    def read(self, indices: Sequence[int]) -> list[Example]:
        """Return an example for each window of these sentences."""
        records = list(map(self._record, indices))
        return [
            self._with_teacher_scores(example, record)
            for record, examples in zip(
                records, self.examples.encode(records, labels=True), strict=True
            )
            for example in examples
        ]

    def _count_subwords(self, words: Sequence[str]) -> int:
        subwords = self.examples.subwords
        pieces = subwords.of_words(words)
        return len(subwords.prefix + subwords.suffix) + sum(len(pieces[word]) for word in words)

    def _record(self, index: int) -> Record:
        path = self.files[self._file_numbers[index]]
        with path.open("rb") as file:
            file.seek(self._offsets[index])
            return _parse(file.readline(), path)

    def _with_teacher_scores(self, example: Example, record: Any) -> Example:
        """Replace the tags by the teacher's probabilities, and drop senses that it does not know.

        The teacher's choice is no evidence against a sense that it could not have chosen.
        """
        window = Window(*example["window"])
        frames = [
            frame
            for frame in record["frames"]
            if window.middle_start <= frame["predicate"] < window.middle_end
        ]
        if "original" not in record:  # A rewritten sentence has spans, not probabilities.
            example["tag_scores"] = [
                frame["tag_scores"][window.start : window.end] for frame in frames
            ]
            example["labels"] = [[UNKNOWN] * len(tags) for tags in example["labels"]]
        senses = example["sense_labels"]
        example["candidates"] = kept = [
            (word, partner, sense, parts)
            for word, partner, sense, parts in example["candidates"]
            if senses[word] == UNKNOWN or sense in self._teacher_senses
        ]
        for frame in frames:
            word = frame["predicate"] - window.start
            senses[word] = gold_candidate(frame, kept, window, self.examples.lexicon)
        return example


class MixedSentences:
    """A data set of the gold sentences, followed by those that the teacher labelled."""

    def __init__(self, gold: datasets.Dataset, taught: TeacherLabelledSentences) -> None:
        self.gold, self.taught = gold, taught

    def __len__(self) -> int:
        return len(self.gold) + len(self.taught)

    def __getitems__(self, indices: Sequence[int]) -> list[Example]:
        first = len(self.gold)
        gold = [self.gold[index] for index in indices if index < first]
        return gold + self.taught.read([index - first for index in indices if index >= first])


def tag_targets(examples: Sequence[Example], tag_ids: dict[str, int]) -> Tensor:
    """Return the teacher's probabilities, (predicates, words, tags), with 0 where it gave none."""
    counts = [example["predicate_marks"].count(1) for example in examples]
    width = max(len(example["predicate_marks"]) for example in examples)
    targets = np.zeros((sum(counts), width, len(tag_ids)), dtype=np.float32)
    for first, example in zip(np.cumsum([0, *counts]), examples, strict=False):
        for row, frame in enumerate(example.get("tag_scores", []), first):
            for word, scores in enumerate(frame):
                for tag, score in scores.items():
                    if tag in tag_ids:  # A thinned student lacks the rarest roles.
                        targets[row, word, tag_ids[tag]] = score
    return torch.from_numpy(targets)


def _parse(line: bytes, path: Path) -> Record:
    try:
        return cast(Record, dict(json.loads(line)))
    except (TypeError, ValueError):
        raise InputError(f"{path} is damaged: delete it, and the teacher labels it again") from None
