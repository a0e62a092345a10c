"""How every benchmark measures a time. AllenNLP's and spaCy's environments import it too."""

import statistics
import time
from collections.abc import Callable

LATENCY_REPEATS = 51
_ENOUGH_SECONDS = 60


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    """Return the median time of several runs. Repeats stop once they have taken a minute."""
    seconds: list[float] = []
    while len(seconds) < repeats and sum(seconds) < _ENOUGH_SECONDS:
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)
