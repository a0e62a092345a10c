"""Frames as HTML: a fragment, its style sheet, and a self-contained page around them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..records_sgsrl import Frame, Record
from ..text_sgsrl import Bounds, locate_words
from .display import escape_controls, frame_name, one_line, role_group, sentence_text

# Words shown on either side of a frame's spans, so that a page grows linearly with a sentence.
_CONTEXT_WORDS = 25


class _Piece(NamedTuple):
    text: str
    role: str | None = None
    score: float | None = None


def render_css() -> str:
    """Return the style sheet of `render_fragment`. It touches only `sgsrl-` classes."""
    return _environment().get_template("frames.css").render()


def render_fragment(records: Iterable[Record]) -> str:
    """Return one `<section>` for each sentence, with each frame's spans in colour."""
    template = _environment().get_template("frames.html")
    return escape_controls(template.render(sentences=map(_describe, records)))


def page_ends() -> tuple[str, str]:
    """Return what goes before and after any number of fragments to make a page."""
    page = _environment().get_template("page.html").render()
    before, _, after = page.partition("</main>")
    return before, f"</main>{after}"


def render_page(records: Iterable[Record]) -> str:
    """Return a whole page, which loads nothing else."""
    before, after = page_ends()
    return before + render_fragment(records) + after


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["role_group"] = role_group
    return environment


def _describe(record: Record) -> dict[str, Any]:
    text = sentence_text(record)
    bounds = locate_words(text, record["words"])
    if bounds is None:
        text = " ".join(record["words"])
        starts = accumulate((len(word) + 1 for word in record["words"]), initial=0)
        bounds = [(start, following - 1) for start, following in pairwise(starts)]
    text = re.sub(r"\s", " ", text)
    frames = [
        {
            "name": frame_name(record, frame),
            "score": frame.get("score"),
            "window": frame.get("window"),
            "pieces": _cut_into_pieces(text, bounds, frame),
        }
        for frame in record.get("frames") or []
    ]
    return {"text": one_line(text), "frames": frames}


def _cut_into_pieces(text: str, bounds: list[Bounds], frame: Frame) -> list[_Piece]:
    predicate = frame["predicate"]
    spans = frame.get("spans") or [{"role": "V", "start": predicate, "end": predicate + 1}]
    spans = sorted(spans, key=lambda span: span["start"])
    first = max(spans[0]["start"] - _CONTEXT_WORDS, 0)
    last = min(spans[-1]["end"] + _CONTEXT_WORDS, len(bounds))

    pieces = [_Piece("… ")] if first else []
    position = bounds[first][0]
    for span in spans:
        start, end = bounds[span["start"]][0], bounds[span["end"] - 1][1]
        pieces.append(_Piece(text[position:start]))
        pieces.append(_Piece(text[start:end], span["role"], span.get("score")))
        position = end
    pieces.append(_Piece(text[position : bounds[last - 1][1]]))
    return pieces if last == len(bounds) else [*pieces, _Piece(" …")]
