"""Reads doccano's export, in which a text has one flat list of spans by character offset."""

from itertools import accumulate
from typing import Any

from ..core.errors import InputError

_SPAN_KEYS = ("label", "labels", "entities")
_UNUSED_KEYS = ("data", "relations", "Comments")


def is_doccano(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and not {"words", "frames"} & value.keys()
        and isinstance(_text(value), str)
        and any(isinstance(value.get(key), list) for key in _SPAN_KEYS)
    )


def marks_predicate(value: Any) -> bool:
    """Tell an export of roles from a text with other labels, such as named entities."""
    return is_doccano(value) and any(span and span[2] == "V" for span in _spans(value))


def from_doccano(value: dict[str, Any]) -> dict[str, Any]:
    """Return a record with one frame, whose spans still count characters."""
    text, spans = _text(value), _spans(value)
    if not all(span and type(span[0]) is type(span[1]) is int for span in spans):
        raise InputError("each of doccano's labels must have a start, an end and a role")
    if spans and (count := len({(start, end) for start, end, role in spans if role == "V"})) != 1:
        raise InputError(
            f"a text needs one span of the role 'V', and this one has {count}. Give each predicate "
            "a copy of the text, and mark a particle as 'C-V'"
        )
    spans = [{"role": role, "start": s, "end": e} for s, e, role in _by_code_point(spans, text)]
    others = {key: item for key, item in value.items() if key not in (*_SPAN_KEYS, *_UNUSED_KEYS)}
    # The text may have other predicates, which nobody marked.
    return others | {"text": text, "frames": [{"spans": spans}] if spans else [], "partial": True}


def _text(value: dict[str, Any]) -> Any:
    return value.get("text", value.get("data"))  # Some versions call it `data`.


def _spans(value: dict[str, Any]) -> list[Any]:
    """Return each span as `[start, end, role]`, and None for an item that is no span."""
    items = (item for key in _SPAN_KEYS if isinstance(value.get(key), list) for item in value[key])
    listed = (
        [item.get(key) for key in ("start_offset", "end_offset", "label")]
        if isinstance(item, dict)
        else item
        for item in items
    )
    return [span if isinstance(span, list) and len(span) == 3 else None for span in listed]


def _by_code_point(spans: list[Any], text: str) -> list[Any]:
    """Read the offsets in the one way that puts them at the edges of words.

    A browser counts an emoji as two characters, and a script that imports spans counts it as one.
    """
    units = accumulate((1 + (letter > "\uffff") for letter in text), initial=0)
    positions = {unit: position for position, unit in enumerate(units)}
    in_units = [[positions.get(start, -1), positions.get(end, -1), r] for start, end, r in spans]
    if in_units == spans or len(positions) == max(positions) + 1:
        return spans
    readings = [spans for spans in (spans, in_units) if all(_fits(span, text) for span in spans)]
    if len(readings) != 1:
        raise InputError(
            "the text has an emoji, and the spans do not show whether their offsets count it as "
            "one character or as two: remove it, and mark the spans again"
        )
    return readings[0]


def _fits(span: list[Any], text: str) -> bool:
    start, end, _ = span
    if not 0 <= start < end <= len(text) or text[start:end] != text[start:end].strip():
        return False
    return not any(f" {text} "[edge : edge + 2].isalnum() for edge in (start, end))
