"""Puts a labelled sentence's words in another order, and carries its tree and frames along."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

from ..schema import Frame, Record, Span
from ..tags import is_continuation


@dataclass(eq=False)
class Added:
    """A new word. It joins each span that held all of the old words `within`."""

    word: str
    head: "int | Added"
    relation: str
    within: tuple[int, ...] = ()
    frame: Frame | None = None  # Its names, if it is a predicate.
    arguments: Sequence[tuple[str, Sequence["int | Added"]]] = ()


Item = int | Added  # A number is an old word's position.


def rearranged(
    record: Record,
    order: Sequence[Item],
    *,
    words: Mapping[int, str] | None = None,
    relations: Mapping[int, str] | None = None,
    arguments: Mapping[int, Sequence[tuple[str, Sequence[Item]]]] | None = None,
    stranded: int | None = None,
) -> Record | None:
    """Return the sentence in this order, with some `words` and `relations` replaced.

    Old predicates may get more `arguments`.
    It is None if a span would come apart, other than by leaving a `stranded` preposition behind.
    """
    places = {item: place for place, item in enumerate(order)}
    added = [item for item in order if isinstance(item, Added)]
    result: Record = {"words": [], "heads": [], "relations": [], "frames": []}
    for item in order:
        if isinstance(item, Added):
            word, head, relation = item.word, item.head, item.relation
        else:
            word = (words or {}).get(item, record["words"][item])
            head = record["heads"][item] - 1
            relation = (relations or {}).get(item, record["relations"][item])
        if head != -1 and head not in places:
            return None
        result["words"].append(word)
        result["heads"].append(places.get(head, -1) + 1)
        result["relations"].append(relation)

    frames: list[tuple[Item, Frame, Sequence[tuple[str, Sequence[Item]]]]] = [
        (item, item.frame, [("V", [item]), *item.arguments]) for item in added if item.frame
    ]
    for frame in record["frames"]:
        pieces = [piece for span in frame["spans"] for piece in _pieces(span, added, stranded)]
        more = (arguments or {}).get(frame["predicate"], ())
        frames.append((frame["predicate"], frame, [*pieces, *more]))
    for predicate, frame, labelled in frames:
        spans: list[Span] = []
        for role, items in labelled:
            own = [places[item] for item in items if item in places]
            if not own or max(own) - min(own) >= len(own):
                return None
            spans.append({"role": role, "start": min(own), "end": max(own) + 1})
        spans.sort(key=itemgetter("start"))
        if predicate not in places or _has_orphan(spans):
            return None
        result["frames"].append(frame | {"predicate": places[predicate], "spans": spans})
    result["frames"].sort(key=itemgetter("predicate"))
    return result | {"partial": True} if record.get("partial") else result


def _pieces(span: Span, added: list[Added], stranded: int | None) -> list[tuple[str, list[Item]]]:
    old = range(span["start"], span["end"])
    items: list[Item] = [*old, *(new for new in added if new.within and {*new.within} <= {*old})]
    if stranded == old[0] and len(old) > 1:
        return [(span["role"], items[1:]), (f"C-{span['role']}", items[:1])]
    return [(span["role"], items)]


def _has_orphan(spans: list[Span]) -> bool:
    """Tell whether a `C-X` has come before its `X`."""
    roles = [span["role"] for span in spans]
    return any(
        is_continuation(role) and role[2:] not in roles[:at] for at, role in enumerate(roles)
    )
