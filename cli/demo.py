"""Try a model in the browser."""

import argparse
import shlex
from pathlib import Path

from ..core.frames.display import escape_controls
from .serve import LOOPBACK, serve
from .shared_flags import add_model

_PORTS = range(7860, 7960)
_STEPS = """\
The Space is in {folder}. It holds the model, which every visitor downloads.
To make it public, and to link to it from the model's card:

  hf repos create USER/SPACE --type space --space-sdk static
  hf upload USER/SPACE {folder} . --type space
  python -m sgsrl.run_srl --model_name_or_path {model} --do_train false --push_to_hub \\
    --hub_model_id {name} --hub_private_repo false --hub_space_id USER/SPACE"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--port", type=int, help="the port on 127.0.0.1 (default: the first free one from 7860)"
    )
    action.add_argument(
        "--space",
        type=Path,
        metavar="DIR",
        help="write a static Hugging Face Space, which labels in the visitor's browser",
    )
    parser.add_argument(
        "--hub_model_id", metavar="USER/NAME", help="the model's page, for the Space to link to"
    )


def run(args: argparse.Namespace) -> None:
    if args.space:
        from ..hub.space import write_space

        name = write_space(args.model, args.space, args.hub_model_id)
        folder, model = (shlex.quote(str(path)) for path in (args.space, args.model or "english"))
        print(escape_controls(_STEPS.format(folder=folder, model=model, name=name or "USER/NAME")))
    else:
        ports = _PORTS if args.port is None else range(args.port, args.port + 1)
        serve(args.model, LOOPBACK, ports, device="cpu", demo=True)
