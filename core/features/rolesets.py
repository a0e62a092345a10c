"""Describes senses to the network: what the lexicon says of each, as numbers and subwords."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ..arrays import Integers
from ..tags import CORE_ROLES
from .lexicon import Lexicon
from .subwords import Subwords

NO_SENSE = -1
NO_SUBWORD = -1

# PropBank's function tags. The first three mean that the roleset is not known, that it lacks the
# role, and that the role's tag is not in this list.
FUNCTIONS = (
    *("unknown", "lacking", "other"),
    *("PAG", "PPT", "GOL", "PRD", "MNR", "DIR", "VSP", "LOC", "EXT", "CAU", "COM", "PRP", "TMP"),
)
# The endings of a sense's name that the network tells apart. `LV` marks a light verb.
NUMBERS = ("other", "01", "02", "03", "LV")

_MEANING_SUBWORDS = 16
_ROLE_SUBWORDS = 6
# Each sense is kept as one packed row, since joining bytes is far faster than stacking arrays.
_DESCRIPTION = np.dtype([
    ("sense_ids", np.int64),
    ("sense_counts", np.int64),
    ("sense_numbers", np.int64),
    ("sense_meanings", np.int64, _MEANING_SUBWORDS),
    ("role_functions", np.int64, CORE_ROLES),
    ("role_meanings", np.int64, (CORE_ROLES, _ROLE_SUBWORDS)),
])  # fmt: skip


class RolesetTable:
    def __init__(self, lexicon: Lexicon, subwords: Subwords) -> None:
        self._lexicon, self._subwords = lexicon, subwords
        self._cached_description = cache(self._describe)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._lexicon, self._subwords)  # The cache cannot be pickled.

    def arrays(self, senses: Sequence[int]) -> dict[str, Integers]:
        """Return a row for each sense, by its index in the lexicon or `NO_SENSE`."""
        table = np.frombuffer(b"".join(map(self._cached_description, senses)), _DESCRIPTION)
        return {name: table[name].copy() for name in _DESCRIPTION.names or ()}

    def _describe(self, sense: int) -> bytes:
        counts = self._lexicon.counts
        name = "" if sense == NO_SENSE else self._lexicon.senses[sense]
        number = name.rpartition(".")[2]
        roleset = self._lexicon.roleset(name)
        roles = roleset.roles if roleset else {}
        core_roles = [
            roles.get(core, ("lacking" if roleset else "unknown", "")) for core in range(CORE_ROLES)
        ]
        descriptions = [self._subwords.of_text(text) if text else [] for _, text in core_roles]
        meaning = self._subwords.of_text(roleset.definition) if roleset else []
        meaning += [subword for description in descriptions for subword in description[:3]]
        row = (
            sense,
            counts[sense] if 0 <= sense < len(counts) else 0,
            _index(NUMBERS, number),
            _padded(meaning, _MEANING_SUBWORDS),
            [_index(FUNCTIONS, function) for function, _ in core_roles],
            [_padded(ids, _ROLE_SUBWORDS) for ids in descriptions],
        )
        return np.array(row, _DESCRIPTION).tobytes()


def _index(names: Sequence[str], name: str) -> int:
    return names.index(name if name in names else "other")


def _padded(ids: list[int], length: int) -> list[int]:
    return ids[:length] + [NO_SUBWORD] * (length - len(ids))
