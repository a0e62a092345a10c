"""Runs the app on uvicorn."""

import socket
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI
from starlette.middleware.trustedhost import TrustedHostMiddleware

from ..core.errors import InputError

_MAX_CONNECTIONS = 1000


def listen(host: str, ports: range) -> socket.socket:
    """Listen on the first free port. Call this before loading a model, so that it fails early."""
    for port in ports:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            return socket.create_server((host, port), family=family)
        except OSError as error:
            cause = error.strerror
    raise InputError(f"cannot listen on {host}, port {ports[0]}: {cause}")


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def make_server(app: FastAPI, listener: socket.socket) -> uvicorn.Server:
    """Return a server whose `run([listener])` serves until `should_exit` is set, or Ctrl-C."""
    host = listener.getsockname()[0]
    if ip_address(host).is_loopback and ":" not in host:
        # This stops DNS rebinding, in which a web page points its own host name at this machine.
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost", host])
    options = uvicorn.Config(
        app, access_log=False, log_level="error", limit_concurrency=_MAX_CONNECTIONS, workers=1
    )
    return uvicorn.Server(options)
