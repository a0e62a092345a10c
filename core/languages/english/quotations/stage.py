"""The stage `speakers`, which makes each frame in a quotation its speaker's claim."""

from collections.abc import Iterable, Iterator
from typing import cast

from ....features.lexicon import Lexicon
from ....schema import Mention, Record, Span, Speaker, Status
from ....text.passages import PlacedSentence
from ..mention_index import identity_of
from .cues import Cue
from .first_person import forget_names, link_to_speaker, speaker_mention
from .speakers import FIRST_PERSON, find_quotations

_QUOTED_STATUS: dict[Status | None, Status] = {"fact": "claimed", "untrue": "denied"}


def mark_speakers(records: Iterable[Record], _: Lexicon) -> Iterator[Record]:
    for passage, quotations in find_quotations(records):
        for sentence in passage.sentences:
            forget_names(sentence)
        for quotation in quotations:
            cue, speaker = quotation.cue, speaker_mention(quotation.cue)
            if quotation.label:
                _clear_label(passage.sentence_at(quotation.label.start), len(quotation.label))
            for piece in quotation.pieces:
                for sentence in passage.sentences_in(piece):
                    quoted = sentence.part_of(piece)
                    _attribute(sentence, quoted, cue, speaker)
                    if cue and speaker:
                        link_to_speaker(sentence, quoted, cue, speaker)
        yield from (sentence.record for sentence in passage.sentences)


def _attribute(
    sentence: PlacedSentence, quoted: range, cue: Cue | None, speaker: Mention | None
) -> None:
    """Give the quoted frames their speaker. A source inside the quotation is nearer, and stays."""
    for frame in (frame for position, frame in sentence.frames.items() if position in quoted):
        source = frame.get("source")
        is_nearer = source and source.get("start") in quoted and source["text"] not in FIRST_PERSON
        if cue and cue.speaker and not is_nearer:
            frame["source"] = source = _as_source(
                cue.speaker, cue.sentence, cue.sentence is sentence
            )
            if cue.sentence.record.get("mentions") is not None:
                source.update(cast(Speaker, identity_of(speaker)))
        if status := _QUOTED_STATUS.get(frame.get("status")):
            frame["status"] = status


def _as_source(speaker: Speaker, sentence: PlacedSentence, is_in_same_sentence: bool) -> Speaker:
    located = sentence.locate(range(speaker["start"], speaker["end"]))
    return speaker | located if is_in_same_sentence else located


def _clear_label(sentence: PlacedSentence, length: int) -> None:
    """Take a transcript's label, which is the sentence's first words, out of the frames."""
    if "predicates" not in (sentence.record.get("predicted") or []):
        return  # The caller gave these frames, and may score them against a corpus.
    frames = [frame for frame in sentence.frames.values() if frame["predicate"] >= length]
    sentence.record["frames"] = frames
    for frame in frames:
        frame["spans"] = [span for span in frame["spans"] if span.get("head", length) >= length]
        for span in (span for span in frame["spans"] if span["start"] < length):
            span["start"] = length
            span.update(cast(Span, sentence.locate(range(length, span["end"]))))
        if (parent := frame.get("parent")) is not None and parent < length:
            frame["parent"] = frame["parent_role"] = None
