"""Turns records into examples, one for each window of a sentence, and pads those into batches."""

from bisect import insort
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain
from operator import itemgetter
from typing import Any, cast

import numpy as np

from ..arrays import UNKNOWN, Batch, Candidate, Example, Integers
from ..heads.table import word_label_keys
from ..language_codes import language_of
from ..options import Options, Source
from ..schema import Frame, Record
from ..tags import bio_tags
from ..text.spelling import spelling
from .labels import window_heads, window_labels
from .lexicon import Lexicon
from .rolesets import NO_SENSE, RolesetTable
from .subwords import Subwords
from .windows import Window, cut_windows

_WORD_INPUTS = ("word_starts", "word_ends", "predicate_marks", "heads")


class ExampleMaker:
    """Holds the tokenizer, the roles and the lexicon of one model.

    `classes` names the classes of each output head that takes them from the training data.
    """

    def __init__(
        self,
        subwords: Subwords,
        roles: Sequence[str],
        lexicon: Lexicon,
        classes: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.subwords, self.lexicon = subwords, lexicon
        self.tag_ids = {tag: index for index, tag in enumerate(bio_tags(roles))}
        self._classes = classes or {}
        self._rolesets = RolesetTable(lexicon, subwords)

    def encode(
        self, records: Sequence[Record], options: Options | None = None, *, labels: bool = False
    ) -> list[list[Example]]:
        """Return each record's examples: one, or several if it is too long for the encoder."""
        options = options or Options()
        subwords = self.subwords.of_words(word for record in records for word in record["words"])
        return [self._examples_of(record, subwords, options, labels) for record in records]

    def _examples_of(
        self, record: Record, subwords: Mapping[str, list[int]], options: Options, labels: bool
    ) -> list[Example]:
        pieces = [subwords[word] for word in record["words"]]
        sizes = list(map(len, pieces))
        marks = _predicate_marks(record, options.predicates)
        given_senses = {
            frame["predicate"]: sense
            for frame in given_frames(record, options.predicates)
            if (sense := frame.get("sense")) and frame.get("spans") is None
        }
        examples = []
        for window in cut_windows(sizes, self.subwords.room):
            ids = chain.from_iterable(pieces[window.start : window.end])
            # Where each word begins in the encoder's input, and where the last one ends.
            bounds = list(
                accumulate(sizes[window.start : window.end], initial=len(self.subwords.prefix))
            )
            candidates = self._candidates(record, window, marks, given_senses)
            example: Example = {
                "window": list(window),
                "input_ids": [*self.subwords.prefix, *ids, *self.subwords.suffix],
                "word_starts": bounds[:-1],
                "word_ends": bounds[1:],
                "predicate_marks": window.keep_middle(marks, 0),
                "heads": window_heads(record, window, options.heads != "predicted"),
                "constituents": [
                    [start - window.start, end - window.start]
                    for start, end in record.get("constituents") or []
                    if window.start <= start and end <= window.end
                ],
                "candidates": candidates,
            }
            if labels:
                targets = window_labels(
                    record, window, candidates, self.tag_ids, self._classes, self.lexicon
                )
                example |= cast(Example, targets)
            examples.append(example)
        return examples

    def collate(self, examples: Sequence[Example]) -> Batch:
        ids = [example["input_ids"] for example in examples]
        rows: Any = examples
        batch = {
            "input_ids": pad(ids, self.subwords.padding_id),
            "attention_mask": pad([[1] * len(subwords) for subwords in ids], 0),
            **{key: pad([row[key] for row in rows], 0) for key in _WORD_INPUTS},
        }
        phrases = [example["constituents"] for example in examples]
        bounds = pad([[bound for phrase in row for bound in phrase] for row in phrases], 0)
        batch["constituents"] = bounds.reshape(len(examples), bounds.shape[1] // 2, 2)
        if "labels" in examples[0]:
            batch |= {
                key: pad([row[key] for row in rows], UNKNOWN) for key in word_label_keys().values()
            }
            batch["labels"] = _pad_tags(examples, batch["heads"].shape[1])
        return cast(Batch, batch | self._sense_inputs(examples))

    def _candidates(
        self, record: Record, window: Window, marks: list[int], given_senses: dict[int, str]
    ) -> list[Candidate]:
        """List the senses of each possible predicate. One in `given_senses` gets only that one."""
        words = list(map(spelling, record["words"][window.start : window.end]))
        may_be_predicate = window.keep_middle(marks, 0)
        lexicon = self.lexicon.of_language(language_of(record, self.lexicon.default_language))
        kept = lexicon.candidates(words)
        if not all(may_be_predicate):
            kept = [candidate for candidate in kept if may_be_predicate[candidate[0]]]
        for position, name in given_senses.items():
            if window.middle_start <= position < window.middle_end:
                kept = _with_given_sense(kept, position - window.start, self.lexicon.index(name))
        return kept

    def _sense_inputs(self, examples: Sequence[Example]) -> dict[str, Integers]:
        """Put all candidates into one array, and describe each distinct sense once."""
        listed = [example["candidates"] for example in examples]
        fields = np.fromiter(chain.from_iterable(chain(*listed)), dtype=np.int64)
        sentences = np.repeat(np.arange(len(listed)), list(map(len, listed)))
        candidates = np.column_stack([sentences, fields.reshape(-1, 4)])
        senses, sense_rows = np.unique(candidates[:, 3], return_inverse=True)
        candidates[:, 3] = 1 + sense_rows
        return {"candidates": candidates} | self._rolesets.arrays([NO_SENSE, *senses.tolist()])


def _with_given_sense(
    candidates: list[Candidate], given_word: int, given_sense: int | None
) -> list[Candidate]:
    """Leave the word only this sense. With None, it is one that the lexicon lacks."""
    kept = [
        (word, partner, sense, parts)
        for word, partner, sense, parts in candidates
        if word != given_word or sense == given_sense
    ]
    if given_sense is not None and all(word != given_word for word, *_ in kept):
        insort(kept, (given_word, given_word, given_sense, 0), key=itemgetter(0))
    return kept


def given_frames(record: Record, predicates: Source) -> list[Frame]:
    return [] if predicates == "predicted" else record.get("frames") or []


def _predicate_marks(record: Record, source: Source) -> list[int]:
    """Mark each word as a predicate (1), as no predicate (0), or as `UNKNOWN`."""
    is_listed = source != "predicted" and record.get("frames") is not None
    finds_more = not is_listed or (source is None and record.get("partial"))
    marks = [UNKNOWN if finds_more else 0] * len(record["words"])
    for frame in given_frames(record, source):
        marks[frame["predicate"]] = 1
    return marks


def pad(rows: Sequence[Sequence[int]], padding: int) -> Integers:
    lengths = list(map(len, rows))
    array = np.full((len(rows), max(lengths)), padding, dtype=np.int64)
    is_filled = np.arange(array.shape[1]) < np.array(lengths)[:, None]
    array[is_filled] = np.fromiter(chain.from_iterable(rows), np.int64, sum(lengths))
    return array


def _pad_tags(examples: Sequence[Example], words: int) -> Integers:
    frames = max(1, *(len(example["labels"]) for example in examples))
    labels = np.full((len(examples), frames, words), UNKNOWN, dtype=np.int64)
    for row, example in zip(labels, examples, strict=True):
        if tags := example["labels"]:
            row[: len(tags), : len(tags[0])] = tags
    return labels
