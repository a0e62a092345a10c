"""Pairs quotation marks, and tells them from apostrophes and from stray marks."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ....text.passages import Passage, PlacedSentence

_OPENS = dict.fromkeys(("“", "„", "``", "«", "‘", "`"), True) | dict.fromkeys("”»’", False)
_SINGLE = {"'", "‘", "’", "`"}
MARKS = {*_OPENS, '"', "''", "'"}
STOPS = {",", ".", "?", "!"}

# A mark is taken to be unclosed if no other closes it within so many paragraphs and words.
_MAX_PARAGRAPHS = 3
_MAX_WORDS = 1000
# An unclosed mark holds the rest of its paragraph up to this length, and else only its sentence.
_MAX_UNCLOSED_WORDS = 100
_MAX_DEPTH = 4


class _Mark(NamedTuple):
    position: int
    sentence: PlacedSentence
    is_single: bool
    opens: bool | None  # It is None where only the earlier marks can tell.


def find_pieces(passage: Passage) -> list[range]:
    """Return the quoted pieces in order. Any two lie apart, or else one lies inside the other."""
    pieces: list[range] = []
    waiting: list[_Mark] = []  # The marks that have opened and not closed, the innermost last.
    for mark in _without_apostrophes(passage):
        alike = [depth for depth, other in enumerate(waiting) if other.is_single == mark.is_single]
        is_reopened = 0 in alike and mark.opens and mark.position == mark.sentence.start
        if waiting and (is_reopened or _is_too_far(waiting[0], mark)):
            pieces += _unclosed_piece(passage, waiting[0], mark if is_reopened else None, pieces)
            waiting, alike = [], []
        if alike and not mark.opens:
            pieces.append(range(waiting[alike[-1]].position + 1, mark.position))
            del waiting[alike[-1] :]
        elif mark.opens is not False and len(waiting) < _MAX_DEPTH:
            waiting.append(mark)
    if waiting:
        pieces += _unclosed_piece(passage, waiting[0], None, pieces)
    return sorted(filter(None, pieces), key=lambda piece: piece.start)


def _is_too_far(opening: _Mark, mark: _Mark) -> bool:
    """Tell whether we should give up waiting for the opening mark to be closed."""
    paragraphs = mark.sentence.paragraph - opening.sentence.paragraph
    is_unclosed = paragraphs > 0 and (opening.is_single or (mark.opens and not mark.is_single))
    return bool(
        is_unclosed or paragraphs > _MAX_PARAGRAPHS or mark.position - opening.position > _MAX_WORDS
    )


def _unclosed_piece(
    passage: Passage, mark: _Mark, reopening: _Mark | None, closed: list[range]
) -> list[range]:
    """Return what an unclosed mark quotes, which is nothing if the mark looks like a stray one."""
    start = mark.position + 1
    end = min(passage.paragraph_end(mark.position), start + _MAX_WORDS)
    has_capital = "".join(passage.words[start : start + 1]).istitle()
    if reopening and (reopening.position == end or (reopening.position < end and has_capital)):
        return [range(start, reopening.position)]
    if mark.is_single or not has_capital:
        return []
    is_short = passage.has_paragraphs and end - start <= _MAX_UNCLOSED_WORDS
    end = end if is_short else mark.sentence.end
    inner_ends = [piece.stop + 1 for piece in closed if start < piece.start <= end]
    return [range(start, max([end, *inner_ends]))]


def _without_apostrophes(passage: Passage) -> Iterator[_Mark]:
    """Leave out the mark of `goin'` in `'I am goin' home,' she said`: a surer one follows it."""
    marks = [
        _Mark(sentence.start + index, sentence, word in _SINGLE, _opens(sentence, index))
        for sentence in passage.sentences
        for index, word in enumerate(sentence.words)
        if word in MARKS and not _is_possessive(sentence, index)
    ]
    for mark, following in pairwise([*marks, *marks[-1:]]):
        is_overruled = (
            all(other.is_single and not other.opens for other in (mark, following))
            and passage.words[mark.position - 1].isalpha()
            and passage.words[following.position - 1] in STOPS
        )
        if not is_overruled:
            yield mark


def _is_possessive(sentence: PlacedSentence, index: int) -> bool:
    is_after_s = sentence.words[index] in "'’" and sentence.words[index - 1].endswith("s")
    return is_after_s and sentence.relations[index] == "case"


def _opens(sentence: PlacedSentence, index: int) -> bool | None:
    """Judge by the spaces beside a mark first, because writers often curl one the wrong way."""
    words, shape = sentence.words, _OPENS.get(sentence.words[index])
    if words[index] == "’" or len(words) == 1:
        return shape
    if index in (0, len(words) - 1):
        return index == 0 if shape is None or sentence.bounds else shape
    if not sentence.bounds:
        return shape
    before, (start, end), after = sentence.bounds[index - 1 : index + 2]
    touches_left = before[1] == start and words[index - 1] not in ("(", "[", ":")
    touches_right = after[0] == end and words[index + 1] not in (",", ".", ";", ":", ")", "?", "!")
    may_be_misplaced = words[index - 1] in STOPS and words[index + 1].islower() and touches_right
    return shape if touches_left == touches_right or may_be_misplaced else touches_right
