"""Try a model in the browser."""

import argparse
import shlex
import socket
from pathlib import Path

from ..core.errors import InputError
from ..core.frames.display import escape_controls
from ..extras import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        metavar="MODEL",
        nargs="?",
        help="a model's folder or name (default: english)",
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--port", type=int, help="the port on 127.0.0.1 (default: the first free one from 7860)"
    )
    action.add_argument(
        "--space",
        type=Path,
        metavar="DIR",
        help="write the demo as a folder for a Hugging Face Space, and do not serve it",
    )


def run(args: argparse.Namespace) -> None:
    if args.port is not None and not 0 < args.port < 65536:
        raise InputError(f"--port must be from 1 to 65535, got {args.port}")
    require("demo", purpose="the demo")
    if args.space:
        from ..hub.space import write_space

        write_space(args.model, args.space)
        steps = (
            f"The Space is in {args.space}. To upload it:\n\n"
            "  hf repos create USER/SPACE --type space --space-sdk gradio "
            "--flavor zero-a10g --private\n"
            f"  hf upload USER/SPACE {shlex.quote(str(args.space))} . --type space"
        )
        print(escape_controls(steps))
        return

    if args.port:
        _check_free(args.port)

    from ..inference.server import serve

    app = serve(args.model, port=args.port)
    print(f"The demo is at {app.local_url} until you press Ctrl-C.", flush=True)
    app.block_thread()


def _check_free(port: int) -> None:
    """Say so now: Gradio would say it once the model has loaded, and of its own settings."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise InputError(f"port {port} is in use or not allowed: choose another --port") from None
