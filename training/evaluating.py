"""Labels gold sentences afresh, across processes."""

from collections.abc import Sequence
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import gather_object

from ..assembly_sgsrl import target_of
from ..labeller_sgsrl import Labeller
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import Record
from ..torch_scorer_sgsrl import TorchScorer


def heads_source(model: SgsrlModel, requested: str | None) -> str | None:
    """Evaluation uses the model's own heads, unless told otherwise or the model has none."""
    if requested or model.config.parses:
        return requested or "predicted"
    return "given" if model.config.settings.needs_heads else None


def label_across_processes(
    model: SgsrlModel,
    processor: SgsrlProcessor,
    records: Sequence[Record],
    *,
    dtype: torch.dtype = torch.float32,
    **options: Any,
) -> list[Record]:
    """Share out the labelling, and return all the records, in order, in every process."""
    state = PartialState()
    labeller = Labeller(TorchScorer(model, dtype=dtype), processor.examples, **options)
    shares = gather_object([labeller.label(records[state.process_index :: state.num_processes])])
    return [shares[index % len(shares)][index // len(shares)] for index in range(len(records))]


def without_labels(record: Record) -> Record:
    frames = [
        {"predicate": frame["predicate"], "target": target_of(frame)}
        for frame in record.get("frames") or []
    ]
    return {key: record[key] for key in record if key != "predicted"} | {"frames": frames}
