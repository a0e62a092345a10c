"""Runs the app on uvicorn."""

import socket
from ipaddress import ip_address

import uvicorn
from fastapi import FastAPI
from starlette.middleware.trustedhost import TrustedHostMiddleware

from ..core.errors import InputError

_MAX_CONNECTIONS = 1000


def listen(host: str, ports: range) -> socket.socket:
    """Take the first free port, before a model is loaded for nothing."""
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
    """Its `run([listener])` serves until its `should_exit` is set, or until Ctrl-C."""
    host = listener.getsockname()[0]
    if ip_address(host).is_loopback and ":" not in host:
        # Or a web page could reach it, under a name of its own that leads here.
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost", host])
    options = uvicorn.Config(
        app, access_log=False, log_level="error", limit_concurrency=_MAX_CONNECTIONS, workers=1
    )
    return uvicorn.Server(options)
