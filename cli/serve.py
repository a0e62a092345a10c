"""Answer HTTP requests."""

import argparse

from ..core.errors import InputError
from ..extras import require
from .shared_flags import add_model

LOOPBACK = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "--host", default=LOOPBACK, help=f"0.0.0.0 lets other machines in (default: {LOOPBACK})"
    )
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: as for predict)")


def run(args: argparse.Namespace) -> None:
    serve(args.model, args.host, range(args.port, args.port + 1), device=args.device)


def serve(
    model: str | None, host: str, ports: range, *, device: str | None, demo: bool = False
) -> None:
    if not 0 < ports[0] < 65536:
        raise InputError(f"--port must be from 1 to 65535, got {ports[0]}")
    what = "demo" if demo else "server"
    require("demo" if demo else "serve", purpose=f"the {what}")
    from ..inference.loading import load
    from ..serving.app import build_app
    from ..serving.listening import address_of, listen, make_server

    with listen(host, ports) as listener:
        server = make_server(build_app(load(model, device=device), demo=demo), listener)
        print(f"The {what} is at {address_of(listener)} until you press Ctrl-C.", flush=True)
        server.run([listener])
