"""Gives unlabelled sentences predicates and trees, once, before the model can game them."""

import logging
import math

from ..core.errors import InputError
from ..core.schema import Record
from ..labeller_sgsrl import Labeller
from .evaluating import label_across_processes, without_labels
from .settings.arguments import Arguments

logger = logging.getLogger(__name__)


def check_constraint_data(
    arguments: Arguments, train: list[Record], others: list[Record], *, parses: bool
) -> None:
    """Refuse a run in which the syntactic loss or the unlabelled data would silently do nothing."""
    args = arguments.training
    if others and not (args.syntactic_weight or args.semantic_weight):
        raise InputError(
            "unlabelled sentences teach only through a teacher or a constraint: give --teacher, "
            "set --syntactic_weight, or start from recipes/low-resource.yaml"
        )
    if not args.syntactic_weight:
        return
    key = _tree_key(args.parse_test)
    if others and key == "heads" and parses:
        return  # The model supplies those that are missing.
    if key == "constituents" and others and arguments.data.unlabeled_syntax == "predicted":
        raise InputError("the model predicts heads, not constituents: pass --parse_test heads")
    if any(record.get(key) for record in others or train):
        return
    cause = (
        f"the syntactic loss with --parse_test {args.parse_test} needs '{key}', and the "
        f"{'unlabelled' if others else 'training'} sentences have none"
    )
    if others or "syntactic_weight" in arguments.flags:
        raise InputError(cause)
    logger.info("The recipe's syntactic_weight gives way: %s.", cause)
    args.syntactic_weight = 0.0


def freeze_syntax(labeller: Labeller, records: list[Record], *, own: bool) -> list[Record]:
    """Return the sentences that have predicates, with heads and without any role or sense.

    What a record lacks comes from the model as it is now. With `own`, everything does.
    """
    if own:
        records = [{"words": record["words"]} for record in records]
    records = [without_labels(r) if r.get("frames") is not None else r for r in records]
    lacking = [
        index
        for index, record in enumerate(records)
        if record.get("frames") is None or (labeller.settings.parses and not record.get("heads"))
    ]
    if lacking:
        logger.info("Predicting predicates and heads for %s sentences.", f"{len(lacking):,}")
        filled = label_across_processes(labeller, [records[i] for i in lacking])
        for index, record in zip(lacking, filled, strict=True):
            records[index] = without_labels(record)
    useful = [record for record in records if record["frames"]]
    if not useful:
        raise InputError("no predicate was given or found in the unlabelled sentences")
    return useful


def freeze_agreeing_spans(labeller: Labeller, records: list[Record], test: str) -> list[Record]:
    """Give each frame the best spans that agree with its tree, under the model as it is now.

    Decoded anew at each step, they would dwindle: fewer and shorter spans agree more easily.
    """
    key = _tree_key(test)
    parsed = [record for record in records if record.get(key)]
    # Unlikely spans stay, or the model would learn to leave out ever more of them.
    decoding = {"parse_penalty": math.inf, "parse_test": test, "min_span_score": 0.0}
    labelled = iter(label_across_processes(labeller, parsed, **decoding))
    return [next(labelled) if record.get(key) else record for record in records]


def _tree_key(test: str) -> str:
    return "heads" if test == "heads" else "constituents"
