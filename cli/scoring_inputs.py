"""What `score` and `analyze` share: reading gold and predicted files that must line up."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from ..data.files import STANDARD_INPUT, display_name
from ..data.sources import read_located
from ..data.trees import TREES
from ..evaluation.pairing import is_labelled, pair_located
from ..records_sgsrl import InputError, Record


def add_gold_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a corpus file, a folder, or ewt:dev")
    parser.add_argument(
        "--data_dir", type=Path, metavar="DIR", help="where a public corpus's files are kept"
    )
    parser.add_argument(
        "--trees",
        choices=TREES,
        default="ud",
        help="the kind of heads that an ewt: source has (default: %(default)s)",
    )


def read_aligned(
    args: argparse.Namespace, sources: Sequence[str]
) -> tuple[list[Record], list[list[Record]]]:
    """Read the gold records and each source's predictions, which must match them word for word."""
    if [args.gold, *sources].count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be given only once")
    gold = list(read_located(args.gold, data_dir=args.data_dir, trees=args.trees))
    if not any(is_labelled(record) for _, record in gold):
        raise InputError(f"{display_name(args.gold)}: no sentence has 'frames' to score against")
    systems = []
    for source in sources:
        located = read_located(source, data_dir=args.data_dir, trees=args.trees)
        records = [record for _, record in pair_located(gold, located)]
        if not any(map(is_labelled, records)):
            raise InputError(f"{display_name(source)}: no sentence has 'frames' to score")
        systems.append(records)
    return [record for _, record in gold], systems
