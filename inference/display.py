"""What the terminal and the page share: safe text, and a colour for each role."""

from __future__ import annotations

import re

from ..records_sgsrl import Frame, Record, is_core_role

# Control characters but tab and newline, direction overrides, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_controls(text: str) -> str:
    """Spell out, as JSON does, each character that a terminal would obey instead of show."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: str) -> str:
    """Return the text on one line, safe to show."""
    return escape_controls(" ".join(text.split()))


def sentence_text(record: Record) -> str:
    """Return the sentence as it was written, or else its words with spaces between them."""
    text = record.get("text")
    return text if isinstance(text, str) else " ".join(record["words"])


def frame_name(record: Record, frame: Frame) -> str:
    """Return the frame's sense, or else its predicate."""
    return one_line(frame.get("sense") or record["words"][frame["predicate"]])


def role_group(role: str) -> str:
    """Return "predicate", "arg0", "arg1", "arg2", "core" or "modifier": one for each colour."""
    role = role.removeprefix("C-").removeprefix("R-")
    if role == "V":
        return "predicate"
    if not is_core_role(role):
        return "modifier"
    return f"arg{role[-1]}" if role[-1] in "012" else "core"
