"""Scoring, error analysis and reports."""

from pathlib import Path
from typing import Any


def load_metric(**options: Any) -> Any:
    """Load the scorer as an `evaluate` module, without the Hub. Options go to `evaluate.load`."""
    import evaluate

    return evaluate.load(str(Path(__file__).with_name("srl_metric.py")), **options)
