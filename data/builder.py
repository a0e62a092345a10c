"""Turns records into a `datasets.Dataset` of tokenized examples with their labels."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import datasets
import numpy as np

from ..core.arrays import Example, Integers
from ..core.errors import InputError
from ..core.features.examples import ExampleMaker
from ..core.heads.table import word_label_keys
from ..core.schema import Record

_CHUNK_RECORDS = 2000
_ROWS = ("window", "input_ids", "word_starts", "word_ends", "predicate_marks", "heads")
_TABLES = ("constituents", "candidates", "labels")


class SrlBuilder(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    """Builds one example for each sentence, or for each window of a sentence that is too long."""

    def __init__(self, records: Sequence[Record], examples: ExampleMaker, cache_dir: str) -> None:
        self.records = records
        self.examples = examples
        super().__init__(cache_dir=cache_dir)

    def _info(self) -> datasets.DatasetInfo:
        row = datasets.List(datasets.Value("int32"))
        features = dict.fromkeys([*_ROWS, *word_label_keys().values()], row)
        features |= dict.fromkeys(_TABLES, datasets.List(row))
        return datasets.DatasetInfo(features=datasets.Features(features))

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name=datasets.Split.TRAIN)]

    def _generate_examples(self) -> Iterator[tuple[str, Example]]:
        for start in range(0, len(self.records), _CHUNK_RECORDS):
            chunk = self.records[start : start + _CHUNK_RECORDS]
            encoded = self.examples.encode(chunk, labels=True)
            for number, examples in enumerate(encoded, start):
                for part, example in enumerate(examples):
                    yield f"{number}.{part}", example


def build_dataset(
    records: Sequence[Record], examples: ExampleMaker, scratch: str | Path | None = None
) -> datasets.Dataset:
    """Return the examples in memory. They are not cached, as the text can be read from them.

    They pass through a private folder in `scratch`, or else in the system's temporary one.
    """
    with TemporaryDirectory(prefix=".sgsrl-examples-", dir=scratch) as folder:
        builder = SrlBuilder(records, examples, folder)
        try:
            builder.download_and_prepare()
        except datasets.exceptions.DatasetGenerationError as error:
            if isinstance(error.__cause__, InputError | OSError):
                raise error.__cause__ from None
            raise
        return builder.as_dataset(split="train", in_memory=True)


def example_sizes(dataset: datasets.Dataset) -> tuple[Integers, Integers]:
    """Count each example's subwords, and its predicates."""
    subwords = [len(row) for row in dataset["input_ids"][:]]
    return np.array(subwords), np.array([row.count(1) for row in dataset["predicate_marks"][:]])


def content_hash(records: Sequence[Record]) -> str:
    digest = hashlib.sha256()
    for record in records:
        digest.update(json.dumps(record, sort_keys=True).encode())
    return digest.hexdigest()
