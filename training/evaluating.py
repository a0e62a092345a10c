"""Labels the sentences of dev and test data, in all processes, and scores the result."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import gather_object

from ..core.runtime.torch_scorer import TorchScorer
from ..core.schema import Frame, Record, target_of, without
from ..evaluation.coreference import only_words, score_entities, score_names
from ..evaluation.matching import carries_gold_trees, match_for
from ..evaluation.metrics import measure
from ..evaluation.scorer import score_records
from ..labeller_sgsrl import Labeller
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from .corpus.label_checks import without_predicted_heads
from .corpus.splits import Corpus
from .settings.arguments import SgsrlTrainingArguments


@dataclass
class Outcome:
    """The model of a run, with its predictions and figures."""

    labeller: Labeller
    folder: Path  # The folder that holds all_results.json.
    results: dict[str, Any] = field(default_factory=dict)  # As in all_results.json.
    # The keys of these two are the prefixes of the splits, such as "eval" and "test".
    predictions: dict[str, list[Record]] = field(default_factory=dict)
    tables: dict[str, str] = field(default_factory=dict)  # As the official scorer prints them.


def evaluate(outcome: Outcome, corpus: Corpus, args: SgsrlTrainingArguments) -> None:
    """Add the predictions and the figures for the dev and test data to the outcome."""
    outcome.results |= {
        "heads": _heads_source(outcome.labeller, args) or "none",
        "predicates": args.predicates,
    }
    for prefix, part in corpus.scored.items():
        gold = [record for _, record in part]
        outcome.predictions[prefix] = predicted = label_gold(outcome.labeller, gold, args)
        figures = measure_on_gold(gold, predicted, args) | {"sentences": len(gold)}
        outcome.results |= {f"{prefix}_{name}": value for name, value in figures.items()}
        if args.task == "roles":
            match = match_for(gold, predicted)
            outcome.tables[prefix] = score_records(gold, predicted, match=match).table()
            if match != outcome.labeller.settings.argument_kind and carries_gold_trees(
                gold, predicted
            ):
                outcome.results["heads"] = "given"  # They turned its spans into head words.


def measure_on_gold(
    gold: Sequence[Record],
    predicted: Sequence[Record],
    args: SgsrlTrainingArguments,
    *,
    seqeval: bool = True,
) -> dict[str, float]:
    """Return the figures of the run's task, without scoring against a model's own trees."""
    if args.task == "entities":
        return score_entities(gold, predicted) | score_names(gold, predicted)
    gold, match = list(map(without_predicted_heads, gold)), match_for(gold, predicted)
    return measure(gold, predicted, seqeval=seqeval, match=match)


def float32_labeller(model: SgsrlModel, processor: SgsrlProcessor) -> Labeller:
    """Return a labeller that runs the model's current weights in float32, even during training."""
    return Labeller(TorchScorer(model.eval(), dtype=torch.float32), processor.examples)


def label_gold(
    labeller: Labeller, gold: Sequence[Record], args: SgsrlTrainingArguments, **changes: Any
) -> list[Record]:
    """Label gold sentences as `sgsrl predict` would. `changes` override the run's options."""
    if args.task == "entities":
        return labeller.label(list(map(only_words, gold)))
    options: dict[str, Any] = {
        "heads": _heads_source(labeller, args),
        "predicates": args.predicates,
        "raw_tags": True,
        **args.decoding,
        **changes,
    }
    return label_across_processes(labeller, [without_labels(record) for record in gold], **options)


def label_across_processes(
    labeller: Labeller, records: Sequence[Record], **options: Any
) -> list[Record]:
    """Divide the labelling among the processes, and return all records, in order, in each.

    They get no entities, since a process sees only some sentences of a document.
    """
    state = PartialState()
    share = labeller.label(
        records[state.process_index :: state.num_processes], entities=False, **options
    )
    shares = gather_object([share])
    return [shares[index % len(shares)][index // len(shares)] for index in range(len(records))]


def without_labels(record: Record) -> Record:
    """Return a copy whose frames keep their predicates, but have no roles or senses."""
    frames: list[Frame] = [
        {"predicate": frame["predicate"], "target": target_of(frame)}
        for frame in record.get("frames") or []
    ]
    return without(record, "predicted") | {"frames": frames}


def _heads_source(labeller: Labeller, args: SgsrlTrainingArguments) -> str | None:
    """Return where evaluation takes heads from. By default that is the model, if it can parse."""
    if args.heads or labeller.settings.parses:
        return args.heads or "predicted"
    return "given" if labeller.settings.needs_heads else None
