"""Reads and checks all of a run's sentences before anything is trained."""

import logging
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import datasets

from ..data.ontonotes import records_from_rows
from ..data.sources import read_records
from ..inference.reading import read_sentences
from ..records_sgsrl import InputError, Record
from .arguments import DataArguments, SgsrlTrainingArguments

logger = logging.getLogger(__name__)

_STARTER = Path(__file__).parents[1] / "data" / "starter"


@dataclass
class Corpus:
    train: list[Record]
    dev: list[Record]
    tests: dict[str, list[Record]]  # By the prefix of their figures' names.
    unlabeled: list[Record]


def load_corpus(data: DataArguments, training: SgsrlTrainingArguments) -> Corpus:
    corpus = Corpus([], [], {}, [])
    if training.do_train:
        seed = training.seed if training.data_seed is None else training.data_seed
        everything = _read(data, "train", data.train_file, "train_file")
        corpus.train, rest = split_by_document(everything, data.train_fraction, seed)
        corpus.train = corpus.train[: data.max_train_samples]
        _check_labelled(corpus.train, data.train_file or "the training data")
        corpus.unlabeled = rest[: round(data.unlabeled_from_rest * len(corpus.train))]
        if data.unlabeled_file:
            sentences = read_sentences(data.unlabeled_file, data_dir=_data_dir(data))
            if not (unlabeled := [record for _, record in sentences]):
                raise InputError(f"{data.unlabeled_file} holds no sentence")
            corpus.unlabeled += unlabeled
        logger.info("Training on %s.", describe(corpus.train))
    if training.do_eval:
        dev = _read(data, "dev", data.validation_file, "validation_file")
        corpus.dev = dev[: data.max_eval_samples]
        _check_labelled(corpus.dev, data.validation_file or "the dev data")
    if training.do_predict:
        files: list[str | None] = [*data.test_file] if data.test_file else [None]
        for file, prefix in zip(files, _test_prefixes(data.test_file or []), strict=True):
            corpus.tests[prefix] = _read(data, "test", file, "test_file")
            _check_labelled(corpus.tests[prefix], file or "the test data")
    return corpus


def split_by_document(
    records: list[Record], fraction: float, seed: int
) -> tuple[list[Record], list[Record]]:
    """Take shuffled documents up to `fraction` of the sentences, and return them and the rest.

    The last one is cut at that count, and its remainder is in neither part. For one seed, a
    smaller fraction is part of a larger one. A sentence without `document` is a document.
    """
    if not 0 < fraction <= 1:
        raise InputError(f"train_fraction must be above 0 and at most 1, got {fraction}")
    if fraction == 1:
        return records, []
    by_name: dict[str | int, list[Record]] = defaultdict(list)
    for number, record in enumerate(records):
        by_name[number if record.get("document") is None else str(record["document"])].append(
            record
        )
    documents = list(by_name.values())
    random.Random(seed).shuffle(documents)
    wanted = max(1, round(fraction * len(records)))
    chosen: list[Record] = []
    rest: list[Record] = []
    for document in documents:
        (chosen if len(chosen) < wanted else rest).extend(document)
    return chosen[:wanted], rest


def count_predicates(records: list[Record]) -> int:
    return sum(len(record.get("frames") or []) for record in records)


def describe(records: list[Record]) -> str:
    return f"{len(records):,} sentences with {count_predicates(records):,} predicates"


def _read(data: DataArguments, split: str, file: str | None, flag: str) -> list[Record]:
    if file:
        return _read_source(file, data)
    if data.dataset_name is None:
        raise InputError(f"there is no {split} data: give --{flag} or --dataset_name")
    if data.dataset_name == "ewt":
        return _read_source(f"ewt:{split}", data)
    if data.dataset_name == "starter":
        if split == "test":
            raise InputError("the starter corpus has no test part: give --test_file")
        return _read_source(str(_STARTER / f"{split}.jsonl"), data)
    part = "validation" if split == "dev" else split
    try:
        rows = datasets.load_dataset(data.dataset_name, data.dataset_config_name, split=part)
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"cannot load {part} of {data.dataset_name}: {error}") from error
    return list(records_from_rows(rows))


def _read_source(source: str, data: DataArguments) -> list[Record]:
    records = list(read_records(source, data_dir=_data_dir(data), trees=data.trees))
    if any(record.get("wordless") for record in records):
        raise InputError(f"{source} has labels but no words, so a model cannot read it")
    return records


def _data_dir(data: DataArguments) -> Path | None:
    return Path(data.data_dir) if data.data_dir else None


def _check_labelled(records: list[Record], name: str) -> None:
    if not any(frame.get("spans") for record in records for frame in record.get("frames") or []):
        raise InputError(f"{name} has no frame with spans, so no roles to learn or to score")


def _test_prefixes(files: list[str]) -> list[str]:
    if len(files) < 2:
        return ["test"]
    # Name each by the parts of its file name that the others lack: test.wsj.gz is test_wsj.
    parts = [re.findall(r"[^\W_]+", Path(file).name) for file in files]
    common = set(parts[0]).intersection(*parts)
    names = ["_".join(part for part in own if part not in common) for own in parts]
    if len(set(names) - {""}) < len(names):
        names = [str(number) for number in range(1, len(files) + 1)]
    return [f"test_{name}" for name in names]
