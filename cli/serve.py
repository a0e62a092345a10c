"""Answer HTTP requests."""

import argparse

from ..core.errors import InputError
from ..extras import require
from ..hub.handler import MAX_CHARACTERS
from .shared_flags import add_model

LOOPBACK = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "--host", default=LOOPBACK, help=f"0.0.0.0 lets other machines in (default: {LOOPBACK})"
    )
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: as for predict)")
    parser.add_argument(
        "--max_characters",
        type=int,
        default=MAX_CHARACTERS,
        metavar="N",
        help=f"how much text one request may hold (default: {MAX_CHARACTERS})",
    )


def run(args: argparse.Namespace) -> None:
    if args.max_characters < 1:
        raise InputError(f"--max_characters must be at least 1, got {args.max_characters}")
    ports = range(args.port, args.port + 1)
    serve(args.model, args.host, ports, device=args.device, max_characters=args.max_characters)


def serve(
    model: str | None,
    host: str,
    ports: range,
    *,
    device: str | None,
    demo: bool = False,
    max_characters: int = MAX_CHARACTERS,
) -> None:
    if not 0 < ports[0] < 65536:
        raise InputError(f"--port must be from 1 to 65535, got {ports[0]}")
    what = "demo" if demo else "server"
    require("demo" if demo else "serve", purpose=f"the {what}")
    from ..inference.loading import load
    from ..serving.app import build_app
    from ..serving.listening import address_of, listen, make_server

    with listen(host, ports) as listener:
        app = build_app(load(model, device=device), demo=demo, max_characters=max_characters)
        server = make_server(app, listener)
        print(f"The {what} is at {address_of(listener)} until you press Ctrl-C.", flush=True)
        server.run([listener])
