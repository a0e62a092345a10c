"""Keeps idle connections from using up the server, which uvicorn by itself does not do."""

import asyncio
import json
import time
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

MAX_CONNECTIONS = 512  # Many systems let a process open only 1,024 files.
IDLE_SECONDS = 5.0  # How long a connection may take to send a request's headers.


class Connection(H11Protocol):
    """Closes when no request comes, and makes room for itself when the server has too many."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._await_request()
        others: set[Any] = self.connections
        if len(others) >= MAX_CONNECTIONS:
            idlest = min(others, key=lambda other: (other.is_answering(), other.idle_since))
            others.remove(idlest)
            idlest.transport.abort()
        super().connection_made(transport)

    def on_response_complete(self) -> None:
        self._await_request()
        super().on_response_complete()

    def is_answering(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def send_400_response(self, msg: str) -> None:
        """Refuse what is not HTTP in the same form as any other request."""
        self.transport.write(
            b"HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\n"
            b"connection: close\r\n\r\n" + json.dumps({"error": msg}).encode()
        )
        self.transport.close()

    def _await_request(self) -> None:
        # uvicorn's own timer starts only after a response, and any byte stops it.
        self.idle_since = time.monotonic()
        self.loop.call_later(IDLE_SECONDS, self._close_if_idle, self.idle_since)

    def _close_if_idle(self, since: float) -> None:
        if since == self.idle_since and not self.is_answering():
            self.transport.close()
