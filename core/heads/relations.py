"""The head that gives each word the UD relation of the arc to its syntactic head."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import IMPOSSIBLE, UNKNOWN, Floats, Integers
from ..schema import Record
from ..settings import Settings
from .base import OutputHead

_WIDTH = 128


class Relations(OutputHead):
    """Its classes come from the training data, so its setting is the list of their names."""

    def make_layer(self, hidden_size: int, settings: Settings) -> Any:
        from torch import nn

        project = nn.Linear(hidden_size, 2 * _WIDTH)
        classify = nn.Sequential(
            nn.GELU(), nn.Dropout(settings.dropout), nn.Linear(_WIDTH, len(settings.relations))
        )
        return nn.ModuleDict({"project": project, "classify": classify})

    def score(self, layer: Any, features: Any, arcs: Any) -> Any:
        """Read each word with its likely heads, so that this can run before the tree is decoded."""
        dependents, heads = layer.project(features).chunk(2, -1)
        return layer.classify(dependents + arcs.to(heads.dtype) @ heads)

    def labels(self, record: Record, classes: Sequence[str]) -> list[int]:
        relations = record.get("relations") or [""] * len(record["words"])
        return [classes.index(name) if name in classes else UNKNOWN for name in relations]

    def decode(self, logits: Floats, heads: Integers, settings: Settings) -> list[str]:
        """Return each word's likeliest relation. The root, and no other word, gets `root`."""
        is_allowed = (heads == 0)[:, None] == (np.array(settings.relations) == "root")
        best = np.where(is_allowed, logits, IMPOSSIBLE).argmax(1)
        return [settings.relations[index] for index in best.tolist()]

    def join(self, values: list[str], record: Record) -> list[str]:
        """A window's root may get a head when the windows are joined. It then becomes `dep`."""
        return [
            "root" if not head else "dep" if relation == "root" else relation
            for relation, head in zip(values, record["heads"], strict=True)
        ]

    def learnt_setting(
        self, train: Sequence[Record], weight: float, processor: Any, saved: Settings | None
    ) -> Any:
        return processor.relations
