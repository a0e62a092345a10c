"""What the terminal and the pages share: safe text, and what to say of a frame and its roles."""

import re
from typing import cast

from ..languages.english.senses import is_auxiliary
from ..schema import Frame, Record, Span, Status
from ..tags import NEGATION_ROLES, core_number, is_predicate_role
from .role_meanings import general_meaning

UNSURE_PERCENT = 50  # A span with a lower probability is shown as unsure.
LIKELY = 0.5  # An event counts as having happened if its `happened` is at least this.

# Control characters other than tab and newline, direction overrides, and lone surrogates.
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


def frame_lemma(record: Record, frame: Frame) -> str:
    """Return the frame's lemma, or else its sense's, or else its predicate."""
    lemma = frame.get("lemma") or sense_lemma(frame)
    return one_line(lemma or record["words"][frame["predicate"]])


def sense_lemma(frame: Frame) -> str:
    """Return "give up" for the sense `give_up.07`, or "" if the frame has no sense."""
    return (frame.get("sense") or "").rsplit(".", 1)[0].replace("_", " ")


def least_score(frame: Frame) -> float | None:
    """Return the probability of the frame's least sure span."""
    scores = (span.get("score") for span in frame.get("spans") or [])
    return min((score for score in scores if score is not None), default=None)


def shown_spans(frame: Frame) -> list[Span]:
    """Return the frame's spans in order, with a `V` if none of them holds the predicate.

    A `V` is certain once its predicate is chosen, so it takes the predicate's probability.
    """
    predicate, spans = frame["predicate"], list(frame.get("spans") or [])
    if not any(span["start"] <= predicate < span["end"] for span in spans):
        spans.append({"role": "V", "start": predicate, "end": predicate + 1})
    return [
        span | {"score": cast(float, frame.get("score"))} if span["role"] == "V" else span
        for span in sorted(spans, key=lambda span: span["start"])
    ]


def percent(score: object) -> int | None:
    """Round a probability to a whole percentage. Return None if the score is no probability."""
    # Another system's scores may be anything, and ours may pass 1 by a rounding error.
    return round(100 * score) if isinstance(score, int | float) and 0 <= score <= 1.001 else None


def is_unsure(span: Span) -> bool:
    return (share := percent(span.get("score"))) is not None and share < UNSURE_PERCENT


def is_negated(frame: Frame) -> bool:
    """Return the frame's `negated`. A corpus lacks that key, so then look for a negation span."""
    if isinstance(negated := frame.get("negated"), bool):
        return negated
    return any(span["role"] in NEGATION_ROLES for span in frame.get("spans") or [])


def frame_status(frame: Frame) -> Status | None:
    """Return the frame's `status` or, for a frame without that key, what its other keys show.

    A corpus has no status, nor has a record that an earlier release saved. Such a frame is a fact
    only if nothing in it gives cause for doubt.
    """
    if "status" in frame:
        return frame["status"]
    if is_negated(frame):
        return "untrue"
    if (happened := frame.get("happened")) is not None and happened < LIKELY:
        return "open"
    return None if frame.get("source") or frame.get("parent") is not None else "fact"


def status_note(frame: Frame) -> str:
    """Return the status to show. An auxiliary shows none, as it has that of its main verb."""
    if is_auxiliary(frame):
        return ""
    if "status" in frame:
        return frame["status"] or ""
    return "open" if frame_status(frame) == "open" and frame.get("pos") != "NOUN" else ""


def source_name(record: Record, frame: Frame) -> str:
    """Return who says or believes it, or "" if the writer does."""
    if not (source := frame.get("source")):
        return ""
    return one_line(
        str(source.get("text") or " ".join(record["words"][source["start"] : source["end"]]))
    )


def window_note(frame: Frame) -> str:
    """Say which words the model saw, if it did not see the whole sentence."""
    match frame.get("window"):
        case [int(start), int(end)]:
            return f"from words {start + 1} to {end}"
    return ""


def span_meaning(span: Span) -> str:
    """Return what the role means for the frame's sense, or else in general, or else nothing."""
    gloss = span.get("gloss")
    return one_line(
        gloss if gloss and isinstance(gloss, str) else general_meaning(span["role"]) or ""
    )


def role_group(role: str) -> str:
    """Return "predicate", "arg0", "arg1", "arg2", "core" or "modifier": one for each colour."""
    if is_predicate_role(role):
        return "predicate"
    if (number := core_number(role)) is None:
        return "modifier"
    return f"arg{number}" if number <= 2 else "core"
