"""Choose the sentences that the report shows behind its cells, and pack them for its script."""

from __future__ import annotations

import base64
import heapq
from collections.abc import Collection
from typing import Any

import numpy as np

from ..records_sgsrl import (
    GUIDANCES,
    TREELESS_GUIDANCES,
    Frame,
    Record,
    spans_to_tags,
    tags_to_spans,
)
from .analysis import Analysis
from .breakdown import Cell, Example
from .masks import guidance_mask
from .pairing import frames_by_predicate, spans_of

MAX_EXAMPLES = 20

# A mask grows with the square of the sentence's length, and past this nobody could read it.
_LONGEST_DRAWN = 100
_DRAWN_GUIDANCES = [guidance for guidance in GUIDANCES if guidance not in TREELESS_GUIDANCES]


class ExampleBank:
    """The shortest few examples of each cell. Whatever cells share is held once."""

    def __init__(self, analysis: Analysis, limit: int = MAX_EXAMPLES) -> None:
        self._analysis = analysis
        self._limit = limit
        self._cells: list[dict[str, Any]] = []
        self._sentences: dict[int, dict[str, Any]] = {}
        self._frames: dict[str, dict[str, Any]] = {}
        self._trees: dict[tuple[tuple[int, ...], int], int] = {}

    def add_cell(self, system: str, cell: Cell) -> int | None:
        """Keep the cell's examples and give its number on the page, or None if it has none."""
        examples = self._analysis.examples[system].get(cell, set())
        chosen = self._shortest(examples)
        if not chosen:
            return None
        self._cells.append(
            {
                "system": list(self._analysis.systems).index(system),
                "total": len(examples),
                "frames": [self._add_frame(system, example) for example in chosen],
            }
        )
        return len(self._cells) - 1

    def as_dict(self) -> dict[str, Any]:
        """Give what the script needs for the cells added so far."""
        return {
            "systems": list(self._analysis.systems),
            "guidances": _DRAWN_GUIDANCES,
            "cells": self._cells,
            "sentences": self._sentences,
            "frames": self._frames,
            "trees": [_pack_tree(list(heads), predicate) for heads, predicate in self._trees],
        }

    def _shortest(self, examples: Collection[Example]) -> list[Example]:
        gold = self._analysis.gold
        return heapq.nsmallest(
            self._limit, examples, key=lambda item: (len(gold[item.sentence]["words"]), item)
        )

    def _add_frame(self, system: str, example: Example) -> str:
        sentence, predicate = example
        systems = self._analysis.systems
        records = [corpus[sentence] for corpus in (self._analysis.gold, *systems.values())]
        key = f"{sentence}:{predicate}"
        if key not in self._frames:
            self._sentences[sentence] = _pack_sentence(records)
            sides = [_pack_frame(frames_by_predicate(record).get(predicate)) for record in records]
            self._frames[key] = {"sentence": sentence, "predicate": predicate, "sides": sides}
        # Side 0 is the gold. A system's own tree is kept only for the cells of that system.
        for side in (0, 1 + list(systems).index(system)):
            heads = records[side].get("heads")
            if heads and len(heads) <= _LONGEST_DRAWN:
                tree = self._trees.setdefault((tuple(heads), predicate), len(self._trees))
                self._frames[key]["sides"][side]["tree"] = tree
        return key


def _pack_sentence(records: list[Record]) -> dict[str, Any]:
    worded = next((record for record in records if not record.get("wordless")), None)
    numbers = [f"w{number}" for number in range(1, len(records[0]["words"]) + 1)]
    return {"words": worded["words"] if worded else numbers, "id": str(records[0].get("id") or "")}


def _pack_frame(frame: Frame | None) -> dict[str, Any]:
    if frame is None or frame.get("spans") is None:
        return {}
    spans = sorted((span["start"], span["end"], span["role"]) for span in spans_of(frame))
    raw_tags = frame.get("raw_tags")
    if not raw_tags or raw_tags == spans_to_tags(spans_of(frame), len(raw_tags)):
        return {"spans": spans}
    # Each span of the unconstrained path is named by its first tag, so a stray `I-` shows.
    raw = [
        (span["start"], span["end"], raw_tags[span["start"]]) for span in tags_to_spans(raw_tags)
    ]
    return {"spans": spans, "raw": raw}


def _pack_tree(heads: list[int], predicate: int) -> dict[str, Any]:
    """Give the heads, and each mask row after row as bits in Base64."""
    masks = (np.packbits(guidance_mask(heads, predicate, name)) for name in _DRAWN_GUIDANCES)
    return {"heads": heads, "masks": [base64.b64encode(mask.tobytes()).decode() for mask in masks]}
