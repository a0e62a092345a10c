"""The demo's page, and the answers to its two requests: label a text, and draw a frame's syntax.

The same code runs on the server and, in a static Space, inside the browser.
"""

from collections.abc import Mapping
from typing import Any

from ..core.errors import InputError
from ..core.language_codes import ENGLISH_CODE
from ..core.schema import without
from ..events.wording import spaced_words
from ..labeller_sgsrl import Labeller
from ..records_sgsrl import check_record
from .drawing import draw_sentence
from .rendering import render
from .syntax_pictures import draw_attention, draw_tree

MAX_CHARACTERS = 2_000

_EXAMPLES = {
    "A sale": "The baker sold her old van to a neighbour yesterday to pay for a new oven.",
    "A denial": "The council did not approve the plan, and nobody explained why.",
    "A claim": "Police said that the driver refused to pay the fine.",
    "A passive": "The bridge, which opened in 1932, was closed by the police after the storm.",
    "Pronouns": "Maria Delgado leads Northfield Energy. She said that the company would close.",
    "Nouns": "Mia made a quick decision after the sale of the house.",
}


def demo_page(language: str = ENGLISH_CODE, *, files: Mapping[str, Any] | None = None) -> str:
    """Return the page. Given `files` to download, it runs the model itself, without a server."""
    examples = _EXAMPLES if language == ENGLISH_CODE else {}
    return render(
        "demo.html", language=language, examples=examples, limit=MAX_CHARACTERS, files=files
    )


def answer_label(labeller: Labeller, text: object) -> dict[str, Any]:
    if not isinstance(text, str):
        raise InputError("the request must be a string")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the demo takes {MAX_CHARACTERS:,} characters, and this is {len(text):,}")
    if not (records := labeller(text)):
        raise InputError("type a sentence first")
    drawn = "".join(draw_sentence(record, spaced_words(record)) for record in records)
    return {"html": drawn, "records": records}


def answer_syntax(labeller: Labeller, request: object) -> dict[str, Any]:
    record = check_record(request)
    if len(record.get("frames") or []) != 1 or len(record["words"]) > MAX_CHARACTERS:
        raise InputError("the request must be a sentence of the demo's, with one frame")
    (frame,) = record["frames"]
    # The heads are left out, so the model parses again and attends as it did when it labelled.
    attention = labeller.attention(without(record, "heads"), frame["predicate"])
    return {"html": draw_tree(record, frame) + draw_attention(record, frame, attention)}


QUESTIONS = {"label": answer_label, "syntax": answer_syntax}
