"""The server's routes. The server keeps nothing between requests, and logs none of them."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException as StarletteHTTPException
from starlette.requests import ClientDisconnect

from .. import __version__
from ..core.frames.display import escape_controls
from ..core.options import check_sentence
from ..data.jsonl import format_jsonl
from ..events.quotes import to_quotes
from ..events.statements import to_statements
from ..events.triples import to_triples
from ..hub.handler import MAX_CHARACTERS, MAX_TEXTS, Answers
from ..labeller_sgsrl import Labeller
from ..pages.demo_answers import QUESTIONS, demo_page
from .pooling import PooledLabeller

MAX_REQUESTS = 128  # How many requests may be in progress at once. Any more get a 503.
MAX_BYTES = 256_000  # Enough for the longest text with every character escaped.
MAX_SECONDS = 30  # How long a request's body may take to arrive.
_THREADS = 32  # How many requests can be labelled together.

_SUMMARY = (
    f"A request may hold {MAX_CHARACTERS:,} characters in {MAX_TEXTS} texts, and {MAX_BYTES:,} "
    f"bytes. While {MAX_REQUESTS} are in hand, others get status 503."
)
_TABLES = {"statements": to_statements, "triples": to_triples, "quotes": to_quotes}
_TEXT = {"type": "string"}
_PARAMETERS = {
    "records": {"type": "boolean", "description": "Answer with whole records."},
    "statements": {"type": "boolean", "description": "Answer with a sentence for each clause."},
    "quotes": {"type": "boolean", "description": "Answer with who said what."},
    "triples": {"type": "boolean", "description": "Answer with who did what to whom."},
    "predicate": {
        "anyOf": [_TEXT, {"type": "integer"}],
        "description": "Label this word, or the one at this character offset.",
    },
}
_SCHEMA = {
    "type": "object",
    "required": ["inputs"],
    "properties": {
        "inputs": {"anyOf": [_TEXT, {"type": "array", "items": _TEXT, "maxItems": MAX_TEXTS}]},
        "parameters": {"type": "object", "properties": _PARAMETERS},
    },
    "examples": [{"inputs": "Ravi sold the van.", "parameters": {"triples": True}}],
}
_ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    400: {"description": "The request is malformed or has too much text; `error` says how."},
    408: {"description": "Its body came too slowly."},
    413: {"description": "Its body is too large."},
    503: {"description": "The server is full: try again."},
}


def build_app(labeller: Labeller, *, demo: bool = False) -> FastAPI:
    """Return the app, with the demo's page if asked. Refuse a model that cannot label raw text."""
    check_sentence({"words": []}, labeller.options, labeller.settings, "a server labels raw text")
    app: FastAPI = FastAPIOffline(
        title="sgsrl", version=__version__, description=_SUMMARY, redoc_url=None
    )
    app.add_exception_handler(StarletteHTTPException, _error_response)
    limiter = _RequestLimiter()
    answers = Answers(PooledLabeller(labeller), __package__.rpartition(".")[0])
    schema = {
        "requestBody": {"required": True, "content": {"application/json": {"schema": _SCHEMA}}}
    }

    @app.post("/", openapi_extra=schema, responses=_ERROR_RESPONSES)
    async def label(request: Request) -> Response:
        """Give the roles of each sentence's main predicate, or else what `parameters` asks for."""
        return await limiter.answer(request, partial(_answer_with_tables, answers))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers at once whenever the model is ready, however busy it is."""
        return {"status": "ok"}

    if demo:
        page = demo_page()

        @app.get("/", include_in_schema=False)
        async def home() -> HTMLResponse:
            return HTMLResponse(page)

        @app.post("/{question}", include_in_schema=False)
        async def ask(question: str, request: Request) -> Response:
            if question not in QUESTIONS:
                raise HTTPException(404)
            return await limiter.answer(request, partial(QUESTIONS[question], labeller))

    return app


class _RequestLimiter:
    """Admits at most `MAX_REQUESTS` at a time, so that the server's memory is bounded."""

    def __init__(self) -> None:
        self._admitted, self._threads = 0, ThreadPoolExecutor(_THREADS)

    async def answer(self, request: Request, respond: Callable[[Any], object]) -> Response:
        if self._admitted >= MAX_REQUESTS:
            raise HTTPException(503, "the server is full: try again", {"Retry-After": "1"})
        self._admitted += 1
        try:
            body = await _read_json(request)
            answer = await asyncio.wrap_future(self._threads.submit(respond, body))
        except ValueError as error:
            raise HTTPException(400, str(error)) from None
        finally:
            self._admitted -= 1
        return Response(format_jsonl(answer), media_type="application/json")


def _answer_with_tables(answers: Answers, request: Any) -> object:
    """Answer as the Hub's endpoint does, but also accept a parameter for each of `_TABLES`."""
    parameters = request.get("parameters") if isinstance(request, dict) else None
    if not isinstance(parameters, dict):
        return answers(request)
    flags = {name: parameters.pop(name, None) for name in _TABLES}
    asked = [name for name, flag in flags.items() if flag]
    is_mixed = len(asked) > 1 or (asked and parameters.get("records"))
    if is_mixed or not all(isinstance(flag, bool | None) for flag in flags.values()):
        raise ValueError(
            f"each of {', '.join(_TABLES)} and records is true or false, and only one may be true"
        )
    if not asked:
        return answers(request)
    parameters["records"] = True
    results, to_table = answers(request), _TABLES[asked[0]]
    return to_table(results) if isinstance(request["inputs"], str) else [*map(to_table, results)]


async def _read_json(request: Request) -> object:
    body = bytearray()
    try:
        async with asyncio.timeout(MAX_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise HTTPException(413, f"a request may have {MAX_BYTES:,} bytes")
        return json.loads(body)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"the request did not arrive within {MAX_SECONDS} s") from None
    except (ValueError, RecursionError):
        raise ValueError("the request is not JSON") from None


def _error_response(_: Request, error: Any) -> JSONResponse:
    message = {"error": escape_controls(error.detail)}
    return JSONResponse(message, error.status_code, error.headers)
