"""Reads and checks all of a run's sentences before anything is trained."""

import logging
import math
import random
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import datasets

from ...core.errors import InputError
from ...core.language_codes import ENGLISH_CODE, is_english, language_of
from ...core.languages.english.rewrites import Rewriter
from ...core.languages.registry import get_language
from ...core.schema import PART_KEY, Located, Record
from ...core.settings import Settings
from ...core.text.language import Language
from ...data.corpora.public import CORPORA, corpus_name
from ...data.label_errors import checked_labels, has_arguments
from ...data.ontonotes import records_from_rows
from ...data.sources import read_located
from ...inference.batch.reading import read_sentences
from ..settings.arguments import DataArguments, SgsrlTrainingArguments
from ..settings.flags import standard_code
from .argument_kinds import on_head_words, unify_spelling, uses_head_words, without_overlaps
from .label_checks import (
    announce_overlap,
    announce_roles,
    frames_in,
    refuse_held_out,
    sentence_key,
    without_predicted_heads,
    without_scored,
)
from .languages import choose_language

logger = logging.getLogger(__name__)

_STARTER = Path(__file__).parents[2] / "data" / "starter"
_PARQUET = "refs/convert/parquet"


class WeightedRecords(NamedTuple):
    records: list[Record]
    weight: float  # How often an epoch sees each of them, on average.


@dataclass
class Corpus:
    """All the sentences of a run."""

    train: list[Record]
    unlabeled: list[Record]
    scored: dict[str, list[Located]]  # Dev and test data, by a prefix such as "eval" or "test".
    mixed: list[WeightedRecords]  # The corpora of `--mix`.
    rewritten: WeightedRecords | None
    language: str = ENGLISH_CODE  # The language of the model, and of any sentence that names none.

    @property
    def labelled(self) -> list[Record]:
        """The sentences of `train` and of the mixed corpora, without the rewritten ones."""
        return [*self.train, *(record for part in self.mixed for record in part.records)]

    @property
    def added(self) -> list[WeightedRecords]:
        """The data that an epoch sees in addition to `train`."""
        return [*self.mixed, *filter(None, [self.rewritten])]

    @property
    def dev(self) -> list[Record]:
        return [record for _, record in self.scored.get("eval", [])]


def load_corpus(
    data: DataArguments, training: SgsrlTrainingArguments, start: Mapping[str, Any]
) -> Corpus:
    """Read every split that the run needs. `start` is the config of its starting model."""
    asked_language, saved_language = data.language, start.get("language", ENGLISH_CODE)
    data = replace(
        data, trees=tree_style(data, start.get("trees")), language=asked_language or saved_language
    )
    known_roles = start.get("roles") or []
    train, unlabeled = _read_training(data, training) if training.do_train else ([], [])
    scored = {}
    if training.do_eval:
        dev = _read(data, "dev", data.validation_file, "validation_file")
        scored["eval"] = dev[: data.max_eval_samples]
        _check_labelled(scored["eval"], data.validation_file or "the dev data", training.task)
    if training.do_predict:
        files = data.test_file or [""]  # Without a file, the data set's test split is read.
        for file, prefix in zip(files, _test_prefixes(files), strict=True):
            scored[prefix] = _read(data, "test", file, "test_file")
            _check_labelled(scored[prefix], file or "the test data", training.task)

    mixed = [_read_mixed(item, data) for item in data.mix or [] if training.do_train]
    learnt = train + [sentence for part, _ in mixed for sentence in part]
    if training.task == "roles" and uses_head_words(learnt, data, training, start):
        train = on_head_words(train)
        mixed = [(on_head_words(part), weight) for part, weight in mixed]
        scored = {prefix: on_head_words(part) for prefix, part in scored.items()}
    unify_spelling([train, *(part for part, _ in mixed), *scored.values()], known_roles)
    held_out = [sentence for part in scored.values() for sentence in part]
    learnt = train + [sentence for part, _ in mixed for sentence in part]
    language = asked_language or _language_of_data(learnt, saved_language)
    if data.unlabeled_file and not data.teacher and training.do_train:
        unlabeled += _read_raw(data, get_language(language, Settings.from_config(start)))
    _mark_languages(learnt + held_out, language, saved_language)
    list(checked_labels(learnt + held_out, known_roles))
    if reviewed := [(location, record) for location, record in held_out if record.get(PART_KEY)]:
        if not any(map(has_arguments, frames_in(record for _, record in reviewed))):
            raise InputError(f"{reviewed[0][0]}: no dev sentence has its roles filled in")
        refuse_held_out(learnt, reviewed)
        # The raw text may be the very one from which the review was picked.
        keys = {sentence_key(record) for _, record in reviewed}
        unlabeled = [record for record in unlabeled if sentence_key(record) not in keys]
    if not data.train_on_scored:
        train = without_scored(train, held_out)
        mixed = [(without_scored(part, held_out), weight) for part, weight in mixed]
        learnt = train + [sentence for part, _ in mixed for sentence in part]
    if train:
        logger.info("Training on %s.", describe([record for _, record in train]))
    announce_roles(learnt, held_out, known_roles)
    for prefix, part in scored.items():
        announce_overlap(learnt, part, "dev" if prefix == "eval" else prefix)

    records = _training_records(train, training)
    return Corpus(
        records,
        unlabeled,
        scored,
        [WeightedRecords(_training_records(part, training), weight) for part, weight in mixed],
        _rewritten(records, data.rewrites, training) if data.rewrites and records else None,
        language,
    )


def _named_language(located: Located) -> str | None:
    """Return a sentence's language if that is known. A named corpus that gives none is English."""
    location, record = located
    is_named = corpus_name(location) or location.startswith(str(_STARTER))
    return language_of(record, ENGLISH_CODE if is_named else "") or None


def _language_of_data(sentences: list[Located], saved: str) -> str:
    codes = list(map(_named_language, sentences))
    unmarked = [record for (_, record), code in zip(sentences, codes, strict=True) if not code]
    return choose_language({code for code in codes if code}, unmarked, saved)


def _mark_languages(sentences: list[Located], language: str, saved: str) -> None:
    """Give each record its language's standard code, unless the whole run is in English."""
    for located in sentences:
        code = _named_language(located) or language
        if {code, language, saved} != {ENGLISH_CODE}:
            located[1]["language"] = standard_code(code)


def _read_raw(data: DataArguments, language: Language) -> list[Record]:
    raw = read_sentences(
        str(data.unlabeled_file),
        trees=data.trees,
        language=language,
        **data.reading_options,
    )
    if not (records := [record for _, record in raw]):
        raise InputError(f"{data.unlabeled_file} holds no sentence")
    return records


def mixed_source(item: str) -> tuple[str, float]:
    """Split `SOURCE=WEIGHT`. Without a weight it is 1."""
    match = re.fullmatch(r"(.+)=(\d*\.?\d+)", item)
    return (match[1], float(match[2])) if match else (item, 1.0)


def _read_mixed(item: str, data: DataArguments) -> tuple[list[Located], float]:
    source, weight = mixed_source(item)
    _refuse_benchmark(source)
    sentences = _without_dev(_read_source(source, data))
    logger.info(
        "Mixed in, at %g: %s, %s.", weight, source, describe([record for _, record in sentences])
    )
    return sentences, weight


def _rewritten(
    train: list[Record], share: float, training: SgsrlTrainingArguments
) -> WeightedRecords | None:
    """Rewrite enough training sentences for each epoch to see different ones."""
    if not (english := list(filter(is_english, train))):
        raise InputError(
            "rewrites follow English grammar, and the data is not English: pass --rewrites 0"
        )
    each_epoch = share * len(english)
    wanted = math.ceil(each_epoch * max(training.num_train_epochs, 1))
    if not (records := Rewriter(english, training.data_order_seed).rewrite(wanted)):
        logger.warning("No training sentence is rewritten: that needs heads and UD's relations.")
        return None
    logger.info("Rewritten: %s.", describe(records))
    if english[0].get("language"):
        records = [record | {"language": ENGLISH_CODE} for record in records]
    return WeightedRecords(records, each_epoch / len(records))


def _refuse_benchmark(source: str | None) -> None:
    if corpus_name(source) == "masc":
        raise InputError("MASC is a benchmark only: score on it, and train on other data")


def tree_style(data: DataArguments, known: str | None) -> str:
    """Return the run's style of trees. `known` is the starting model's style, if it has one."""
    if data.trees and known and data.trees != known:
        raise InputError(f"trees {data.trees}: the saved model has {known} trees, so leave it out")
    return data.trees or known or "ud"


def _read_training(
    data: DataArguments, training: SgsrlTrainingArguments
) -> tuple[list[Located], list[Record]]:
    """Return the labelled sentences, and those of the rest that are used as unlabelled."""
    _refuse_benchmark(data.train_file or f"{data.dataset_name}:")
    _refuse_benchmark(data.unlabeled_file)
    sentences = _without_dev(_read(data, "train", data.train_file, "train_file"))
    locations = {id(record): location for location, record in sentences}
    records = [record for _, record in sentences]
    chosen, rest = split_by_document(records, data.train_fraction, training.data_order_seed)
    chosen = chosen[: data.max_train_samples]
    train = [(locations[id(record)], record) for record in chosen]
    _check_labelled(train, data.train_file or "the training data", training.task)
    return train, rest[: round(data.unlabeled_from_rest * len(train))]


def _without_dev(sentences: list[Located]) -> list[Located]:
    dev = [located for located in sentences if located[1].get(PART_KEY) == "dev"]
    train = [located for located in sentences if located[1].get(PART_KEY) != "dev"]
    if dev and not train:
        raise InputError(f"{dev[0][0]}: all these sentences are dev, which is never learnt")
    refuse_held_out(train, dev)
    return train


def _training_records(sentences: list[Located], training: SgsrlTrainingArguments) -> list[Record]:
    """Return the records without overlaps, and without predicted trees if the parser learns."""
    records = [record for _, record in without_overlaps(sentences)]
    if not training.heads_weight:
        return records
    kept = [without_predicted_heads(record) for record in records]
    if dropped := sum(
        "heads" in old and "heads" not in new for new, old in zip(kept, records, strict=True)
    ):
        logger.info(
            "The heads of %s sentences are a model's own, and are not learnt. Where you have "
            'corrected them, take "heads" out of the record\'s "predicted".',
            f"{dropped:,}",
        )
    return kept


def split_by_document(
    records: list[Record], fraction: float, seed: int
) -> tuple[list[Record], list[Record]]:
    """Take shuffled documents up to `fraction` of the sentences, and return them and the rest.

    The last document is cut at that count, and its remainder is in neither part.
    For the same seed, a smaller fraction is a subset of a larger one. A sentence without
    `document` counts as a separate document.
    """
    if fraction == 1:
        return records, []
    by_name: dict[str | int, list[Record]] = defaultdict(list)
    for number, record in enumerate(records):
        name = number if record.get("document") is None else str(record["document"])
        by_name[name].append(record)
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
    mentions = sum(len(record.get("mentions") or []) for record in records)
    if mentions and not count_predicates(records):
        return f"{len(records):,} sentences with {mentions:,} mentions"
    return f"{len(records):,} sentences with {count_predicates(records):,} predicates"


def _read(data: DataArguments, split: str, file: str | None, flag: str) -> list[Located]:
    if file:
        return _read_source(file, data)
    if data.dataset_name is None:
        raise InputError(f"there is no {split} data: give --{flag} or --dataset_name")
    if data.dataset_name in CORPORA:
        return _read_source(f"{data.dataset_name}:{split}", data)
    if data.dataset_name == "starter":
        if split == "test":
            raise InputError("the starter corpus has no test part: give --test_file")
        return _read_source(str(_STARTER / f"{split}.jsonl"), data)
    return _read_hub(data, "validation" if split == "dev" else split)


def _read_hub(data: DataArguments, part: str) -> list[Located]:
    name, revision = data.dataset_name, data.dataset_revision
    # The Hub's Parquet copy has no configurations, but a folder for each.
    subset = {"data_dir" if revision == _PARQUET else "name": data.dataset_config_name}
    try:
        # Streamed, so that no cache keeps a copy of a licensed corpus.
        rows = datasets.load_dataset(name, split=part, revision=revision, streaming=True, **subset)
        records = list(records_from_rows(rows))
    except (OSError, RuntimeError, ValueError) as error:
        hint = f"\nFor its Parquet copy, pass --dataset_revision {_PARQUET}"
        raise InputError(
            f"cannot load {part} of {name}: {error}{hint if 'script' in str(error) else ''}"
        ) from error
    return [
        (f"{name}, {part}, sentence {number}", record) for number, record in enumerate(records, 1)
    ]


def _read_source(source: str, data: DataArguments) -> list[Located]:
    language = get_language(str(data.language))
    sentences = list(
        read_located(source, data_dir=data.corpus_folder, trees=str(data.trees), language=language)
    )
    if any(record.get("wordless") for _, record in sentences):
        raise InputError(f"{source} has labels but no words, so a model cannot read it")
    return sentences


def _check_labelled(sentences: list[Located], name: str, task: str) -> None:
    if task == "entities":
        if not any(record.get("mentions") for _, record in sentences):
            raise InputError(f"{name} has no mentions, so no entities to learn or to score")
    elif not any(frame.get("spans") for frame in frames_in(record for _, record in sentences)):
        raise InputError(f"{name} has no frame with spans, so no roles to learn or to score")


def _test_prefixes(files: list[str]) -> list[str]:
    """Return the prefix of each test file's figures in all_results.json."""
    if len(files) < 2:
        return ["test"]
    # Use the pieces of a file's name that not all names have: test.wsj.gz becomes test_wsj.
    parts = [re.findall(r"[^\W_]+", Path(file).name) for file in files]
    common = set(parts[0]).intersection(*parts)
    names = ["_".join(piece for piece in pieces if piece not in common) for pieces in parts]
    if len(set(names) - {""}) < len(names):
        names = [str(number) for number in range(1, len(files) + 1)]
    return [f"test_{name}" for name in names]
