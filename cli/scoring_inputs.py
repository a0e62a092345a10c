"""What `score` and `analyze` share: reading gold and predicted files that must line up."""

import argparse
from collections.abc import Sequence
from functools import partial

from ..core.errors import InputError
from ..core.schema import ARGUMENT_KINDS, Record, without
from ..data.label_errors import checked_labels, spelt_like
from ..data.sources import read_located
from ..data.text_files import STANDARD_INPUT, display_name
from ..evaluation.matching import has_head_words
from ..evaluation.pairing import frames_of, pair_located, spans_of
from .shared_flags import add_data_dir, add_trees


def add_gold_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a corpus file, a folder, or ewt:dev")
    parser.add_argument(
        "--match",
        choices=ARGUMENT_KINDS,
        help="heads compares arguments by their head words, as CoNLL-2009 does; a file's spans "
        "become head words by its own trees (default: the kind that both sides have)",
    )
    add_data_dir(parser)
    add_trees(parser)


def read_aligned(
    args: argparse.Namespace, sources: Sequence[str], keys: Sequence[str] = ("frames",)
) -> tuple[list[Record], list[list[Record]]]:
    """Read the gold records and each source's predictions, which must match them word for word.

    Each source must share one of the `keys` with the gold records.
    """
    if [args.gold, *sources].count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be given only once")
    read = partial(read_located, data_dir=args.data_dir, trees=args.trees)
    gold = list(checked_labels(read(args.gold), as_conll2009=True))
    gold_records = [record for _, record in gold]
    if not (gold_keys := [key for key in keys if has_key(gold_records, key)]):
        raise _nothing_to_score(args.gold, keys, "score against")
    systems = []
    gold_frames = (frame for _, record in gold for frame in frames_of(record))
    roles = list(dict.fromkeys(span["role"] for frame in gold_frames for span in spans_of(frame)))
    for source in sources:
        # CoNLL-2009 spells `A0` where the other corpora, and so most models, spell `ARG0`.
        located = spelt_like(read(source), roles) if has_head_words(gold_records) else read(source)
        pairs = pair_located(gold, checked_labels(located, roles, as_conll2009=True))
        records = [_without_given_mentions(record) for _, record in pairs]
        if not any(has_key(records, key) for key in gold_keys):
            raise _nothing_to_score(source, gold_keys, "score")
        systems.append(records)
    return gold_records, systems


def has_key(records: Sequence[Record], key: str) -> bool:
    return any(record.get(key) is not None for record in records)


def _without_given_mentions(record: Record) -> Record:
    """Drop mentions that a model only passed on from its input, since they would score 100."""
    supplied = record.get("predicted")
    return record if supplied is None or "mentions" in supplied else without(record, "mentions")


def _nothing_to_score(source: str, keys: Sequence[str], purpose: str) -> InputError:
    wanted = " or ".join(map(repr, keys))
    return InputError(f"{display_name(source)}: no sentence has {wanted} to {purpose}")
