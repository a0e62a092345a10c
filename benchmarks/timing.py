"""The one way that the benchmarks take a time. The peers' own Pythons import it too."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable

LATENCY_REPEATS = 51
_ENOUGH_SECONDS = 60


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    """Work that has taken a minute in all is not repeated: so long a run is steady enough."""
    seconds: list[float] = []
    while len(seconds) < repeats and sum(seconds) < _ENOUGH_SECONDS:
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)
