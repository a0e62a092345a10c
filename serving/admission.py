"""Admits a bounded number of requests, reads their bodies, and answers them in threads."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fastapi import HTTPException, Request, Response
from starlette.requests import ClientDisconnect

from ..data.jsonl import format_jsonl
from .pooling import HAS_HUNG_UP, HungUpError

MAX_REQUESTS = 128  # How many requests may be in progress at once. Any more get a 503.
MAX_SECONDS = 30  # How long a request's body may take to arrive.


class RequestLimiter:
    """Admits at most `MAX_REQUESTS` at a time, so that the server's memory is bounded."""

    def __init__(self, *, threads: int, max_characters: int) -> None:
        self._admitted, self._threads = 0, ThreadPoolExecutor(threads)
        # JSON may spend 12 bytes on one character. The rest is for the keys and the commas.
        self._max_bytes = 12 * max_characters + 16_000

    async def answer(self, request: Request, respond: Callable[[Any], object]) -> Response:
        if self._admitted >= MAX_REQUESTS:
            raise HTTPException(503, "the server is full: try again", {"Retry-After": "1"})
        self._admitted += 1
        try:
            answer = await self._in_thread(request, respond, await self._read_json(request))
        except (TimeoutError, ClientDisconnect, HungUpError):
            raise HTTPException(408, f"the request did not arrive within {MAX_SECONDS} s") from None
        except ValueError as error:
            raise HTTPException(400, str(error)) from None
        finally:
            self._admitted -= 1
        return Response(answer, media_type="application/json")

    async def _read_json(self, request: Request) -> object:
        body = bytearray()
        async with asyncio.timeout(MAX_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > self._max_bytes:
                    raise HTTPException(
                        413,
                        f"a request may have {self._max_bytes:,} bytes: "
                        "send it in parts, or start the server with a larger --max_characters",
                    )
        try:
            return json.loads(body)
        except (ValueError, RecursionError):
            raise ValueError("the request is not JSON") from None

    async def _in_thread(
        self, request: Request, respond: Callable[[Any], object], body: object
    ) -> str:
        # After the body, the only message that can come is that the client has gone.
        hang_up = asyncio.ensure_future(request.receive())

        def work() -> str:
            if hang_up.done():
                raise HungUpError
            HAS_HUNG_UP.set(hang_up.done)
            return format_jsonl(respond(body))

        try:
            return await asyncio.wrap_future(self._threads.submit(work))
        finally:
            hang_up.cancel()
