"""Frames as text for a person to read in a terminal."""

from textwrap import shorten

from ..core.frames.display import (
    frame_name,
    is_negated,
    one_line,
    role_group,
    sentence_text,
    shown_spans,
    span_meaning,
    status_note,
    window_note,
)
from ..core.schema import Record, Span, argument_kind
from ..core.tags import is_predicate_role
from ..events.wording import spaced_words
from .names import add_notes, named_source, span_notes

# A few of PropBank's glosses are whole sentences, so long ones are cut.
_MAX_MEANING_CHARACTERS = 36
_ANSI_STYLES = {
    "predicate": "1;31",
    "arg0": "34",
    "arg1": "32",
    "arg2": "35",
    "core": "36",
    "modifier": "33",
}


def format_text(record: Record, *, colour: bool = False) -> str:
    """Return the sentence, one line of spans for each frame, and a blank line."""

    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour else text

    frames = record.get("frames") or []
    names = [("NOT " if is_negated(frame) else "") + frame_name(record, frame) for frame in frames]
    width = min(max(map(len, names), default=0), 24)
    lines = [paint(one_line(sentence_text(record)), "1")]
    for name, frame in zip(names, frames, strict=True):
        # Head-word frames have no `V`, and their predicate would not show.
        spans = shown_spans(frame) if argument_kind(record) == "heads" else frame.get("spans") or []
        parts = [
            paint(_format_span(record, span), _ANSI_STYLES[role_group(span["role"])])
            for span in sorted(spans, key=lambda span: span["start"])
        ]
        source = named_source(record, frame)
        notes = [status_note(frame), source and f"source: {source}"]
        if note := "; ".join(filter(None, [*notes, window_note(frame)])):
            parts.append(paint(f"({note})", "2"))
        lines.append(f"  {name:<{width}}  {' '.join(parts)}".rstrip())
    return "\n".join(lines) + "\n\n"


def _format_span(record: Record, span: Span) -> str:
    label = one_line(span["role"])
    if not is_predicate_role(span["role"]) and (meaning := span_meaning(span)):
        label += f" {shorten(meaning, _MAX_MEANING_CHARACTERS, placeholder='…')}"
    start, end = span["start"], span["end"]
    text = span.get("text") or " ".join(record["words"][start:end])
    if notes := {head: f"({name})" for head, name in span_notes(record, span).items()}:
        text = add_notes(spaced_words(record)[start:end], notes, start)
    return f"[{label}: {one_line(text)}]"
