"""Turns records into a `datasets.Dataset` of tokenized examples with their labels."""

from collections.abc import Sequence

import datasets

from ..core.features.examples import ExampleMaker
from ..core.heads.table import word_label_keys
from ..core.schema import Record

_CHUNK_RECORDS = 2000
_ROWS = ("window", "input_ids", "word_starts", "word_ends", "predicate_marks", "heads")
_TABLES = ("constituents", "candidates", "labels")


def build_dataset(records: Sequence[Record], examples: ExampleMaker) -> datasets.Dataset:
    """Return one example for each sentence, or for each window of a sentence that is too long.

    The examples are never written to the disk, because the text can be read from them. They are
    made in chunks, because they take far more memory as Python lists than in the data set.
    """
    row = datasets.List(datasets.Value("int32"))
    features = datasets.Features(
        dict.fromkeys([*_ROWS, *word_label_keys().values()], row)
        | dict.fromkeys(_TABLES, datasets.List(row))
    )
    chunks = []
    for start in range(0, len(records), _CHUNK_RECORDS):
        encoded = examples.encode(records[start : start + _CHUNK_RECORDS], labels=True)
        rows = [example for windows in encoded for example in windows]
        chunks.append(datasets.Dataset.from_list(rows, features))
    return datasets.concatenate_datasets(chunks)
