"""Choose the sentences that the report shows behind its cells, and pack them for its script."""

import base64
import heapq
from typing import Any

import numpy as np

from ..core.frames.display import one_line, shown_spans
from ..core.schema import Frame, Record
from ..core.settings import GUIDANCES, TREELESS_GUIDANCES
from ..core.tags import spans_to_tags, tags_to_spans
from ..evaluation.analysis import Analysis
from ..evaluation.breakdown import Cell, FramePlace
from ..evaluation.masks import guidance_mask
from ..evaluation.pairing import frames_by_predicate, spans_of
from ..evaluation.violations import bio_violations, unconstrained_tags
from ..events.wording import spaced_words
from .drawing import draw_frame, draw_text

MAX_EXAMPLES = 20

# A mask grows with the square of the sentence's length, and past this nobody could read it.
_MAX_TREE_WORDS = 100
_DRAWN_GUIDANCES = [guidance for guidance in GUIDANCES if guidance not in TREELESS_GUIDANCES]


class ExampleBank:
    """The shortest few examples of each cell. What several cells share is stored only once.

    A side is one labelling of a frame: the gold, or a system's. `drawings` numbers each piece of
    HTML, which is a sentence or one side's frame.
    """

    def __init__(self, analysis: Analysis, limit: int = MAX_EXAMPLES) -> None:
        self.drawings: dict[str, int] = {}
        self._analysis = analysis
        self._limit = limit
        self._cells: list[dict[str, Any]] = []
        self._sentences: dict[int, dict[str, Any]] = {}
        self._frames: dict[str, dict[str, Any]] = {}
        self._trees: dict[tuple[tuple[int, ...], int], int] = {}

    def add_cell(self, system: str, cell: Cell) -> int | None:
        """Keep the cell's examples and return its number on the page, or None if it has none."""
        examples = self._analysis.examples[system].get(cell, {})
        gold = self._analysis.gold
        shortest = heapq.nsmallest(
            self._limit, examples, key=lambda place: (len(gold[place.sentence]["words"]), place)
        )
        frames = [
            (
                self._add_frame(system, example),
                {side: sorted(words) for side, words in examples[example].items()},
            )
            for example in shortest
        ]
        if not frames:
            return None
        number = list(self._analysis.systems).index(system)
        self._cells.append({"system": number, "total": len(examples), "frames": frames})
        return len(self._cells) - 1

    def as_dict(self) -> dict[str, Any]:
        """Return what the script needs for the cells added so far."""
        return {
            "systems": list(map(one_line, self._analysis.systems)),
            "guidances": _DRAWN_GUIDANCES,
            "cells": self._cells,
            "sentences": self._sentences,
            "frames": self._frames,
            "trees": [_pack_tree(list(heads), predicate) for heads, predicate in self._trees],
        }

    def _add_frame(self, system: str, example: FramePlace) -> str:
        sentence, predicate = example
        systems = self._analysis.systems
        records = [corpus[sentence] for corpus in (self._analysis.gold, *systems.values())]
        key = f"{sentence}:{predicate}"
        if key not in self._frames:
            record_with_words = _first_with_words(records)
            words = spaced_words(record_with_words)
            self._sentences[sentence] = {
                "words": list(map(one_line, record_with_words["words"])),
                "id": one_line(str(records[0].get("id") or "")),
            }
            frames = [frames_by_predicate(record).get(predicate) for record in records]
            self._frames[key] = {
                "sentence": sentence,
                "predicate": predicate,
                "text": self._add_drawing(draw_text(words, {predicate}, {})),
                "sides": [self._pack_side(record_with_words, frame, words) for frame in frames],
            }
        # Side 0 is the gold. A system's own tree is kept only for the cells of that system.
        for side in (0, 1 + list(systems).index(system)):
            heads = records[side].get("heads")
            if heads and len(heads) <= _MAX_TREE_WORDS:
                tree = self._trees.setdefault((tuple(heads), predicate), len(self._trees))
                self._frames[key]["sides"][side]["tree"] = tree
        return key

    def _pack_side(self, record: Record, frame: Frame | None, words: list[str]) -> dict[str, Any]:
        def pack(frame: Frame) -> dict[str, Any]:
            spans = [
                (span["start"], span["end"], one_line(span["role"])) for span in shown_spans(frame)
            ]
            return {"spans": spans, "drawing": self._add_drawing(draw_frame(record, frame, words))}

        if frame is None or frame.get("spans") is None:
            return {}
        raw = _before_constraints(frame, len(words))
        return pack(frame) | ({"raw": pack(raw)} if raw else {})

    def _add_drawing(self, drawing: str) -> int:
        return self.drawings.setdefault(drawing, len(self.drawings))


def _first_with_words(records: list[Record]) -> Record:
    """Return the first record that has real words, or else one with the words w1, w2 and so on."""
    numbered: Record = {"words": [f"w{index + 1}" for index in range(len(records[0]["words"]))]}
    return next((record for record in records if not record.get("wordless")), numbered)


def _before_constraints(frame: Frame, length: int) -> Frame | None:
    """Return the frame as its `raw_tags` have it, or None if the constraints changed nothing."""
    tags = unconstrained_tags(frame, length)[:length]
    if tags == spans_to_tags(spans_of(frame), length):
        return None
    bad_starts = bio_violations(tags)
    spans = [
        span | {"gloss": "begins with an I- tag"} if span["start"] in bad_starts else span
        for span in tags_to_spans(tags)
    ]
    return {"predicate": frame["predicate"], "sense": frame.get("sense"), "spans": spans}


def _pack_tree(heads: list[int], predicate: int) -> dict[str, Any]:
    """Return the heads and the guidance masks. A mask is its bits, row after row, in Base64."""
    masks = (np.packbits(guidance_mask(heads, predicate, name)) for name in _DRAWN_GUIDANCES)
    return {"heads": heads, "masks": [base64.b64encode(mask.tobytes()).decode() for mask in masks]}
