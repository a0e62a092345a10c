"""The frames page: one file, written a block of sentences at a time."""

import html
import json
from collections.abc import Iterable
from typing import Any

from ..core.frames.display import (
    frame_lemma,
    frame_name,
    is_negated,
    is_unrealised,
    is_unsure,
    one_line,
    shown_spans,
    source_name,
)
from ..core.languages.english.pronouns import is_pronoun
from ..core.languages.english.senses import is_auxiliary
from ..core.schema import Frame, Record, Span
from ..core.tags import plain_role
from ..words_sgsrl import spaced_words
from .drawing import draw_sentence
from .rendering import render


def render_fragment(records: Iterable[Record]) -> str:
    """Return each sentence's drawing, with what the page's search needs to know of it."""
    return "".join(map(_entry, records))


def page_ends() -> tuple[str, str]:
    """Return what goes before and after any number of fragments to make a page."""
    before, _, after = render("frames.html").partition("</main>")
    return before, f"</main>{after}"


def _entry(record: Record) -> str:
    # A browser with scripts keeps what is in <noscript> as one string, so a large page opens
    # quickly, and the script builds only the sentences in view. One without scripts shows them all.
    words = spaced_words(record)
    index = [words, [_index(record, frame) for frame in record.get("frames") or []]]
    packed = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    attribute = html.escape(packed, quote=False).replace("'", "&#39;")
    return f"<noscript data-index='{attribute}'>{draw_sentence(record, words)}</noscript>\n"


def _index(record: Record, frame: Frame) -> list[Any]:
    """Give the frame as `readFrame` in frames.js takes it."""
    spans = [
        [one_line(plain_role(span["role"])), span["start"], span["end"], *_about(record, span)]
        for span in shown_spans(frame)
    ]
    names = [frame_lemma(record, frame), frame_name(record, frame)]
    pos = one_line(str(frame.get("pos") or ""))
    if frame.get("sense") and (pos == "AUX" or is_auxiliary(frame)):  # UD has the copula as AUX.
        pos = "AUX" if is_auxiliary(frame) else "VERB"
    status = "negated" if is_negated(frame) else "unrealised" if is_unrealised(frame) else ""
    return [names, pos, status, source_name(record, frame), spans]


def _about(record: Record, span: Span) -> list[Any]:
    """Give its head, whether it is unsure, and its parties, each with whether it is a pronoun."""
    head = span.get("head")
    parties = [
        [
            own["start"],
            own["end"],
            int(is_pronoun(" ".join(record["words"][own["start"] : own["end"]]))),
        ]
        for own in span.get("parties") or []
    ]
    is_inside = isinstance(head, int) and span["start"] <= head < span["end"]
    return [head if is_inside else None, int(is_unsure(span)), parties]
