"""Picks the labelled sentences that are most worth a person's time, and others at random."""

import heapq
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ..core.languages.english.senses import is_auxiliary
from ..core.schema import PART_KEY, Frame, Located, Record
from ..core.tags import is_predicate_role

MAX_WORDS = 80  # A longer sentence is mostly a list or a table.
_POOL = 20  # This many of the least sure sentences are kept for each one that is wanted.
# A lemma's expected errors are multiplied by this each time that it is picked.
_DISCOUNT = 0.5
# At most one sentence in this many is picked because the model is unsure of it. Past this share,
# unsure sentences improved the model less than random ones did.
_SENTENCES_PER_UNSURE = 8


class _TopSentences:
    """The sentences with the highest values so far, each of them once."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._heap: list[tuple[float, str, Located]] = []
        self._held: set[str] = set()

    def offer(self, value: float, located: Located) -> None:
        if (key := _key(located[1])) not in self._held:
            self._held.add(key)
            heapq.heappush(self._heap, (value, key, located))
            if len(self._heap) > self._size:
                self._held.remove(heapq.heappop(self._heap)[1])

    def ranked(self) -> list[Located]:
        return [located for _, _, located in sorted(self._heap, reverse=True)]


def pick_sentences(
    labelled: Iterable[Located], *, count: int, dev_share: float, seed: int = 0
) -> list[Located]:
    """Return `count` sentences to review, the most useful first. Memory grows only with `count`.

    The dev sentences are spread evenly, so that a half-finished review has some of them.
    """
    generator, seen = random.Random(seed), 0
    drawn, pool = _TopSentences(count), _TopSentences(count * _POOL)
    for located in labelled:
        if len(located[1]["words"]) <= MAX_WORDS and (expected := _expected_errors(located[1])):
            seen += 1
            drawn.offer(generator.random(), located)
            pool.offer(_value(expected, Counter()), located)
    total = len(at_random := drawn.ranked())
    dev = [(place, _for_dev(record)) for place, record in at_random[: round(total * dev_share)]]
    held_out = {_key(record) for _, record in dev}
    others = [located for located in pool.ranked() if _key(located[1]) not in held_out]
    train = list(
        islice(_pick_varied(others), min(total - len(dev), math.ceil(seen / _SENTENCES_PER_UNSURE)))
    )
    taken = held_out | {_key(record) for _, record in train}
    train += [located for located in at_random if _key(located[1]) not in taken]
    train = [(place, record | {PART_KEY: "train"}) for place, record in train[: total - len(dev)]]
    placed = [
        ((rank + 0.5) / len(part), located)
        for part in (train, dev)
        for rank, located in enumerate(part)
    ]
    return [located for _, located in sorted(placed, key=lambda item: item[0])]


def _pick_varied(sentences: list[Located]) -> Iterator[Located]:
    """Yield the most useful sentences one by one, and prefer lemmas that were not yet picked.

    A sentence's value can only fall, so only that of the best one has to be computed again.
    """
    expected, picked = [_expected_errors(record) for _, record in sentences], Counter[str]()
    heap = sorted((-_value(errors, picked), index) for index, errors in enumerate(expected))
    while heap:
        old_key, index = heapq.heappop(heap)
        if (new_key := -_value(expected[index], picked)) > old_key:
            heapq.heappush(heap, (new_key, index))
        else:
            picked.update(lemma for lemma, _ in expected[index])
            yield sentences[index]


def _expected_errors(record: Record) -> list[tuple[str, float]]:
    """Return each frame's lemma, with how many of its spans the model expects to be wrong."""
    return [
        (
            frame.get("lemma") or record["words"][frame["predicate"]].lower(),
            sum(1 - span["score"] for span in frame["spans"]),
        )
        for frame in record["frames"]
        if not is_auxiliary(frame)
    ]


def _value(expected: list[tuple[str, float]], picked: Counter[str]) -> float:
    """Return how many errors a review of the sentence should correct, discounted for repeats."""
    return sum(errors * _DISCOUNT ** picked[lemma] for lemma, errors in expected)


def _for_dev(record: Record) -> Record:
    """Remove the arguments, so that the model's draft cannot sway the labels that score it."""
    frames: list[Frame] = [
        frame | {"spans": [span for span in frame["spans"] if is_predicate_role(span["role"])]}
        for frame in record["frames"]
    ]
    return record | {PART_KEY: "dev", "frames": frames}


def _key(record: Record) -> str:
    return " ".join(record["words"]).casefold()
