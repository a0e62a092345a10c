"""Export a saved model to ONNX."""

from __future__ import annotations

import argparse
import logging
from pathlib import Path

from ..extras import require
from ..records_sgsrl import InputError
from ..writing_sgsrl import replace_folder

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model's folder or a Hub name")
    parser.add_argument("output", metavar="OUT", type=Path, help="a new or an empty folder")
    parser.add_argument(
        "--int8", action="store_true", help="quantize it: a quarter the size, and faster on a CPU"
    )


def run(args: argparse.Namespace) -> None:
    output: Path = args.output
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} already exists: give a new or an empty folder")
    require("train", purpose="sgsrl export")
    from ..inference.exporting import write_export
    from ..inference.torch_models import load_model
    from ..repository_sgsrl import copy_description

    model, processor = load_model(args.model)
    with replace_folder(output) as draft:
        copy_description(model.config, draft)
        write_export(model, processor, draft, int8=args.int8)
    logger.info("Wrote %s. `sgsrl.load` and `sgsrl predict` take it in place of the model.", output)
