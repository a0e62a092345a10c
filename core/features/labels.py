"""What one window of a labelled sentence teaches: its tags, tree, predicates and senses."""

from collections.abc import Mapping, Sequence

from ..arrays import CERTAIN, UNKNOWN, Candidate, Labels
from ..schema import PARTS_OF_SPEECH, Frame, Record, Span
from ..tags import is_predicate_role, spans_to_tags
from .lexicon import Lexicon
from .windows import Window

# The first has a row of tags for each frame. The others have one value for each word.
LABELS = tuple(Labels.__annotations__)

_OUTSIDE = -1  # A head beyond the window.


def window_labels(
    record: Record,
    window: Window,
    candidates: Sequence[Candidate],
    tag_ids: Mapping[str, int],
    relation_ids: Mapping[str, int],
    lexicon: Lexicon,
) -> Labels:
    length = window.end - window.start
    is_complete = record.get("frames") is not None and not record.get("partial")
    predicates = window.owned([0 if is_complete else UNKNOWN] * len(record["words"]), UNKNOWN)
    senses, parts, tags = [UNKNOWN] * length, [UNKNOWN] * length, []
    happened = [UNKNOWN] * length
    relations = (record.get("relations") or [""] * window.end)[window.start : window.end]
    for frame in sorted(record.get("frames") or [], key=lambda frame: frame["predicate"]):
        if window.own_start <= frame["predicate"] < window.own_end:
            word = frame["predicate"] - window.start
            predicates[word] = 1
            own = [candidate for candidate in candidates if candidate.word == word]
            senses[word] = right_candidate(frame, own, window, lexicon)
            if frame.get("pos") in PARTS_OF_SPEECH:
                parts[word] = PARTS_OF_SPEECH.index(frame["pos"])
            if frame.get("happened") is not None:
                happened[word] = round(CERTAIN * frame["happened"])
            tags.append(_tags(frame, window, tag_ids))
    return {
        "labels": tags,
        "head_labels": window_heads(record, window, True),
        "predicate_labels": predicates,
        "sense_labels": senses,
        "pos_labels": parts,
        "relation_labels": [relation_ids.get(relation, UNKNOWN) for relation in relations],
        "happened_labels": happened,
    }


def window_heads(record: Record, window: Window, wanted: bool) -> list[int]:
    if not wanted or record.get("heads") is None:
        return [UNKNOWN] * (window.end - window.start)
    return [
        head - window.start if window.start < head <= window.end else _OUTSIDE if head else 0
        for head in record["heads"][window.start : window.end]
    ]


def right_candidate(
    frame: Frame, candidates: Sequence[Candidate], window: Window, lexicon: Lexicon
) -> int:
    """Return the rank of the candidate with the frame's sense and, if one has it, its particle."""
    in_v = {
        position - window.start
        for span in frame.get("spans") or []
        if is_predicate_role(span["role"])
        for position in range(span["start"], span["end"])
    }
    fits = {
        rank: (candidate.partner in in_v, candidate.partner != candidate.word)
        for rank, candidate in enumerate(candidates)
        if lexicon.senses[candidate.sense] == frame.get("sense")
    }
    return max(fits, key=fits.__getitem__, default=UNKNOWN)


def _tags(frame: Frame, window: Window, tag_ids: Mapping[str, int]) -> list[int]:
    length = window.end - window.start
    if frame.get("spans") is None:
        return [UNKNOWN] * length
    visible: list[Span] = [
        {
            "role": span["role"],
            "start": max(span["start"] - window.start, 0),
            "end": min(span["end"] - window.start, length),
        }
        for span in frame["spans"]
        if span["start"] < window.end and span["end"] > window.start
    ]
    return [tag_ids.get(tag, 0) for tag in spans_to_tags(visible, length)]
