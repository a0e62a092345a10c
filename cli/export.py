"""Export a saved model to ONNX."""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model's folder or a Hub name")
    parser.add_argument("output", metavar="OUT", type=Path, help="a new or an empty folder")
    parser.add_argument(
        "--int8", action="store_true", help="quantize the encoder, which makes it faster on a CPU"
    )


def run(args: argparse.Namespace) -> None:
    from ..inference.exporting import export
    from ..inference.loading import load_labeller

    export(*load_labeller(args.model), args.output, int8=args.int8)
    logger.info("Wrote %s. `sgsrl predict` takes it in place of the model.", args.output)
