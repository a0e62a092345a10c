"""Labels gold sentences afresh, across processes, and fits the calibration of span scores."""

from collections.abc import Sequence
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from torch.nn import functional

from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import Record

# With fewer right or wrong spans than this, a fit would be mostly noise.
_MIN_OUTCOMES = 50


def heads_source(model: SgsrlModel, requested: str | None) -> str | None:
    """Evaluation uses the model's own heads, unless told otherwise or the model has none."""
    return requested or ("predicted" if model.config.parses else None)


def label_across_processes(
    model: SgsrlModel, processor: SgsrlProcessor, records: Sequence[Record], **options: Any
) -> list[Record]:
    """Share out `processor.label`, and return all the records, in order, in every process."""
    state = PartialState()
    own = processor.label(model, records[state.process_index :: state.num_processes], **options)
    shares = gather_object([own])
    return [shares[index % len(shares)][index // len(shares)] for index in range(len(records))]


def without_labels(record: Record) -> Record:
    frames = [{"predicate": frame["predicate"]} for frame in record.get("frames") or []]
    return {key: record[key] for key in record if key != "predicted"} | {"frames": frames}


def fit_calibration(outcomes: Sequence[tuple[float, bool]]) -> list[float]:
    """Fit a slope and an intercept on the logits of span probabilities (Platt, 1999)."""
    right = sum(is_right for _, is_right in outcomes)
    if min(right, len(outcomes) - right) < _MIN_OUTCOMES:
        return [1.0, 0.0]
    scores, targets = torch.tensor(outcomes, dtype=torch.float64).T
    logits = scores.logit(eps=5e-5)  # Scores are rounded to four places.
    line = torch.tensor([1.0, 0.0], dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = functional.binary_cross_entropy_with_logits(line[0] * logits + line[1], targets)
        value.backward()
        return value

    optimizer.step(loss)
    slope, intercept = line.tolist()
    return [round(slope, 4), round(intercept, 4)] if slope > 0 else [1.0, 0.0]
