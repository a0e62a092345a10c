"""One run from start to finish: read, train, save, evaluate, publish."""

import logging
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from transformers import set_seed
from transformers.trainer import TRAINER_STATE_NAME

from ..data.builder import build_dataset
from ..evaluation.metrics import measure, span_outcomes
from ..evaluation.scorer import score_records
from ..hub.files import published_names
from ..inference.loading import read_config
from ..records_sgsrl import InputError, Record
from .arguments import Arguments
from .checking import without_predicted_heads
from .corpus import Corpus, count_predicates, describe, load_corpus
from .evaluating import fit_calibration, heads_source
from .models import prepare_model
from .output import (
    MODEL_FILES,
    check_free,
    evaluation_folder,
    holding,
    replace_output,
    replace_results,
    replaceable,
    result_names,
    write_results,
)
from .ranks import on_main, together
from .refusing import check_inputs, try_evaluation, try_saving
from .resuming import (
    check_fits,
    claim,
    find_start,
    fingerprint,
    is_finished,
    mark_finished,
    mark_trained,
    trained_results,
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
    config = read_config(arguments.model.model_name_or_path, cache_dir=arguments.model.cache_dir)
    with args.main_process_first(desc="reading the corpus"):
        corpus = load_corpus(arguments.data, args, known_roles=config.get("roles") or [])
    identity = fingerprint(arguments, corpus)
    may_repeat = args.push_to_hub or arguments.data.dataset_name == "starter"
    if (
        may_repeat
        and not args.overwrite_output_dir
        and on_main(lambda: is_finished(folder, identity))
    ):
        logger.info("%s holds this model already; --overwrite_output_dir trains it anew.", folder)
        arguments.model.model_name_or_path = str(folder)
        args.do_train, args.eval_strategy = False, "no"

    saved = folder if args.do_train else Path(arguments.model.model_name_or_path)
    if args.push_to_hub:
        args.hub_model_id = args.hub_model_id or saved.resolve().name
        if not args.do_train:
            published_names(saved)  # Refuse what cannot be uploaded before a repository is made.

    place = folder if args.do_train else on_main(lambda: evaluation_folder(folder))
    with ExitStack() as stack:
        on_main(lambda: stack.enter_context(holding(place)))
        if args.do_train:
            outcome = _train_and_evaluate(arguments, corpus, identity, config)
        else:
            outcome = _only_evaluate(arguments, corpus, place)
        if args.push_to_hub:
            _publish(outcome.trainer, saved)
    return outcome


def _only_evaluate(arguments: Arguments, corpus: Corpus, folder: Path) -> Outcome:
    if corpus.scored:
        on_main(lambda: check_inputs(arguments, folder, result_names(corpus.scored)))
        on_main(lambda: check_free(folder, result_names(corpus.scored)))
    model, processor = prepare_model(arguments.model, [])
    outcome = Outcome(SgsrlTrainer(model, arguments.training, processing_class=processor), folder)
    try_evaluation(outcome.trainer, corpus)
    if predictions := _evaluate(outcome, corpus):
        on_main(lambda: replace_results(folder, outcome.results, predictions))
    return outcome


def _train_and_evaluate(
    arguments: Arguments, corpus: Corpus, identity: str, config: dict[str, Any]
) -> Outcome:
    args = arguments.training
    folder = Path(str(args.output_dir))
    names = result_names(corpus.scored)
    earlier = (
        None if args.overwrite_output_dir else on_main(lambda: trained_results(folder, identity))
    )
    on_main(lambda: check_inputs(arguments, folder, {*names, *_results_in(folder)}))
    on_main(lambda: check_free(folder, [*MODEL_FILES, TRAINER_STATE_NAME, *names]))
    outcome = (
        _reopen(arguments, corpus, earlier)
        if earlier
        else _train(arguments, corpus, identity, config)
    )
    trainer = outcome.trainer
    if corpus.dev:
        outcomes = span_outcomes(corpus.dev, trainer.label_dev())
        trainer.model.config.span_calibration = fit_calibration(outcomes)
    predictions = _evaluate(outcome, corpus)
    trainer.results = outcome.results

    def save() -> None:
        with replace_output(folder) as draft:
            trainer.write_model(draft, finished=True)
            trainer.state.save_to_json(str(draft / TRAINER_STATE_NAME))
            write_results(draft, outcome.results, predictions)
            mark_finished(draft, identity)

    on_main(save)
    return outcome


def _train(arguments: Arguments, corpus: Corpus, identity: str, config: dict[str, Any]) -> Outcome:
    """Train, and save the weights before anything else can fail."""
    args = arguments.training
    folder = Path(str(args.output_dir))
    start = on_main(lambda: find_start(args, identity))
    trainer = _make_trainer(arguments, corpus, config)
    if checkpoint := start.checkpoint:
        together(lambda: check_fits(checkpoint, trainer.model))
    try_evaluation(trainer, corpus)
    on_main(lambda: try_saving(trainer, folder))
    on_main(lambda: claim(folder, identity, start))

    threads = f", threads: {torch.get_num_threads()}" if args.use_cpu else ""
    logger.info("Device: %s%s.", args.device, threads)
    results = dict(trainer.train(str(checkpoint) if checkpoint else None).metrics)
    results["train_sentences"] = len(corpus.train)
    results["train_predicates"] = count_predicates(corpus.train)
    results["chosen_step"] = trainer.chosen_step

    def save() -> None:
        with replace_output(folder) as draft:
            trainer.write_model(draft, finished=False)
            trainer.state.save_to_json(str(draft / TRAINER_STATE_NAME))
            mark_trained(draft, identity, results)

    on_main(save)
    return Outcome(trainer, folder, results)


def _make_trainer(arguments: Arguments, corpus: Corpus, config: dict[str, Any]) -> SgsrlTrainer:
    args = arguments.training
    continues = config["model_type"] == "sgsrl"
    if corpus.unlabeled and not continues:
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
    scratch = args.output_dir if Path(str(args.output_dir)).is_dir() else None
    built = {key: build_dataset(part, processor, scratch) for key, part in parts.items()}
    if extra := len(built["train_dataset"]) - len(corpus.train):
        logger.info("Sentences too long for the encoder are cut into windows: %d more.", extra)
    trainer = SgsrlTrainer(
        model, args, processing_class=processor, eval_dataset=corpus.dev or None, **built
    )
    trainer.provenance = trace(arguments)
    # The starting weights must not win where they lack a skill that the new model claims.
    skills = ("parses", "finds_predicates")
    trainer.starts_trained = continues and all(
        config.get(skill) or not getattr(model.config, skill) for skill in skills
    )
    return trainer


def _reopen(arguments: Arguments, corpus: Corpus, results: dict[str, Any]) -> Outcome:
    """Take up a run that stopped between saving its weights and evaluating them."""
    args = arguments.training
    folder = Path(str(args.output_dir))
    logger.info("%s holds this run's weights already, so only their evaluation is left.", folder)
    model, processor = prepare_model(replace(arguments.model, model_name_or_path=str(folder)), [])
    trainer = SgsrlTrainer(model, args, processing_class=processor, eval_dataset=corpus.dev or None)
    trainer.provenance = trace(arguments)
    trainer.state = trainer.state.load_from_json(str(folder / TRAINER_STATE_NAME))
    return Outcome(trainer, folder, results)


def _results_in(folder: Path) -> list[str]:
    return [name for name in replaceable(folder) if name.endswith(".jsonl")]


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
    for prefix, part in corpus.scored.items():
        predictions[prefix] = predicted = trainer.label([record for _, record in part])
        gold = [without_predicted_heads(record) for _, record in part]
        figures = measure(gold, predicted) | {"sentences": len(gold)}
        outcome.results |= {f"{prefix}_{name}": value for name, value in figures.items()}
        outcome.tables[prefix] = score_records(gold, predicted).table()
    return predictions
