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
from ..languages.registry import get_language
from ..options import Decoding
from ..schema import PARTS_OF_SPEECH, Frame, Record, Span
from ..settings import Settings
from ..tags import CORE_ROLES, bio_tags, core_number, is_predicate_role, path_spans
from ..text.spelling import spelling


@dataclass(frozen=True)
class Decisions:
    """What was settled for a batch before its emissions were scored, and by which model."""

    settings: Settings
    crf: Mapping[str, Floats]
    batch: Batch
    choices: Choices


class Passage(NamedTuple):
    """A sentence's words, and the window of them that one row of a batch holds."""

    words: list[str]
    window: Window


def passages_of(records: Sequence[Record], encoded: Sequence[Sequence[Example]]) -> list[Passage]:
    """Return one for each of the records' examples, in order."""
    return [
        Passage(record["words"], Window(*example["window"]))
        for record, examples in zip(records, encoded, strict=True)
        for example in examples
    ]


class Labelled(NamedTuple):
    """What the model made of one window. Positions in the frames are the whole sentence's."""

    window: Window
    frames: list[Frame]
    heads: list[int] | None  # None unless the model parsed it.
    relations: list[str] | None


class FrameReader:
    def __init__(self, settings: Settings, crf: Mapping[str, Floats], lexicon: Lexicon) -> None:
        self.settings, self.lexicon = settings, lexicon
        self.language = get_language(settings.language)
        self.transitions = Transitions.from_weights(crf)
        penalties = {"learnt": 0.0, "penalised": settings.bio_penalty, "forbidden": None}
        self.as_trained = Transitions.from_weights(crf, penalty=penalties[settings.bio_transitions])
        self.tags = bio_tags(settings.roles)
        self.is_v = np.array([is_predicate_role(tag[2:]) for tag in self.tags])
        self.tag_ids = {tag: index for index, tag in enumerate(self.tags)}
        numbers = np.array([core_number(tag[2:]) for tag in self.tags])
        self.core_tags = numbers == np.arange(CORE_ROLES)[:, None]  # (core roles, tags)
        self.bare_senses = [i for i in map(lexicon.index, settings.bare_senses) if i is not None]

    def read(
        self,
        passages: Sequence[Passage],
        batch: Batch,
        choices: Choices,
        emissions: Floats,
        decoding: Decoding,
    ) -> list[Labelled]:
        """Return one result for each row of the batch. `emissions` is (predicates, words, tags)."""
        labelled = []
        for row, (_, window) in enumerate(passages):
            words, relations = slice(window.end - window.start), None
            was_parsed = batch["heads"][row, 0] == UNKNOWN and choices.heads[row, 0] != UNKNOWN
            heads = choices.heads[row, words].tolist() if was_parsed else None
            if choices.relations is not None:
                relations = [
                    self.settings.relations[i] for i in choices.relations[row, words].tolist()
                ]
            labelled.append(Labelled(window, [], heads, relations))
        if not len(emissions):
            return labelled

        senses = [
            None if sense == NO_SENSE else self.lexicon.senses[sense]
            for sense in batch["sense_ids"][choices.sense_rows].tolist()
        ]
        lengths = choices.lengths[choices.sentence_of]
        emissions = self._settled(emissions, batch, choices)
        allowed = self._allowed(emissions, choices, senses, decoding)
        decoder = Decoder(self.settings.roles, self.transitions, decoding)
        tags = _decode(decoder, allowed, batch, choices)
        probabilities = np.exp(span_log_probabilities(self.transitions, allowed, tags, lengths))
        scores = calibrated(probabilities, self.settings.span_calibration)
        own_passages = [passages[sentence] for sentence in choices.sentence_of.tolist()]
        raw = best_tags(self.as_trained, emissions, lengths) if decoding.raw_tags else None
        extras = self.extra_keys(own_passages, allowed, lengths)

        for row, passage in enumerate(own_passages):
            words, (start, end, _, _) = passage
            frame = self._predicate(passage, choices, row, senses[row])
            frame["spans"] = self._spans(passage, tags[row].tolist(), scores[row], decoder)
            if end - start < len(words):
                frame["window"] = [start, end]
            if raw is not None:
                seen = [self.tags[tag] for tag in raw[row, : end - start]]
                frame["raw_tags"] = ["O"] * start + seen + ["O"] * (len(words) - end)
            cast(Any, frame).update({key: values[row] for key, values in extras.items()})
            labelled[choices.sentence_of[row]].frames.append(frame)
        return labelled

    def extra_keys(
        self, passages: Sequence[Passage], emissions: Floats, lengths: Integers
    ) -> dict[str, list[Any]]:
        """A subclass may give each frame more keys. All that goes in and out is by predicate."""
        return {}

    def _settled(self, emissions: Floats, batch: Batch, choices: Choices) -> Floats:
        """Leave a bare predicate only one path: `V` on itself."""
        is_bare = np.isin(batch["sense_ids"][choices.sense_rows], self.bare_senses)
        if not len(rows := np.flatnonzero(is_bare)):
            return emissions
        tags = np.zeros((len(rows), emissions.shape[1], 1), dtype=np.int64)
        tags[np.arange(len(rows)), choices.positions[rows]] = self.tag_ids["B-V"]
        settled = emissions.copy()
        settled[rows] = IMPOSSIBLE * (tags != np.arange(len(self.tags)))
        return settled

    def _allowed(
        self, emissions: Floats, choices: Choices, senses: list[str | None], decoding: Decoding
    ) -> Floats:
        """Rule out the tags that contradict the predicate's place or its sense."""
        barred, rows = np.float32(IMPOSSIBLE), np.arange(len(emissions))
        lacks = np.zeros((len(rows), CORE_ROLES), dtype=bool)
        fixed = []  # Each a row, a word and its tag.
        for row, sense in enumerate(senses if decoding.follow_roleset else []):
            if sense is not None:
                lacks[row, list(self.lexicon.lacks(sense))] = True
                wanted = self._v_tags(choices.positions.item(row), choices.partners.item(row))
                fixed += [(row, *pair) for pair in wanted.items()]
        own, words, tags = np.array(fixed, dtype=np.int64).reshape(-1, 3).T
        is_barred = lacks @ self.core_tags
        is_barred[own] |= self.is_v
        allowed: Floats = emissions + (barred * is_barred)[:, None]
        if self.settings.predicate_in_v:
            allowed[rows, choices.positions] += barred * ~self.is_v
        allowed[own, words] = barred
        allowed[own, words, tags] = 0
        return allowed

    def _v_tags(self, predicate: int, partner: int) -> dict[int, int]:
        """Give the predicate and its sense's particle their tags, if the model has such tags."""
        wanted = {partner: "I-V" if partner == predicate + 1 else "B-C-V", predicate: "B-V"}
        if not (self.settings.predicate_in_v and self.tag_ids.keys() >= {*wanted.values()}):
            return {}
        return {word: self.tag_ids[tag] for word, tag in wanted.items()}

    def _predicate(self, passage: Passage, choices: Choices, row: int, sense: str | None) -> Frame:
        words, window = passage
        position, partner = (
            window.start + int(p[row]) for p in (choices.positions, choices.partners)
        )
        frame: Frame = {"predicate": position}
        if self.lexicon.senses:
            frame["sense"] = sense
        if sense is not None and self.settings.reads_lexicon:
            frame["sense_score"] = round(choices.sense_scores.item(row), 4)
        if sense is not None and (roleset := self.lexicon.roleset(sense)):
            frame["definition"] = roleset.definition
        if choices.parts_of_speech is not None:
            pos = PARTS_OF_SPEECH[choices.parts_of_speech[row]]
            particle = None if partner == position else spelling(words[partner])
            frame["lemma"] = self.lexicon.lemma(
                spelling(words[position]), self.language, pos, sense, particle
            )
            frame["pos"] = pos
        if choices.happened is not None:
            frame["happened"] = round(choices.happened.item(row), 4)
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


def _decode(decoder: Decoder, emissions: Floats, batch: Batch, choices: Choices) -> Integers:
    test, sentence_of = decoder.decoding.parse_test, choices.sentence_of

    @functools.cache
    def agreement(sentence: int) -> Agreement:
        return agreeing_spans(test, choices.heads[sentence], batch["constituents"][sentence])

    frames_in_sentence = np.bincount(sentence_of)[sentence_of]
    lengths = choices.lengths[sentence_of]
    return decoder(emissions, lengths, frames_in_sentence, lambda row: agreement(sentence_of[row]))
