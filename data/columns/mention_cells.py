"""Mentions as brackets: CoNLL-2012's coreference column, and CoNLL-U's `Entity=`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .blocks import Block

# A bracket is `(7-person`, `7)` or `(7-person)`. Only CoNLL-2012 puts `|` between brackets.
_BRACKET = re.compile(r"\(([^()|]+)(\)?)|([^()|]+)\)")


def read_brackets(block: Block, cells: Sequence[str]) -> Iterator[tuple[int, int, list[str]]]:
    """Yield each mention's first row, its last row, and its fields. The first is its entity."""
    opened: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    for row, cell in enumerate(cells):
        for opening, closes, entity in _BRACKET.findall(cell):
            if opening:
                fields = opening.split("-")
                entity = fields[0]
                opened[entity].append((row, fields))
            if closes or not opening:
                if not opened[entity]:
                    raise block.error(row, f"a mention of entity {entity} ends but never began")
                first, fields = opened[entity].pop()
                yield first, row, fields
    for entity, mentions in opened.items():
        if mentions:
            raise block.error(
                mentions[0][0], f"a mention of entity {entity} does not end in its sentence"
            )
