"""The server's routes. The server keeps nothing between requests, and logs none of them."""

from functools import cache, partial
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException as StarletteHTTPException

from .. import __version__
from ..core.frames.display import escape_controls
from ..core.options import check_sentence
from ..events.quotes import to_quotes
from ..events.statements import to_statements
from ..events.triples import to_triples
from ..hub.handler import MAX_CHARACTERS, Answers, View
from ..labeller_sgsrl import Labeller
from ..pages.demo_answers import QUESTIONS, demo_page
from .admission import RequestLimiter
from .description import describe_labelling
from .pooling import PooledLabeller

_PACKAGE = __package__.rpartition(".")[0]
_THREADS = 32  # How many requests can be labelled together.
_DEMO_THREADS = 2  # The demo's questions are not pooled. They wait for a thread instead.
_TABLES: dict[str, View] = {"statements": to_statements, "triples": to_triples, "quotes": to_quotes}
_USAGE = (
    'POST a JSON object such as {"inputs": "Mia left.", "parameters": {"triples": true}} to /, '
    "or open /docs"
)


def build_app(
    labeller: Labeller, *, demo: bool = False, max_characters: int = MAX_CHARACTERS
) -> FastAPI:
    """Return the app, with the demo's page if asked. Refuse a model that cannot label raw text."""
    check_sentence({"words": []}, labeller.options, labeller.settings, "a server labels raw text")
    app: FastAPI = FastAPIOffline(title="sgsrl", version=__version__, redoc_url=None)
    app.add_exception_handler(StarletteHTTPException, _refusal)
    app.add_exception_handler(Exception, _failure)
    limiter = RequestLimiter(threads=_THREADS, max_characters=max_characters)
    answers = Answers(PooledLabeller(labeller), _PACKAGE, _TABLES, max_characters)

    @app.post("/")
    async def label(request: Request) -> Response:
        if request.query_params:
            raise HTTPException(400, f"parameters go in the body, not in the URL: {_USAGE}")
        return await limiter.answer(request, answers)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers at once whenever the model is ready, however busy it is."""
        return {"status": "ok"}

    @cache
    def openapi() -> dict[str, Any]:
        # The examples are added afterwards, because FastAPI would drop their null values.
        schema, unpooled = FastAPI.openapi(app), Answers(labeller, _PACKAGE, _TABLES)
        schema["paths"]["/"]["post"] = describe_labelling(unpooled, max_characters)
        return schema

    app.openapi = openapi  # type: ignore[method-assign]
    if demo:
        _add_demo(app, labeller)
    return app


def error_response(status: int, message: str, headers: Any = None) -> JSONResponse:
    return JSONResponse({"error": escape_controls(message)}, status, headers)


def _add_demo(app: FastAPI, labeller: Labeller) -> None:
    page = demo_page(labeller.options.language_for(labeller.settings))
    limiter = RequestLimiter(threads=_DEMO_THREADS, max_characters=MAX_CHARACTERS)

    @app.get("/", include_in_schema=False)
    async def home() -> HTMLResponse:
        return HTMLResponse(page)

    @app.post("/{question}", include_in_schema=False)
    async def ask(question: str, request: Request) -> Response:
        if question not in QUESTIONS:
            raise HTTPException(404)
        return await limiter.answer(request, partial(QUESTIONS[question], labeller))


def _refusal(request: Request, error: Any) -> JSONResponse:
    message = error.detail
    if error.status_code in (404, 405):
        message = f"there is no {request.method} {request.scope['path']:.80}: {_USAGE}"
    return error_response(error.status_code, message, error.headers)


def _failure(_: Request, error: Exception) -> JSONResponse:
    """Name only the error's class, since its message may quote another client's text."""
    return error_response(500, f"the server failed with {type(error).__name__}: see its log")
