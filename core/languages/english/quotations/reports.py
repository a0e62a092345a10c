"""Finds indirect reports, such as `Jo said that the plan had failed`."""

from collections.abc import Iterator

from ....syntax import positions_of
from ....text.passages import Passage
from .cues import Cue, find_cues
from .speakers import Quotation
from .verbs import SPEAKING

_LEADING = {("that", "mark"), (",", "punct")}  # These words, with their relations, say nothing.


def find_reports(passage: Passage, quotations: list[Quotation]) -> Iterator[Quotation]:
    """Yield the writer's reports, less those that hold nothing but a direct quotation."""
    quoted = {word for quotation in quotations for piece in quotation.pieces for word in piece}
    # The cues that stand beside a whole quotation have no other report to make.
    direct = {
        cue.place
        for quotation in quotations
        if (cue := quotation.cue) and not quotation.is_embedded
        if cue.sentence.end >= quotation.pieces[0].start
    }
    for sentence in passage.sentences:
        for cue in find_cues(sentence):
            pieces = [
                range(sentence.start + words.start, sentence.start + words.stop)
                for words in _reported_words(cue)
            ]
            is_writers = any(
                word not in quoted and passage.words[word].isalnum()
                for piece in pieces
                for word in piece
            )
            if cue.speaker and is_writers and cue.place not in direct and cue.place not in quoted:
                yield Quotation(pieces, cue)


def _reported_words(cue: Cue) -> list[range]:
    """Return the pieces of the clause that the cue reports, without `that` or outer commas."""
    sentence = cue.sentence
    if cue.verb == "according to":
        clause, aside = sentence.extent(sentence.heads[cue.head]), sentence.extent(cue.head)
        pieces = [range(max(clause.start, 0), aside.start), range(aside.stop, clause.stop)]
    else:
        was_said = sentence.frames[cue.position].get("status") not in ("open", "untrue", "denied")
        spans = [span for span in cue.contents if span["role"].endswith("ARG1")]
        is_clause = any(sentence.is_clause(span["head"]) for span in spans if "head" in span)
        is_report = cue.verb in SPEAKING and was_said and is_clause
        pieces = [positions_of(span) for span in spans if is_report]
    trimmed = []
    for piece in pieces:
        while piece and (sentence.words[piece[0]], sentence.relations[piece[0]]) in _LEADING:
            piece = piece[1:]
        while piece and sentence.words[piece[-1]] in (",", "."):
            piece = piece[:-1]
        trimmed.append(piece)
    return list(filter(None, trimmed))
