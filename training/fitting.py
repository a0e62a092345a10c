"""The training part of a run: it saves the weights, then calibrates, evaluates and saves again."""

import logging
from pathlib import Path
from typing import Any

import torch
from transformers import set_seed
from transformers.trainer import TRAINER_STATE_NAME

from ..core.errors import InputError
from ..core.schema import Record
from ..data.builder import build_dataset
from ..inference.torch_models import load_model
from .abilities import has_whole, roles_in
from .calibration import calibrate, copy_calibration
from .corpus.splits import Corpus, count_predicates, describe
from .distilling.teacher_labels import TeacherLabels
from .evaluating import Outcome, evaluate, float32_labeller, label_gold
from .output.lineage import trace
from .output.resuming import (
    check_fits,
    claim,
    find_start,
    mark_finished,
    mark_trained,
    trained_results,
)
from .output.run_folder import MODEL_FILES, check_free, replace_output, result_names, write_results
from .preflight import check_inputs, try_evaluation, try_saving
from .ranks import on_main, together
from .settings.arguments import Arguments
from .starting_model import prepare_model
from .trainer import SgsrlTrainer
from .unlabeled import check_constraint_data, freeze_agreeing_spans, freeze_syntax

logger = logging.getLogger(__name__)

_SKILLS = (
    *("parses", "finds_predicates", "names_pos", "reads_lexicon", "senses_inform_roles"),
    *("relations", "judges_happened", "predicate_width"),
)


def fit(
    arguments: Arguments,
    corpus: Corpus,
    lessons: TeacherLabels | None,
    identity: str,
    start: dict[str, Any],
) -> Outcome:
    """Train the model whose config is `start`. `identity` is the run's fingerprint."""
    args = arguments.training
    folder, names = Path(str(args.output_dir)), result_names(corpus.scored)
    on_main(lambda: check_inputs(arguments, folder, names))
    on_main(lambda: check_free(folder, [*MODEL_FILES, TRAINER_STATE_NAME, *names]))
    results = on_main(lambda: trained_results(folder, identity))
    if results and not args.overwrite_output_dir:
        logger.info("%s holds this run's weights, so only their evaluation is left.", folder)
        trainer = _reopen(arguments)
    else:
        trainer, results = _train(arguments, corpus, lessons, identity, start)

    if corpus.dev and results["chosen_step"]:
        _calibrate(trainer, corpus.dev)
    outcome = Outcome(trainer.labeller(), folder, results)
    evaluate(outcome, corpus, args)
    trainer.results = outcome.results

    def save() -> None:
        with replace_output(folder) as draft:
            trainer.write_model(draft, finished=True)
            trainer.state.save_to_json(str(draft / TRAINER_STATE_NAME))
            write_results(draft, outcome.results, outcome.predictions)
            mark_finished(draft, identity)

    on_main(save)
    return outcome


def _train(
    arguments: Arguments,
    corpus: Corpus,
    lessons: TeacherLabels | None,
    identity: str,
    start: dict[str, Any],
) -> tuple[SgsrlTrainer, dict[str, Any]]:
    """Train, and save the weights before anything else can fail."""
    args = arguments.training
    folder = Path(str(args.output_dir))
    beginning = on_main(lambda: find_start(args, identity))
    trainer = _make_trainer(arguments, corpus, lessons, start)
    if checkpoint := beginning.checkpoint:
        together(lambda: check_fits(checkpoint, trainer.model))
    try_evaluation(trainer.labeller(), corpus, args)
    on_main(lambda: try_saving(trainer, folder))
    on_main(lambda: claim(folder, identity, beginning))

    threads = f", threads: {torch.get_num_threads()}" if args.use_cpu else ""
    logger.info("Device: %s%s.", args.device, threads)
    results = dict(trainer.train(str(checkpoint) if checkpoint else None).metrics)
    results["train_sentences"] = len(corpus.train)
    results["train_predicates"] = count_predicates(corpus.train)
    if trainer.taught:
        results["taught_words"] = int(trainer.taught.words.sum())
        results["taught_predicates"] = int(trainer.taught.predicates.sum())
    results["chosen_step"] = trainer.best.step
    if trainer.best.step == 0:
        copy_calibration(trainer.model.config, start, prune=args.min_span_score is None)

    def save() -> None:
        with replace_output(folder) as draft:
            trainer.write_model(draft, finished=False)
            trainer.state.save_to_json(str(draft / TRAINER_STATE_NAME))
            mark_trained(draft, identity, results)

    on_main(save)
    return trainer, results


def _make_trainer(
    arguments: Arguments, corpus: Corpus, lessons: TeacherLabels | None, start: dict[str, Any]
) -> SgsrlTrainer:
    args = arguments.training
    continues = start["model_type"] == "sgsrl"
    if corpus.unlabeled and not continues:
        raise InputError(
            "learning from unlabelled sentences continues from a trained model: train one "
            "without them first, and give it as --model_name_or_path"
        )
    if not (lessons or has_whole(corpus.labelled)):
        args.predicates_weight = (
            0.0  # From predicates alone, it would learn that every word is one.
        )
    set_seed(args.seed)
    rewritten = corpus.rewritten.records if corpus.rewritten else []
    roles = {*roles_in(rewritten), *(lessons.roles if lessons else [])}
    model, processor = prepare_model(arguments, corpus.labelled, roles)
    check_constraint_data(arguments, corpus.train, corpus.unlabeled, parses=model.config.parses)
    parts = {"train_dataset": corpus.train}
    if corpus.unlabeled:
        labeller = float32_labeller(model.to(args.device), processor)
        own = arguments.data.unlabeled_syntax == "predicted"
        frozen = freeze_syntax(labeller, corpus.unlabeled, own=own)
        if args.syntactic_weight and args.unlabeled_path == "agreeing":
            frozen = freeze_agreeing_spans(labeller, frozen, args.parse_test)
        logger.info("Unlabelled: %s.", describe(frozen))
        parts["unlabeled_dataset"] = frozen
    scratch = args.output_dir if Path(str(args.output_dir)).is_dir() else None
    built = {key: build_dataset(part, processor.examples, scratch) for key, part in parts.items()}
    if extra := len(built["train_dataset"]) - len(corpus.train):
        logger.info("Sentences too long for the encoder are cut into windows: %d more.", extra)
    built["mixed"] = [
        (build_dataset(records, processor.examples, scratch), weight)
        for records, weight in corpus.added
    ]
    if lessons:
        held_out = (record for part in corpus.scored.values() for _, record in part)
        built["taught"] = taught = lessons.learn(processor.examples, held_out)
        logger.info(
            "Taught: %s sentences, %s words.", f"{len(taught):,}", f"{taught.words.sum():,}"
        )
    # The starting weights must not win where they lack a skill that the new model claims.
    starts_trained = continues and all(
        start.get(skill) or not getattr(model.config, skill) for skill in _SKILLS
    )
    return SgsrlTrainer(
        model,
        args,
        processing_class=processor,
        eval_dataset=corpus.dev or None,
        provenance=trace(arguments),
        starts_trained=starts_trained,
        **built,
    )


def _reopen(arguments: Arguments) -> SgsrlTrainer:
    """Take up a run that stopped between saving its weights and evaluating them."""
    args = arguments.training
    folder = Path(str(args.output_dir))
    model, processor = load_model(folder)
    args.eval_strategy = "no"
    trainer = SgsrlTrainer(model, args, processing_class=processor, provenance=trace(arguments))
    trainer.state = trainer.state.load_from_json(str(folder / TRAINER_STATE_NAME))
    return trainer


def _calibrate(trainer: SgsrlTrainer, dev: list[Record]) -> None:
    config, args = trainer.model.config, trainer.args
    predicates = "predicted" if config.finds_predicates else "given"
    predicted = label_gold(
        trainer.labeller(), dev, args, predicates=predicates, min_span_score=0.0, raw_tags=False
    )
    calibrate(config, dev, predicted, prune=args.min_span_score is None)
