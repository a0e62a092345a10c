"""What `score` and `analyze` share: reading gold and predicted files that must line up."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ..core.errors import InputError
from ..core.schema import Record
from ..data.detection import corpus_format
from ..data.folders import corpus_files
from ..data.label_errors import checked_labels
from ..data.sources import read_located
from ..data.text_files import STANDARD_INPUT, display_name
from ..evaluation.pairing import frames_of, is_labelled, pair_located, spans_of
from .shared_flags import add_data_dir, add_trees


def add_gold_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a corpus file, a folder, or ewt:dev")
    add_data_dir(parser)
    add_trees(parser)


def read_aligned(
    args: argparse.Namespace, sources: Sequence[str]
) -> tuple[list[Record], list[list[Record]]]:
    """Read the gold records and each source's predictions, which must match them word for word."""
    if [args.gold, *sources].count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be given only once")
    for path in filter(Path.exists, map(Path, [args.gold, *sources])):
        for file in corpus_files(path) if path.is_dir() else [path]:
            if corpus_format(file).name == "conll2009":
                raise InputError(
                    f"{file}: CoNLL-2009's arguments are head words, and only spans can be scored"
                )
    gold = list(checked_labels(read_located(args.gold, data_dir=args.data_dir, trees=args.trees)))
    if not any(is_labelled(record) for _, record in gold):
        raise InputError(f"{display_name(args.gold)}: no sentence has 'frames' to score against")
    systems = []
    gold_frames = (frame for _, record in gold for frame in frames_of(record))
    roles = list(dict.fromkeys(span["role"] for frame in gold_frames for span in spans_of(frame)))
    for source in sources:
        located = read_located(source, data_dir=args.data_dir, trees=args.trees)
        records = [record for _, record in pair_located(gold, checked_labels(located, roles))]
        if not any(map(is_labelled, records)):
            raise InputError(f"{display_name(source)}: no sentence has 'frames' to score")
        systems.append(records)
    return [record for _, record in gold], systems
