"""The demo: type text, see its frames, and pick a predicate to see its syntax.

The server keeps nothing between requests, so a page that was open before a restart still works.
"""

import json
import os
import threading
from typing import Annotated

import gradio as gr
from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, JSONResponse

from ..core.errors import InputError
from ..core.frames.display import escape_controls
from ..core.frames.drawing import draw_sentence
from ..core.options import check_sentence
from ..core.schema import Record
from ..labeller_sgsrl import Labeller
from ..pages.rendering import render
from ..pages.syntax_pictures import draw_attention, draw_tree
from ..records_sgsrl import check_record
from ..words_sgsrl import spaced_words
from .loading import load

MAX_CHARACTERS = 2_000
LOCALHOST = "127.0.0.1"

# Enough for the record of the longest sentence, with one frame.
_MAX_REQUEST_BYTES = 100 * MAX_CHARACTERS
_EXAMPLES = {
    "A sale": "The baker sold her old van to a neighbour yesterday to pay for a new oven.",
    "A denial": "The council did not approve the plan, and nobody explained why.",
    "A passive": "The bridge, which opened in 1932, was closed by the police after the storm.",
    "Nouns": "Mia made a quick decision after the sale of the house.",
}


def serve(name_or_path: str | None, *, host: str = LOCALHOST, port: int | None = None) -> gr.Blocks:
    """Load a model and start its demo in a thread. Only a Space sets `host`, for its proxy."""
    app = build_app(load(name_or_path, device="cpu"))
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"  # `gr.Server` has no argument for this.
    # All is spelt out, as Gradio would otherwise take these from the environment.
    app.launch(
        server_name=host,
        server_port=port,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        enable_monitoring=False,
        run_history=False,
        max_file_size=0,
        quiet=True,
        prevent_thread_lock=True,
    )
    return app.get_blocks()


def build_app(labeller: Labeller) -> gr.Server:
    """Serve our own page through Gradio, which is what a free Space can run."""
    check_sentence({"words": []}, labeller.options, labeller.settings, "the demo labels raw text")
    page = render("demo.html", examples=_EXAMPLES, limit=MAX_CHARACTERS)
    one_at_a_time = threading.Lock()
    app = gr.Server(openapi_url=None)
    app.add_exception_handler(InputError, _refuse)

    @app.get("/")
    def home() -> HTMLResponse:
        return HTMLResponse(page)

    @app.post("/label")
    def label(body: Annotated[object, Depends(_read_json)]) -> JSONResponse:
        text = _checked_text(body)
        with one_at_a_time:
            records = labeller(text)
        if not records:
            raise InputError("type a sentence first")
        drawn = "".join(draw_sentence(record, spaced_words(record)) for record in records)
        return JSONResponse({"html": drawn, "records": records})

    @app.post("/syntax")
    def syntax(body: Annotated[object, Depends(_read_json)]) -> JSONResponse:
        record = _checked_pick(body)
        (frame,) = record["frames"]
        with one_at_a_time:
            # Without the heads, the model parses again, and is guided just as it was before.
            attention = labeller.attention({"words": record["words"]}, frame["predicate"])
        pictures = draw_tree(record, frame) + draw_attention(record, frame, attention)
        return JSONResponse({"html": pictures})

    return app


async def _read_json(request: Request) -> object:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MAX_REQUEST_BYTES:
            raise InputError(f"the demo takes {MAX_CHARACTERS:,} characters, and this is far more")
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise InputError("the request is not JSON") from None


def _checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise InputError("the request must be a string")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the demo takes {MAX_CHARACTERS:,} characters, and this is {len(text):,}")
    return text


def _checked_pick(body: object) -> Record:
    record = check_record(body)
    if len(record.get("frames") or []) != 1 or len(record["words"]) > MAX_CHARACTERS:
        raise InputError("the request must be a sentence of the demo's, with one frame")
    return record


def _refuse(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": escape_controls(str(error))}, status_code=400)
