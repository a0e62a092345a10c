"""Export a saved model to ONNX."""

import argparse
import logging
import shutil
from pathlib import Path

from ..core.errors import InputError
from ..core.storage.model_files import CARD, EXPORT_KEY
from ..core.storage.safe_writing import replace_folder
from ..extras import require

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model's folder or name")
    parser.add_argument("output", metavar="OUT", type=Path, help="a new or an empty folder")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--int8", action="store_true", help="quantize it: a quarter the size, and faster on a CPU"
    )
    kind.add_argument(
        "--like",
        metavar="EXPORT",
        help="quantize it as the int8 export to which it adds a linker, to keep the frames",
    )
    kind.add_argument(
        "--adapter", action="store_true", help="pack only what a LoRA run learnt, and no graphs"
    )


def run(args: argparse.Namespace) -> None:
    if args.output.exists() and (not args.output.is_dir() or any(args.output.iterdir())):
        raise InputError(f"{args.output} already exists: give a new or an empty folder")
    require("train", purpose="sgsrl export")
    from transformers import ProcessorMixin

    from ..core.storage.code_links import write_links
    from ..core.storage.remote_code import original_file
    from ..inference.exporting.tracing import write_adapter, write_export
    from ..inference.finding import fetch_model
    from ..inference.torch_models import load_model

    model, processor = load_model(args.model)
    like, config = fetch_model(args.like) if args.like else (None, {})
    if like and config.get(EXPORT_KEY) != "int8":
        raise InputError(f"--like needs an int8 export, and {args.like} is not one")
    with replace_folder(args.output) as draft:
        ProcessorMixin.save_pretrained(processor, draft)  # Our own method would also copy the code.
        write_links(draft)
        if card := original_file(model.config.name_or_path, CARD):
            shutil.copyfile(card, draft / CARD)
        if args.adapter:
            write_adapter(model, draft)
        else:
            write_export(model, processor, draft, int8=args.int8 or bool(like), like=like)
    logger.info(
        "Wrote %s. `sgsrl.load` and `sgsrl predict` take it in place of the model.", args.output
    )
