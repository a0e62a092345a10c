"""Picks the labelled sentences that are most worth a person's time, and others at random."""

import heapq
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..core.languages.english.senses import is_auxiliary
from ..core.schema import PART_KEY, Frame, Located, Record
from ..core.tags import is_predicate_role

MAX_WORDS = 80  # A longer sentence is mostly a list or a table.
_POOL = 20  # So many of the least sure sentences are kept for each one that is wanted.
# A lemma's doubts count this much less for each time that it has been picked.
_DISCOUNT = 0.5
# At most one sentence in so many is picked for its doubts. More of them teach less than chance's.
_RARITY = 8


class _Best:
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


@dataclass(frozen=True, kw_only=True)
class Picker:
    """Memory grows with the `sentences` that are wanted, and not with the input."""

    sentences: int
    dev_share: float
    seed: int = 0

    def __call__(self, labelled: Iterable[Located]) -> list[Located]:
        """Give the most useful first. Dev is spread among them, so that half a review has some."""
        chance, seen = random.Random(self.seed), 0
        drawn, pool = _Best(self.sentences), _Best(self.sentences * _POOL)
        for located in labelled:
            if len(located[1]["words"]) <= MAX_WORDS and (doubts := _doubts(located[1])):
                seen += 1
                drawn.offer(chance.random(), located)
                pool.offer(_worth(doubts, Counter()), located)
        total = len(at_random := drawn.ranked())
        dev = at_random[: round(total * self.dev_share)]
        held_out = {_key(record) for _, record in dev}
        others = [located for located in pool.ranked() if _key(located[1]) not in held_out]
        train = list(_unlike(others, min(total - len(dev), -(-seen // _RARITY))))
        taken = held_out | {_key(record) for _, record in train}
        train += [own for own in at_random if _key(own[1]) not in taken]
        train = train[: total - len(dev)]
        placed = [
            ((rank + 0.5) / len(part), (location, mark(record)))
            for part, mark in ((train, _for_training), (dev, _for_dev))
            for rank, (location, record) in enumerate(part)
        ]
        return [located for _, located in sorted(placed, key=lambda own: own[0])]


def _unlike(sentences: list[Located], count: int) -> Iterator[Located]:
    """Choose greedily. A worth only falls, so only the leader's is ever worked out again."""
    doubts, picked = [_doubts(record) for _, record in sentences], Counter[str]()
    heap = sorted((-_worth(own, picked), index) for index, own in enumerate(doubts))
    while heap and count:
        was, index = heapq.heappop(heap)
        if (now := -_worth(doubts[index], picked)) > was:
            heapq.heappush(heap, (now, index))
            continue
        picked.update(lemma for lemma, _ in doubts[index])
        count -= 1
        yield sentences[index]


def _doubts(record: Record) -> list[tuple[str, float]]:
    """Give each frame's lemma, with how many of its spans the model expects to be wrong."""
    return [
        (
            frame.get("lemma") or record["words"][frame["predicate"]].lower(),
            sum(1 - span["score"] for span in frame["spans"]),
        )
        for frame in record["frames"]
        if not is_auxiliary(frame)
    ]


def _worth(doubts: list[tuple[str, float]], picked: Counter[str]) -> float:
    """Count the mistakes that correcting the sentence is likely to mend."""
    return sum(doubt * _DISCOUNT ** picked[lemma] for lemma, doubt in doubts)


def _for_training(record: Record) -> Record:
    return record | {PART_KEY: "train"}


def _for_dev(record: Record) -> Record:
    frames: list[Frame] = [
        frame | {"spans": [span for span in frame["spans"] if is_predicate_role(span["role"])]}
        for frame in record["frames"]
    ]
    return record | {PART_KEY: "dev", "frames": frames}


def _key(record: Record) -> str:
    return " ".join(record["words"]).casefold()
