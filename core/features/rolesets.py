"""Describes senses to the network: what the lexicon says of each, as numbers and subwords."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Integers
from ..tags import CORE_ROLES
from .lexicon import Lexicon
from .subwords import Subwords

NO_SENSE = -1
NO_SUBWORD = -1

# PropBank's function tags, after: nothing is known, the roleset lacks the role, any other tag.
FUNCTIONS = (
    *("unknown", "lacking", "other"),
    *("PAG", "PPT", "GOL", "PRD", "MNR", "DIR", "VSP", "LOC", "EXT", "CAU", "COM", "PRP", "TMP"),
)
# What a sense's number says: it is the first, the second, a later one, or a light verb's.
NUMBERS = ("other", "01", "02", "03", "LV")

_MEANING_SUBWORDS = 16
_ROLE_SUBWORDS = 6


class RolesetTable:
    def __init__(self, lexicon: Lexicon, subwords: Subwords) -> None:
        self._lexicon, self._subwords = lexicon, subwords
        self._described: dict[int, dict[str, Any]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_described": {}}

    def arrays(self, senses: Sequence[int]) -> dict[str, Integers]:
        """Return a row for each sense, by its index in the lexicon or `NO_SENSE`."""
        for sense in senses:
            if sense not in self._described:
                self._described[sense] = self._describe(sense)
        rows = [self._described[sense] for sense in senses]
        return {name: np.array([row[name] for row in rows], dtype=np.int64) for name in rows[0]}

    def _describe(self, sense: int) -> dict[str, Any]:
        counts = self._lexicon.counts
        name = "" if sense == NO_SENSE else self._lexicon.senses[sense]
        number = name.rpartition(".")[2]
        roleset = self._lexicon.roleset(name)
        roles = roleset.roles if roleset else {}
        slots = [
            roles.get(core, ("lacking" if roleset else "unknown", "")) for core in range(CORE_ROLES)
        ]
        descriptions = [self._subwords.of_text(text) if text else [] for _, text in slots]
        meaning = self._subwords.of_text(roleset.definition) if roleset else []
        meaning += [subword for description in descriptions for subword in description[:3]]
        return {
            "sense_ids": sense,
            "sense_counts": counts[sense] if 0 <= sense < len(counts) else 0,
            "sense_numbers": _index(NUMBERS, number),
            "sense_meanings": np.array(_padded(meaning, _MEANING_SUBWORDS)),
            "role_functions": np.array([_index(FUNCTIONS, function) for function, _ in slots]),
            "role_meanings": np.array([_padded(ids, _ROLE_SUBWORDS) for ids in descriptions]),
        }


def _index(names: Sequence[str], name: str) -> int:
    return names.index(name if name in names else "other")


def _padded(ids: list[int], length: int) -> list[int]:
    return ids[:length] + [NO_SUBWORD] * (length - len(ids))
