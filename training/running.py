"""One run from start to finish: read, train, evaluate, save, publish."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from transformers import set_seed

from ..data.builder import build_dataset
from ..evaluation.metrics import measure, span_outcomes
from ..evaluation.scorer import score_records
from ..hub.files import published_names
from ..inference.loading import is_saved_model
from ..records_sgsrl import InputError, Record
from .arguments import Arguments
from .corpus import Corpus, count_predicates, describe, load_corpus
from .evaluating import fit_calibration, heads_source
from .models import prepare_model
from .output import (
    claim,
    find_checkpoint,
    fingerprint,
    holds_model,
    is_finished,
    mark_finished,
    write_results,
)
from .tracing import trace
from .trainer import SgsrlTrainer
from .unlabeled import check_constraint_data, freeze_agreeing_spans, freeze_syntax

logger = logging.getLogger(__name__)


@dataclass
class Outcome:
    trainer: SgsrlTrainer
    folder: Path  # Where the figures are.
    results: dict[str, Any] = field(default_factory=dict)  # As in all_results.json.
    tables: dict[str, str] = field(default_factory=dict)  # The official scorer's, by prefix.


def run(arguments: Arguments) -> Outcome:
    args = arguments.training
    folder = Path(str(args.output_dir))
    with args.main_process_first(desc="reading the corpus"):
        corpus = load_corpus(arguments.data, args)
    identity = fingerprint(arguments, corpus)
    may_repeat = args.push_to_hub or arguments.data.dataset_name == "starter"
    if may_repeat and is_finished(folder, identity) and not args.overwrite_output_dir:
        logger.info("%s holds this model already; --overwrite_output_dir trains it anew.", folder)
        arguments.model.model_name_or_path = str(folder)
        args.do_train, args.eval_strategy = False, "no"

    saved = folder if args.do_train else Path(arguments.model.model_name_or_path)
    if args.push_to_hub:
        args.hub_model_id = args.hub_model_id or saved.resolve().name
        if not args.do_train:
            published_names(saved)  # Refuse what cannot be uploaded before a repository is made.

    if args.do_train:
        outcome = _train(arguments, corpus, identity)
    else:
        model, processor = prepare_model(arguments.model, [])
        # The figures beside a model are those of its training, which its card repeats.
        place = folder / "evaluation" if holds_model(folder) else folder
        outcome = Outcome(SgsrlTrainer(model, args, processing_class=processor), place)

    predictions = _evaluate(outcome, corpus)
    if args.should_save and (args.do_train or predictions):
        write_results(outcome.folder, outcome.results, predictions)
    if args.do_train:
        outcome.trainer.results = outcome.results
        outcome.trainer.save_state()
        outcome.trainer.save_model(_internal_call=True)  # Any other call would push too.
        if args.should_save:
            mark_finished(folder, identity)
    if args.push_to_hub:
        _publish(outcome.trainer, saved)
    return outcome


def _train(arguments: Arguments, corpus: Corpus, identity: str) -> Outcome:
    args = arguments.training
    folder = Path(str(args.output_dir))
    checkpoint = find_checkpoint(args, identity)
    name, cache_dir = arguments.model.model_name_or_path, arguments.model.cache_dir
    if corpus.unlabeled and not is_saved_model(name, cache_dir=cache_dir):
        raise InputError(
            "learning from unlabelled sentences continues from a trained model: train one "
            "without them first, and give it as --model_name_or_path"
        )
    set_seed(args.seed)
    model, processor = prepare_model(arguments.model, corpus.train)
    check_constraint_data(arguments, corpus.train, corpus.unlabeled, parses=model.config.parses)
    parts = {"train_dataset": corpus.train}
    if corpus.unlabeled:
        own = arguments.data.unlabeled_syntax == "predicted"
        frozen = freeze_syntax(model.to(args.device), processor, corpus.unlabeled, own=own)
        if args.syntactic_weight and args.unlabeled_path == "agreeing":
            frozen = freeze_agreeing_spans(model, processor, frozen, args.parse_test)
        logger.info("Unlabelled: %s.", describe(frozen))
        parts["unlabeled_dataset"] = frozen
    with args.main_process_first(desc="tokenizing"):
        built = {key: build_dataset(part, processor, cache_dir) for key, part in parts.items()}
    if extra := len(built["train_dataset"]) - len(corpus.train):
        logger.info("Sentences too long for the encoder are cut into windows: %d more.", extra)
    trainer = SgsrlTrainer(
        model, args, processing_class=processor, eval_dataset=corpus.dev or None, **built
    )
    trainer.provenance = trace(arguments)
    if corpus.dev:
        trainer.label(corpus.dev[:1])  # Options that cannot work should fail now, not in an hour.
    if args.should_save:
        claim(folder, identity, resuming=checkpoint is not None)
    trainer.accelerator.wait_for_everyone()

    results = dict(trainer.train(resume_from_checkpoint=checkpoint).metrics)
    results["train_sentences"] = len(corpus.train)
    results["train_predicates"] = count_predicates(corpus.train)
    if corpus.dev:
        outcomes = span_outcomes(corpus.dev, trainer.label(corpus.dev))
        model.config.span_calibration = fit_calibration(outcomes)
    return Outcome(trainer, folder, results)


def _publish(trainer: SgsrlTrainer, saved: Path) -> None:
    try:
        trainer.push_saved(saved)
    except InputError as error:
        without = ", without --overwrite_output_dir," if trainer.args.overwrite_output_dir else ""
        raise InputError(
            f"{error}\nThe model is whole in {saved}. "
            f"Run this command again{without} to upload it with no more training."
        ) from None


def _evaluate(outcome: Outcome, corpus: Corpus) -> dict[str, list[Record]]:
    trainer = outcome.trainer
    outcome.results["heads"] = heads_source(trainer.model, trainer.args.heads) or "none"
    outcome.results["predicates"] = trainer.args.predicates
    predictions = {}
    for prefix, gold in (({"eval": corpus.dev} if corpus.dev else {}) | corpus.tests).items():
        predictions[prefix] = predicted = trainer.label(gold)
        figures = measure(gold, predicted) | {"sentences": len(gold)}
        outcome.results |= {f"{prefix}_{name}": value for name, value in figures.items()}
        outcome.tables[prefix] = score_records(gold, predicted).table()
    return predictions
