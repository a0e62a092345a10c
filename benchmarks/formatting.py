"""Writes the benchmarks' figures as the docs show them."""

import statistics
from collections.abc import Iterable, Sequence


def format_mean(shares: Sequence[float], sign: str = "") -> str:
    """Return the mean as a percentage and, for several seeds, their standard deviation."""
    mean = f"{100 * statistics.fmean(shares):{sign}.2f}"
    return f"{mean} ± {100 * statistics.stdev(shares):.2f}" if len(shares) > 1 else mean


def format_interval(shares: tuple[float, float, float], sign: str = "") -> str:
    """Return a value and the two ends of its confidence interval, as percentages."""
    value, low, high = (f"{100 * share:{sign}.2f}" for share in shares)
    return f"{value} ({low} to {high})"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
