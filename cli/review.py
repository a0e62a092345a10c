"""Pick sentences for a person to correct, in a workbook or in Label Studio."""

import argparse
from functools import partial
from pathlib import Path

from ..core.errors import InputError
from ..data.formats import FORMATS
from ..review.picking import pick_sentences
from .labelling import add_model_and_inputs, label_inputs

_FORMAT_BY_ENDING = {row.review_ending: row.name for row in FORMATS.values() if row.review_ending}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_and_inputs(parser)
    review = parser.add_argument_group("review")
    review.add_argument(
        "--output", required=True, metavar="FILE", help="a new file: review.xlsx or tasks.json"
    )
    review.add_argument(
        "--format", choices=_FORMAT_BY_ENDING.values(), help="default: by the output's name"
    )
    review.add_argument(
        "--sentences", type=int, default=200, metavar="N", help="how many in all (default: 200)"
    )
    review.add_argument(
        "--dev_share",
        type=float,
        default=0.2,
        metavar="X",
        help="the share that is drawn at random and left blank, to score on (default: 0.2)",
    )
    review.add_argument("--seed", type=int, default=0, help="for that draw (default: 0)")


def run(args: argparse.Namespace) -> None:
    if args.sentences < 1:
        raise InputError(f"--sentences must be 1 or more, got {args.sentences}")
    if not 0 <= args.dev_share <= 1:
        raise InputError(f"--dev_share must be from 0 to 1, got {args.dev_share}")
    args.format = args.format or _FORMAT_BY_ENDING.get(Path(args.output).suffix.lower())
    if args.format is None:
        raise InputError(f"{args.output}: end the name in .xlsx, or in .json for Label Studio")
    picker = partial(pick_sentences, count=args.sentences, dev_share=args.dev_share, seed=args.seed)
    # Unlikely spans are kept: they show where the model is unsure, and a wrong one is easier to
    # delete than a missing one is to type.
    label_inputs(args, {"min_span_score": 0.0}, pick=picker)
