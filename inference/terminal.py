"""Frames as text for a person to read in a terminal."""

from __future__ import annotations

from ..records_sgsrl import Record
from .display import frame_name, one_line, role_group, sentence_text

_ANSI_STYLES = {
    "predicate": "1;31",
    "arg0": "34",
    "arg1": "32",
    "arg2": "35",
    "core": "36",
    "modifier": "33",
}


def format_text(record: Record, *, colour: bool = False) -> str:
    """Write the sentence, one line of spans for each frame, and a blank line."""

    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour else text

    frames = record.get("frames") or []
    names = [frame_name(record, frame) for frame in frames]
    width = min(max(map(len, names), default=0), 24)
    lines = [paint(one_line(sentence_text(record)), "1")]
    for name, frame in zip(names, frames, strict=True):
        parts = []
        for span in sorted(frame.get("spans") or [], key=lambda span: span["start"]):
            text = span.get("text") or " ".join(record["words"][span["start"] : span["end"]])
            style = _ANSI_STYLES[role_group(span["role"])]
            parts.append(paint(f"[{one_line(span['role'])}: {one_line(text)}]", style))
        if window := frame.get("window"):
            parts.append(paint(f"(from words {window[0] + 1} to {window[1]})", "2"))
        lines.append(f"  {name:<{width}}  {' '.join(parts)}".rstrip())
    return "\n".join(lines) + "\n\n"
