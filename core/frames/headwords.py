"""Finds the head words of spans in a dependency tree."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from ..errors import InputError
from ..schema import Frame, Record, Span, argument_kind, without
from ..tags import is_predicate_role

# These keys describe a whole span, and would be wrong for one word of it.
_PHRASE_KEYS = ("text", "char_start", "char_end", "head", "parties")


def with_head_arguments(record: Record, place: str = "a record") -> Record:
    """Return a copy whose roles are on head words, and which has no `V`.

    As in Universal PropBank, a span's role goes to every word of it whose head lies outside it.
    So a span that is not one subtree gives its role to several words. An error names the `place`.
    """
    converted: Record = {**record, "argument_kind": "heads"}
    if frames := record.get("frames"):
        converted["frames"] = [_on_head_words(frame, record, place) for frame in frames]
    return converted


def _on_head_words(frame: Frame, record: Record, place: str) -> Frame:
    if not frame.get("spans"):
        return frame
    arguments = [span for span in frame["spans"] if not is_predicate_role(span["role"])]
    if argument_kind(record) == "heads":
        return frame | {"spans": arguments}
    if not record.get("heads"):
        raise InputError(
            f"{place} has no dependency tree, which turns spans into head words: "
            "`sgsrl convert --heads_from` adds one"
        )
    spans = [
        cast(Span, without(span, *_PHRASE_KEYS)) | {"start": word, "end": word + 1}
        for span in arguments
        for word in _top_words(record["heads"], span["start"], span["end"])
    ]
    return cast(Frame, without(frame, "raw_tags")) | {"spans": spans}


def span_head(heads: Sequence[int], start: int, end: int) -> int:
    """Return the position, from 0, of the span's head word. `heads` count from 1.

    If the span is not a subtree, several of its words have heads outside it. We take the one with
    the most words of the span below it. A tie goes to the highest in the tree, then to the last.
    """
    tops = _top_words(heads, start, end)
    if len(tops) == 1:
        return tops[0]
    top_of = {top: top for top in tops}
    sizes = Counter(_climb(heads, word, top_of, step=0) for word in range(start, end))
    depths = {-1: 0}
    return max(tops, key=lambda top: (sizes[top], -_climb(heads, top, depths, step=1), top))


def _top_words(heads: Sequence[int], start: int, end: int) -> list[int]:
    return [word for word in range(start, end) if not start < heads[word] <= end]


def _climb(heads: Sequence[int], word: int, known: dict[int, int], *, step: int) -> int:
    """Return the value of the nearest known ancestor, plus `step` for each arc up to it.

    The words on the way are added to `known`, so that all the calls together take linear time.
    """
    path = []
    while word not in known:
        path.append(word)
        word = heads[word] - 1
    for below in reversed(path):
        known[below], word = known[word] + step, below
    return known[word]
