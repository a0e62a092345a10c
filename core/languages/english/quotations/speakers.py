"""Joins quoted pieces into quotations, and carries speakers from one sentence to the next."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ....schema import Record
from ....text.passages import Passage, split_passages
from .attribution import MIN_QUOTED_WORDS, CueChooser
from .cues import Cue
from .marks import STOPS, find_pieces
from .transcripts import find_turns
from .verbs import CONVERSING, SPEAKING

_BEFORE_A_TITLE = re.compile(
    "(?:en|sub)?titled|called|named|nicknamed|dubbed|known|headlined|song|single|album|book|novel"
    "|film|movie|show|play|poem|series|episode|essay|term|word|phrase"
)
_LOWER_CASE_IN_TITLES = re.compile(r"an?|the|and|or|of|in|on|at|to|for|from|with|by|is|n?['’]\w+")
_SIGNS_OF_DIALOGUE = {"?", "!", "you", "You", "Yes", "No", "Oh", "Well"}
FIRST_PERSON = {"I", "we", "We"}
_THIRD_PERSON = {"he", "He", "she", "She", "him", "his", "His", "her", "Her"}
_MIN_SHARE_IN_DIALOGUE = 0.4  # Of the quotations, so many have one of those signs.


@dataclass
class Quotation:
    """What one speaker says in one go. Positions count the words of the passage."""

    pieces: list[range]
    cue: Cue | None
    is_embedded: bool = False  # It is only a part of the writer's own clause.
    label: range = range(0)  # The words of a transcript's `Priya:`.


def find_quotations(records: Iterable[Record]) -> Iterator[tuple[Passage, list[Quotation]]]:
    """Yield each passage of a document, with its quotations. Outer ones precede those inside."""
    speaking = None
    for passage in split_passages(records):
        turns = list(find_turns(passage, speaking))
        speaking = turns[-1].cue if turns and turns[-1].words.stop == len(passage.words) else None
        spoken = [Quotation([turn.words], turn.cue, label=turn.label) for turn in turns if turn.cue]
        yield passage, spoken + _marked_quotations(passage, spoken)


def _marked_quotations(passage: Passage, turns: list[Quotation]) -> list[Quotation]:
    """Return the quotations in marks. One inside another, or inside a turn, needs its own cue."""
    in_turns = {word for turn in turns for word in turn.pieces[0]}
    pieces = find_pieces(passage)
    chooser = CueChooser(passage, pieces)
    outer: list[Quotation] = []
    nested: list[Quotation] = []
    for piece in pieces:
        is_embedded = _is_embedded(passage, piece)
        quotation = Quotation([piece], chooser.beside(piece, is_embedded), is_embedded)
        speaker = quotation.cue and quotation.cue.speaker
        if _is_title(passage, quotation):
            continue
        if chooser.depths[piece.start - 1] or piece.start in in_turns:
            if speaker and speaker["text"] not in FIRST_PERSON:  # Or it is the outer speaker's.
                nested.append(quotation)
        elif outer and not is_embedded and _carries_on(passage, outer[-1], quotation):
            outer[-1].pieces.append(piece)
            outer[-1].cue = outer[-1].cue or quotation.cue
        elif quotation.cue or not is_embedded or len(piece) >= MIN_QUOTED_WORDS:
            outer.append(quotation)
    conversational = [
        not _SIGNS_OF_DIALOGUE.isdisjoint(passage.words[piece.start : piece.stop])
        for quotation in outer
        for piece in quotation.pieces
        if not quotation.is_embedded
    ]
    is_dialogue = sum(conversational) > max(1, _MIN_SHARE_IN_DIALOGUE * len(conversational))
    for index, quotation in enumerate(outer):
        earlier = outer[max(index - 2, 0) : index]
        quotation.cue = quotation.cue or _earlier_cue(chooser, quotation, earlier, is_dialogue)
    return outer + nested


def _is_embedded(passage: Passage, piece: range) -> bool:
    """Tell `called it "a joke"` and `"Fair" is his word` from a quotation that is a clause."""
    words, first = passage.words, passage.sentence_at(piece.start - 1)
    is_clause = piece.stop > first.end or any(
        first.start + position in piece and frame.get("pos") in ("VERB", "AUX")
        for position, frame in first.frames.items()
    )
    if piece.start - 1 == first.start:
        return not is_clause and STOPS.isdisjoint(words[piece.stop - 1 : piece.stop + 2])
    is_set_off = words[piece.start - 2] in (",", ":")
    return not (is_set_off or (is_clause and words[piece.start].istitle()))


def _is_title(passage: Passage, quotation: Quotation) -> bool:
    """Tell the name of a work or a thing: by its capitals, or by the word before it."""
    piece, cue = quotation.pieces[0], quotation.cue
    words, sentence = passage.words[piece.start : piece.stop], passage.sentence_at(piece.start - 1)
    is_sentence = piece.start - 1 == sentence.start and piece.stop + 1 >= sentence.end
    if is_sentence or (cue and cue.verb in SPEAKING and not quotation.is_embedded):
        return False
    if piece.start > 1 and _BEFORE_A_TITLE.fullmatch(passage.words[piece.start - 2]):
        return not words[0].islower() or len(piece) < MIN_QUOTED_WORDS
    is_capitalised = all(_LOWER_CASE_IN_TITLES.fullmatch(word) for word in words if word.islower())
    return is_capitalised and sum(word[:1].isupper() for word in words) > 1


def _carries_on(passage: Passage, earlier: Quotation, later: Quotation) -> bool:
    """Tell whether a quotation is reopened in a new paragraph, or only its cue interrupts it."""
    end, mark, cue = earlier.pieces[-1].stop, later.pieces[0].start - 1, earlier.cue
    if end == mark:  # No closing mark lies between them.
        return not (cue and later.cue and cue.speaker != later.cue.speaker)
    last, first = passage.sentence_at(end), passage.sentence_at(mark)
    return (
        cue is not None
        and cue.sentence is last
        and end < cue.place
        and (first is last or (mark == last.end and first.paragraph == last.paragraph))
        and later.cue in (None, cue)
    )


def _earlier_cue(
    chooser: CueChooser, quotation: Quotation, earlier: list[Quotation], is_dialogue: bool
) -> Cue | None:
    """Find who speaks a quotation that stands alone, from the sentences before it."""
    passage, mark = chooser.passage, quotation.pieces[0].start - 1
    sentence = passage.sentence_at(mark)
    if sentence.start == 0 or (mark > sentence.start and not quotation.is_embedded):
        return None
    previous = passage.sentence_at(sentence.start - 1)
    is_same_paragraph = passage.has_paragraphs and previous.paragraph == sentence.paragraph
    if not is_same_paragraph and not is_dialogue and _is_claimed_later(chooser, quotation):
        return None
    if earlier and earlier[-1].pieces[-1].stop >= previous.start and not earlier[-1].is_embedded:
        cue, end = earlier[-1].cue, earlier[-1].pieces[-1].stop
        was_asked = passage.words[end - 1] == "?" or (cue and cue.verb in CONVERSING)
        if is_same_paragraph:  # Two quotations that touch are by two people.
            return cue if end < mark - 1 else None
        if quotation.is_embedded or not (is_dialogue or was_asked):
            return cue
        return _alternating_cue(passage, earlier)
    may_be_reported = is_same_paragraph or not (is_dialogue or quotation.is_embedded)
    if may_be_reported and (cue := chooser.reporter(previous)):
        return cue
    # In `Tom frowned. "I lost it."` Tom speaks, but not in `Tom died. "I miss him."`
    words = set(passage.words[mark : quotation.pieces[0].stop])
    is_personal = is_dialogue or (words & FIRST_PERSON and not words & _THIRD_PERSON)
    is_after_action = is_same_paragraph and is_personal and not quotation.is_embedded
    return chooser.actor(previous) if is_after_action else None


def _is_claimed_later(chooser: CueChooser, quotation: Quotation) -> bool:
    """Tell whether the next sentence of the paragraph has a speaker, who may be a new one."""
    passage, piece = chooser.passage, quotation.pieces[-1]
    last = passage.sentence_at(piece[-1])
    return passage.has_paragraphs and any(
        sentence.paragraph == last.paragraph and sentence.words[cue.head] not in _THIRD_PERSON
        for sentence in passage.sentences_in(range(last.end, last.end + 1))
        for cue in chooser.cues(sentence, 0)
    )


def _alternating_cue(passage: Passage, earlier: list[Quotation]) -> Cue | None:
    """When two people take turns, the next turn is that of the one who spoke before the last."""
    first, second = earlier[0], earlier[-1]
    are_adjacent = second.pieces[0].start - 1 == passage.sentence_at(first.pieces[-1].stop).end
    names = {cue.speaker["text"] for cue in (first.cue, second.cue) if cue and cue.speaker}
    return first.cue if are_adjacent and len(names) == 2 else None
