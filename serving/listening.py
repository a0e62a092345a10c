"""Runs the app on uvicorn."""

import re
import socket
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from ..core.errors import InputError
from .app import error_response
from .connections import Connection

# asyncio accepts this many connections at a time, before any can be dropped. With uvicorn's 2,048,
# a burst would use up the files that the process may open.
_BACKLOG = 100


def listen(host: str, ports: range) -> socket.socket:
    """Listen on the first free port. Call this before loading a model, so that it fails early."""
    for port in ports:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            return socket.create_server((host.strip("[]"), port), family=family)
        except OSError as error:
            cause = error.strerror
    raise InputError(f"cannot listen on {host}, port {ports[0]}: {cause}")


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{_as_in_url(host)}:{port}/"


def make_server(app: FastAPI, listener: socket.socket) -> uvicorn.Server:
    """Return a server whose `run([listener])` serves until `should_exit` is set, or Ctrl-C."""
    host = listener.getsockname()[0]
    if ip_address(host).is_loopback:
        app.add_middleware(_refuse_other_hosts, host=_as_in_url(host))
    options = uvicorn.Config(
        app,
        http=Connection,
        ws="none",
        backlog=_BACKLOG,
        access_log=False,
        log_level="error",
        workers=1,
    )
    return uvicorn.Server(options)


def _refuse_other_hosts(app: ASGIApp, host: str) -> ASGIApp:
    """Stop DNS rebinding, in which a web page points its own host name at this machine."""
    allowed = re.compile(rf"(localhost|{re.escape(host)})(:\d+)?", re.IGNORECASE)
    refusal = error_response(400, f"the Host header must name localhost or {host}")

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        is_ours = scope["type"] != "http" or allowed.fullmatch(Headers(scope=scope).get("host", ""))
        await (app if is_ours else refusal)(scope, receive, send)

    return guarded


def _as_in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
