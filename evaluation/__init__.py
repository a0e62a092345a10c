"""Scoring, error analysis and reports."""

from pathlib import Path
from typing import Any

from ..extras import require


def load_metric(**options: Any) -> Any:
    """Load the scorer as an `evaluate` module, without the Hub. Options go to `evaluate.load`."""
    require("train", purpose="the `evaluate` module", modules=("evaluate", "seqeval"))
    import evaluate

    return evaluate.load(str(Path(__file__).with_name("srl_metric.py")), **options)
