"""Decodes a batch's emissions into frames, with their senses, spans and probabilities."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np

from ..arrays import IMPOSSIBLE, UNKNOWN, Batch, Example, Floats, Integers
from ..decoding.constraints import Agreement, Decoder, agreeing_spans
from ..decoding.predicates import Choices, calibrated
from ..decoding.probabilities import span_log_probabilities
from ..decoding.viterbi import Transitions, best_tags
from ..features.lexicon import Lexicon
from ..features.rolesets import NO_SENSE
from ..features.windows import Window
from ..heads.base import FrameHead
from ..heads.table import OUTPUT_HEADS
from ..language_codes import language_of
from ..languages.registry import get_language
from ..options import Decoding
from ..passes import Scorer
from ..schema import Frame, Record, Span
from ..settings import Settings
from ..tags import CORE_ROLES, bio_tags, core_number, is_predicate_role, path_spans
from ..text.spelling import spelling
from .glosses import readable_definition


@dataclass(frozen=True)
class Decisions:
    """All that `SgsrlProcessor.decode` needs of a model and a batch, besides the emissions."""

    scorer: Scorer
    batch: Batch
    choices: Choices


class Passage(NamedTuple):
    """A sentence's words and language, and the window that one row of a batch holds."""

    words: list[str]
    window: Window
    language: str


def passages_of(records: Sequence[Record], encoded: Sequence[Sequence[Example]]) -> list[Passage]:
    """Return a passage for each of the records' examples, in order."""
    return [
        Passage(record["words"], Window(*example["window"]), language_of(record))
        for record, examples in zip(records, encoded, strict=True)
        for example in examples
    ]


class Labelled(NamedTuple):
    """The predictions for one window. Positions in its frames count from the sentence's start."""

    window: Window
    frames: list[Frame]
    heads: list[int] | None  # None unless the model parsed it.
    word_values: dict[str, list[Any]]  # From each output head that gives every word a value.
    word_vectors: Floats | None = None  # (words, width), for the linker.


class FrameReader:
    def __init__(self, settings: Settings, crf: Mapping[str, Floats], lexicon: Lexicon) -> None:
        self.settings, self.lexicon = settings, lexicon
        self.transitions = Transitions.from_weights(crf)
        penalties = {"learnt": 0.0, "penalised": settings.bio_penalty, "forbidden": None}
        self.training_transitions = Transitions.from_weights(
            crf, penalty=penalties[settings.bio_transitions]
        )
        self.tags = bio_tags(settings.roles)
        self.is_v = np.array([is_predicate_role(tag[2:]) for tag in self.tags])
        self.tag_ids = {tag: index for index, tag in enumerate(self.tags)}
        numbers = np.array([core_number(tag[2:]) for tag in self.tags])
        self.core_tags = numbers == np.arange(CORE_ROLES)[:, None]  # (core roles, tags)
        self.bare_senses = [
            index for index in map(lexicon.index, settings.bare_senses) if index is not None
        ]

    def read(
        self,
        passages: Sequence[Passage],
        batch: Batch,
        choices: Choices,
        emissions: Floats,
        decoding: Decoding,
    ) -> list[Labelled]:
        """Return one result for each row of the batch. `emissions` is (predicates, words, tags)."""
        word_values = self._decode_heads(choices, np.nonzero(batch["word_ends"]), on_frames=False)
        labelled, first = [], 0
        for row, (_, window, _) in enumerate(passages):
            length = window.end - window.start
            was_parsed = batch["heads"][row, 0] == UNKNOWN and choices.heads[row, 0] != UNKNOWN
            heads = choices.heads[row, :length].tolist() if was_parsed else None
            by_key = {key: values[first : first + length] for key, values in word_values.items()}
            vectors = choices.scores.get("word_vectors")
            labelled.append(
                Labelled(
                    window, [], heads, by_key, None if vectors is None else vectors[row, :length]
                )
            )
            first += length
        if not len(emissions):
            return labelled

        senses = [
            None if sense == NO_SENSE else self.lexicon.senses[sense]
            for sense in batch["sense_ids"][choices.sense_rows].tolist()
        ]
        lengths = choices.lengths[choices.sentence_of]
        allowed = self._allowed(emissions, choices, senses, decoding)
        decoder = Decoder(self.settings.roles, self.transitions, decoding)
        # A predicate whose sense is bare has only one path, which needs no search: `V` on itself.
        is_bare = np.isin(batch["sense_ids"][choices.sense_rows], self.bare_senses)
        tags = np.zeros(emissions.shape[:2], dtype=np.int64)
        tags[is_bare, choices.positions[is_bare]] = self.tag_ids.get("B-V", 0)
        allowed[is_bare] = IMPOSSIBLE * (tags[is_bare, :, None] != np.arange(len(self.tags)))
        raw, probabilities = tags.copy(), np.ones(tags.shape, dtype=np.float32)
        if len(rows := np.flatnonzero(~is_bare)):
            searched = allowed[rows]
            tags[rows] = _decode(decoder, searched, rows, batch, choices)
            probabilities[rows] = np.exp(
                span_log_probabilities(self.transitions, searched, tags[rows], lengths[rows])
            )
            if decoding.raw_tags:
                raw[rows] = best_tags(self.training_transitions, emissions[rows], lengths[rows])
        scores = calibrated(probabilities, self.settings.span_calibration)
        frame_passages = [passages[sentence] for sentence in choices.sentence_of.tolist()]
        predicates = choices.sentence_of, choices.positions
        frame_values = self._decode_heads(choices, predicates, on_frames=True)
        extras = self.extra_keys(frame_passages, allowed, lengths)

        for row, passage in enumerate(frame_passages):
            words, (start, end, _, _), _ = passage
            head_values = {key: values[row] for key, values in frame_values.items()}
            frame = self._new_frame(passage, choices, row, senses[row], head_values)
            frame["spans"] = self._spans(passage, tags[row].tolist(), scores[row], decoder)
            if end - start < len(words):
                frame["window"] = [start, end]
            if decoding.raw_tags:
                raw_tags = [self.tags[tag] for tag in raw[row, : end - start]]
                frame["raw_tags"] = ["O"] * start + raw_tags + ["O"] * (len(words) - end)
            cast(Any, frame).update({key: values[row] for key, values in extras.items()})
            labelled[choices.sentence_of[row]].frames.append(frame)
        return labelled

    def extra_keys(
        self, passages: Sequence[Passage], emissions: Floats, lengths: Integers
    ) -> dict[str, list[Any]]:
        """Let a subclass add keys to frames. Each argument and list has one entry per predicate."""
        return {}

    def _decode_heads(
        self, choices: Choices, words: tuple[Any, ...], *, on_frames: bool
    ) -> dict[str, list[Any]]:
        """Decode the output heads of one kind at `words`, which are sentences and positions."""
        scores, tree_heads = choices.scores, choices.heads[words]
        return {
            head.key: head.decode(scores[head.logits_key][words], tree_heads, self.settings)
            for head in OUTPUT_HEADS
            if head.logits_key in scores and isinstance(head, FrameHead) == on_frames
        }

    def _allowed(
        self, emissions: Floats, choices: Choices, senses: list[str | None], decoding: Decoding
    ) -> Floats:
        """Rule out the tags that contradict the predicate's place or its sense."""
        barred, rows = np.float32(IMPOSSIBLE), np.arange(len(emissions))
        lacks = np.zeros((len(rows), CORE_ROLES), dtype=bool)
        fixed = []  # (row, word, tag) for each word whose tag is known in advance.
        for row, sense in enumerate(senses if decoding.follow_roleset else []):
            if sense is not None:
                lacks[row, list(self.lexicon.lacks(sense))] = True
                wanted = self._v_tags(choices.positions.item(row), choices.partners.item(row))
                fixed += [(row, *pair) for pair in wanted.items()]
        fixed_rows, words, tags = np.array(fixed, dtype=np.int64).reshape(-1, 3).T
        is_barred = lacks @ self.core_tags
        is_barred[fixed_rows] |= self.is_v
        if self.settings.argument_kind == "heads":  # No I- tag may lengthen an argument.
            is_barred[:, self.transitions.dense :] = True
        allowed: Floats = emissions + (barred * is_barred)[:, None]
        if self.settings.predicate_in_v:
            allowed[rows, choices.positions] += barred * ~self.is_v
        allowed[fixed_rows, words] = barred
        allowed[fixed_rows, words, tags] = 0
        return allowed

    def _v_tags(self, predicate: int, partner: int) -> dict[int, int]:
        """Map the predicate and its particle to their tag ids, if the model has those tags."""
        wanted = {partner: "I-V" if partner == predicate + 1 else "B-C-V", predicate: "B-V"}
        if not (self.settings.predicate_in_v and self.tag_ids.keys() >= {*wanted.values()}):
            return {}
        return {word: self.tag_ids[tag] for word, tag in wanted.items()}

    def _new_frame(
        self, passage: Passage, choices: Choices, row: int, sense: str | None, head_values: Any
    ) -> Frame:
        """Return a frame without spans. `head_values` are those that the output heads gave it."""
        words, window, language = passage
        position = window.start + choices.positions.item(row)
        partner = window.start + choices.partners.item(row)
        frame: Frame = {"predicate": position}
        if self.lexicon.senses:
            frame["sense"] = sense
        if sense is not None and self.settings.reads_lexicon:
            frame["sense_score"] = round(choices.sense_scores.item(row), 4)
        if sense is not None and (roleset := self.lexicon.roleset(sense)):
            frame["definition"] = readable_definition(sense, roleset)
        if "pos" in head_values:
            particle = None if partner == position else spelling(words[partner])
            frame["lemma"] = self.lexicon.of_language(language).lemma(
                spelling(words[position]),
                get_language(language),
                head_values["pos"],
                sense,
                particle,
            )
        frame.update(head_values)
        frame["score"] = round(choices.predicate_scores.item(row), 4)
        return frame

    def _spans(
        self, passage: Passage, path: list[int], scores: Floats, decoder: Decoder
    ) -> list[Span]:
        words, start, roles = passage.words, passage.window.start, self.settings.roles
        spans = {span: scores.item(span[2] - 1) for span in path_spans(path, len(roles))}
        likely = decoder.likely(spans, keeps_pieces=self.settings.keeps_pieces)
        return [
            {
                "role": roles[role],
                "start": start + first,
                "end": start + last,
                "text": " ".join(words[start + first : start + last]),
                "score": round(spans[role, first, last], 4),
            }
            for role, first, last in likely
        ]


def _decode(
    decoder: Decoder, emissions: Floats, rows: Integers, batch: Batch, choices: Choices
) -> Integers:
    """Return the best tags of the predicates in `rows`, whose emissions these are."""
    test, sentence_of = decoder.decoding.parse_test, choices.sentence_of[rows]

    @functools.cache
    def agreement(sentence: int) -> Agreement:
        return agreeing_spans(test, choices.heads[sentence], batch["constituents"][sentence])

    frames_in_sentence = np.bincount(choices.sentence_of)[sentence_of]
    lengths = choices.lengths[sentence_of]
    return decoder(emissions, lengths, frames_in_sentence, lambda row: agreement(sentence_of[row]))
