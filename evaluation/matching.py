"""Decides whether arguments are compared by their spans or by their head words."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ..core.errors import InputError
from ..core.frames.headwords import with_head_arguments
from ..core.schema import ARGUMENT_KINDS, ArgumentKind, Record, argument_kind
from .pairing import frames_of, spans_of


def matched(
    gold: Iterable[Record], predicted: Iterable[Record], match: ArgumentKind | None = None
) -> tuple[list[Record], list[Record]]:
    """Return both sides with arguments of one kind, or raise `InputError` if their kinds differ.

    With `match="heads"`, a record's spans become head words by that record's own tree.
    """
    gold, predicted = list(gold), list(predicted)
    if match not in (None, *ARGUMENT_KINDS):
        raise InputError(f"match must be one of {', '.join(ARGUMENT_KINDS)}, got {match!r}")
    if match != "heads" and match_for(gold, predicted) == "spans":
        return gold, predicted
    if match == "spans":
        raise InputError("some roles are on head words, so there are no spans to match")
    if match is None and (has_spans(gold) or has_spans(predicted)):
        raise InputError(
            "some roles are on head words and some on spans, which cannot be compared as they "
            'are: pass --match heads, or match="heads" in Python'
        )
    return _on_head_words("gold", gold), _on_head_words("predicted", predicted)


def match_for(gold: Iterable[Record], predicted: Iterable[Record]) -> ArgumentKind:
    """Return the one way in which the two sides can be compared."""
    return "heads" if has_head_words(chain(gold, predicted)) else "spans"


def has_head_words(records: Iterable[Record]) -> bool:
    return any(argument_kind(record) == "heads" for record in records)


def has_spans(records: Iterable[Record]) -> bool:
    return any(
        argument_kind(record) == "spans" and any(map(spans_of, frames_of(record)))
        for record in records
    )


def carries_gold_trees(gold: Sequence[Record], predicted: Sequence[Record]) -> bool:
    """Tell whether the predictions have the gold trees, and not trees of the system's own."""
    is_gold_tree = [
        record.get("heads") == gold_record["heads"]
        for gold_record, record in zip(gold, predicted, strict=True)
        if gold_record.get("heads") and "heads" not in (record.get("predicted") or [])
    ]
    return bool(is_gold_tree) and all(is_gold_tree)


def _on_head_words(side: str, records: list[Record]) -> list[Record]:
    return [
        with_head_arguments(record, f"{side} sentence {number}")
        for number, record in enumerate(records, 1)
    ]
