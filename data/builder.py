"""The `datasets` builder: records in, examples with tokenized input, heads and labels out."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import datasets

from ..processing_sgsrl import Example, SgsrlProcessor
from ..records_sgsrl import Record

_CHUNK = 2000
_ROWS = ("window", "input_ids", "word_starts", "word_ends", "predicates", "heads")
_LABEL_ROWS = ("head_labels", "predicate_labels", "sense_labels")
_ROOT = Path(__file__).parents[1]
_CODE = (
    Path(__file__),
    *(_ROOT / f"{name}_sgsrl.py" for name in ("configuration", "processing", "records", "windows")),
)


class SrlBuilder(datasets.GeneratorBasedBuilder):  # type: ignore[misc]
    """Builds one example for each sentence, or for each window of a sentence that is too long.

    The cache is keyed on the records' content, the processor and the code, so it is never stale.
    """

    def __init__(
        self, records: Sequence[Record], processor: SgsrlProcessor, cache_dir: str | None = None
    ) -> None:
        self.records = records
        self.processor = processor
        super().__init__(cache_dir=cache_dir, config_name=_cache_key(records, processor))

    def _info(self) -> datasets.DatasetInfo:
        row = datasets.List(datasets.Value("int32"))
        features = dict.fromkeys(_ROWS + _LABEL_ROWS, row)
        features |= dict.fromkeys(("constituents", "labels"), datasets.List(row))
        return datasets.DatasetInfo(features=datasets.Features(features))

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(name=datasets.Split.TRAIN)]

    def _generate_examples(self) -> Iterator[tuple[str, Example]]:
        for start in range(0, len(self.records), _CHUNK):
            chunk = self.records[start : start + _CHUNK]
            for number, examples in enumerate(self.processor.encode(chunk, labels=True), start):
                for part, example in enumerate(examples):
                    yield f"{number}.{part}", example


def build_dataset(
    records: Sequence[Record], processor: SgsrlProcessor, cache_dir: str | None = None
) -> datasets.Dataset:
    builder = SrlBuilder(records, processor, cache_dir)
    builder.download_and_prepare()
    return builder.as_dataset(split="train")


def content_hash(records: Sequence[Record]) -> str:
    digest = hashlib.sha256()
    for record in records:
        digest.update(json.dumps(record, sort_keys=True).encode())
    return digest.hexdigest()


def _cache_key(records: Sequence[Record], processor: SgsrlProcessor) -> str:
    settings = [processor.roles, processor.senses, processor.max_subwords]
    tokenizer = processor.tokenizer.backend_tokenizer.to_str()
    digest = hashlib.sha256(json.dumps([content_hash(records), settings, tokenizer]).encode())
    for path in _CODE:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:32]
