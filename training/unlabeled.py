"""Gives unlabelled sentences their predicates and trees, once, before training.

If they were predicted at each step, the model could lower its loss by changing its trees.
"""

import logging
import math

from ..core.errors import InputError
from ..core.schema import Record
from ..labeller_sgsrl import Labeller
from .evaluating import label_across_processes, without_labels
from .settings.arguments import Arguments

logger = logging.getLogger(__name__)


def check_constraint_data(
    arguments: Arguments, train: list[Record], unlabeled: list[Record], *, parses: bool
) -> None:
    """Refuse a run in which the syntactic loss or the unlabelled data would silently do nothing."""
    args = arguments.training
    if unlabeled and not (args.syntactic_weight or args.semantic_weight):
        raise InputError(
            "unlabelled sentences teach only through a teacher or a constraint: give --teacher, "
            "set --syntactic_weight, or start from recipes/low-resource.yaml"
        )
    if not args.syntactic_weight:
        return
    key = _tree_key(args.parse_test)
    if unlabeled and key == "heads" and parses:
        return  # The model supplies those that are missing.
    if key == "constituents" and unlabeled and arguments.data.unlabeled_syntax == "predicted":
        raise InputError("the model predicts heads, not constituents: pass --parse_test heads")
    if any(record.get(key) for record in unlabeled or train):
        return
    cause = (
        f"the syntactic loss with --parse_test {args.parse_test} needs '{key}', and the "
        f"{'unlabelled' if unlabeled else 'training'} sentences have none"
    )
    if unlabeled or "syntactic_weight" in arguments.flags:
        raise InputError(cause)
    logger.info("The recipe's syntactic_weight gives way: %s.", cause)
    args.syntactic_weight = 0.0


def freeze_syntax(labeller: Labeller, records: list[Record], *, ignore_given: bool) -> list[Record]:
    """Return the sentences that have predicates, with heads and without any role or sense.

    The model predicts the predicates and heads that a record lacks. With `ignore_given`, it
    predicts them for every record.
    """
    if ignore_given:
        records = [{"words": record["words"]} for record in records]
    records = [
        without_labels(record) if record.get("frames") is not None else record for record in records
    ]
    lacking = [
        index
        for index, record in enumerate(records)
        if record.get("frames") is None or (labeller.settings.parses and not record.get("heads"))
    ]
    if lacking:
        logger.info("Predicting predicates and heads for %s sentences.", f"{len(lacking):,}")
        filled = label_across_processes(labeller, [records[index] for index in lacking])
        for index, record in zip(lacking, filled, strict=True):
            records[index] = without_labels(record)
    with_predicates = [record for record in records if record["frames"]]
    if not with_predicates:
        raise InputError("no predicate was given or found in the unlabelled sentences")
    return with_predicates


def freeze_agreeing_spans(labeller: Labeller, records: list[Record], test: str) -> list[Record]:
    """Give each frame the spans that the model now finds best, of those that agree with its tree.

    If they were decoded at each step, they would shrink: fewer and shorter spans agree more easily.
    """
    key = _tree_key(test)
    parsed = [record for record in records if record.get(key)]
    # Unlikely spans are kept. Otherwise the model would learn to leave out more and more spans.
    decoding = {"parse_penalty": math.inf, "parse_test": test, "min_span_score": 0.0}
    labelled = iter(label_across_processes(labeller, parsed, **decoding))
    return [next(labelled) if record.get(key) else record for record in records]


def _tree_key(test: str) -> str:
    """Return the key of a record that the agreement test reads."""
    return "heads" if test == "heads" else "constituents"
