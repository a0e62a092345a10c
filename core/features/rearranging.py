"""Puts a labelled sentence's words in another order, and carries its tree and frames along."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import cast

from ..schema import Frame, Record, Span, without
from ..tags import is_continuation


@dataclass(eq=False)
class Added:
    """A word that the sentence did not have."""

    word: str
    head: "int | Added"
    relation: str
    within: tuple[int, ...] = ()  # The word joins each span that holds all of these old words.
    frame: Frame | None = None  # Its sense, lemma and part of speech, if it is a predicate.
    arguments: Sequence[tuple[str, Sequence["int | Added"]]] = ()  # Each role, with its words.


Item = int | Added  # A number is an old word's position.


def rearranged(
    record: Record,
    order: Sequence[Item],
    *,
    words: Mapping[int, str] | None = None,
    relations: Mapping[int, str] | None = None,
    arguments: Mapping[int, Sequence[tuple[str, Sequence[Item]]]] | None = None,
    stranded: Container[int] = (),
    capitalise: bool = False,
) -> Record | None:
    """Return the sentence in this order, or None if that would break its tree or one of its spans.

    `words` and `relations` replace those at some old positions, and `arguments` adds to the frames
    of old predicates. A span may leave a `stranded` preposition behind, which becomes its `C-`
    span. With `capitalise`, the new first word gets a capital letter.
    """
    positions = {item: position for position, item in enumerate(order)}
    added = [item for item in order if isinstance(item, Added)]
    result: Record = {"words": [], "heads": [], "relations": [], "frames": []}
    for item in order:
        if isinstance(item, Added):
            word, head, relation = item.word, item.head, item.relation
        else:
            word = (words or {}).get(item, record["words"][item])
            head = record["heads"][item] - 1
            relation = (relations or {}).get(item, record["relations"][item])
        if head != -1 and head not in positions:
            return None
        needs_capital = capitalise and not result["words"]
        result["words"].append(word[:1].upper() + word[1:] if needs_capital else word)
        result["heads"].append(positions.get(head, -1) + 1)
        result["relations"].append(relation)

    frames: list[tuple[Item, Frame, Sequence[tuple[str, Sequence[Item]]]]] = [
        (item, item.frame, [("V", [item]), *item.arguments]) for item in added if item.frame
    ]
    for frame in record["frames"]:
        pieces = [piece for span in frame["spans"] for piece in _pieces(span, added, stranded)]
        pieces += (arguments or {}).get(frame["predicate"], ())
        frames.append((frame["predicate"], frame, pieces))
    for predicate, frame, labelled_items in frames:
        spans: list[Span] = []
        for role, items in labelled_items:
            kept = [positions[item] for item in items if item in positions]
            if not kept or max(kept) - min(kept) >= len(kept):  # The span is gone, or has a gap.
                return None
            spans.append({"role": role, "start": min(kept), "end": max(kept) + 1})
        spans.sort(key=itemgetter("start"))
        if predicate not in positions or _has_early_continuation(spans):
            return None
        result["frames"].append(frame | {"predicate": positions[predicate], "spans": spans})
    result["frames"].sort(key=itemgetter("predicate"))
    return result | {"partial": True} if record.get("partial") else result


def with_spans(record: Record, predicate: int, spans: list[Span]) -> Record:
    """Return a copy of the record in which one predicate has these spans."""
    return record | {
        "frames": [
            frame | {"spans": spans} if frame["predicate"] == predicate else frame
            for frame in record["frames"]
        ]
    }


def without_happened(record: Record) -> Record:
    """Return a copy without `happened`, which stops being true when a statement is reworded."""
    frames = [cast(Frame, without(frame, "happened")) for frame in record["frames"]]
    return record | {"frames": frames}


def _pieces(
    span: Span, added: list[Added], stranded: Container[int]
) -> list[tuple[str, Sequence[Item]]]:
    """Return the span's role and words. A stranded preposition makes a second piece."""
    old = range(span["start"], span["end"])
    items: list[Item] = [*old, *(new for new in added if new.within and {*new.within} <= {*old})]
    if old[0] in stranded and len(old) > 1:
        return [(span["role"], items[1:]), (f"C-{span['role']}", items[:1])]
    return [(span["role"], items)]


def _has_early_continuation(spans: list[Span]) -> bool:
    """Tell whether a `C-X` has no `X` before it."""
    roles = [span["role"] for span in spans]
    return any(
        is_continuation(role) and role[2:] not in roles[:index] for index, role in enumerate(roles)
    )
