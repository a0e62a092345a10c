"""Trains a model and saves its weights, then calibrates it, evaluates it and saves it again."""

import json
import logging
from pathlib import Path
from typing import Any, cast

import torch
from transformers import set_seed
from transformers.trainer import TRAINER_STATE_NAME

from ..core.errors import InputError
from ..core.heads.table import OUTPUT_HEADS
from ..core.schema import Record
from ..data.builder import build_dataset
from ..inference.torch_models import load_model
from .abilities import has_complete_sentences, roles_in
from .calibration import calibrate, copy_calibration
from .corpus.splits import Corpus, count_predicates, describe
from .distilling.teacher_labels import TeacherLabels
from .evaluating import Outcome, evaluate, float32_labeller, label_gold
from .linking.documents import TeacherMentions
from .linking.trainer import LinkerTrainer
from .output.lineage import trace
from .output.resuming import (
    FINISHED,
    TRAINED,
    check_fits,
    claim,
    find_start,
    trained_results,
)
from .output.run_folder import replace_output, write_results
from .preflight import check_folder, try_evaluation, try_saving
from .ranks import on_main, together
from .settings.arguments import Arguments
from .starting_model import prepare_model
from .trainer import SgsrlTrainer
from .unlabeled import check_constraint_data, freeze_agreeing_spans, freeze_syntax

logger = logging.getLogger(__name__)

# The settings of a config that each say that the model has learnt something.
_SKILLS = ("parses", "finds_predicates", "reads_lexicon", "senses_inform_roles", "predicate_width")


def fit(
    arguments: Arguments,
    corpus: Corpus,
    teacher_labels: TeacherLabels | None,
    fingerprint: str,
    start_config: dict[str, Any],
) -> Outcome:
    """Train the model whose config is `start_config`, or finish a run that was interrupted."""
    args, folder = arguments.training, arguments.training.output_folder
    on_main(lambda: check_folder(arguments, corpus, folder))
    results = on_main(lambda: trained_results(folder, fingerprint))
    if results and not args.overwrite_output_dir:
        logger.info("%s holds this run's weights, so only their evaluation is left.", folder)
        trainer = _reopen(arguments)
    else:
        checkpoint, stale_checkpoints = on_main(lambda: find_start(args, fingerprint))
        trainer = _make_trainer(arguments, corpus, teacher_labels, start_config)
        if checkpoint:
            together(lambda: check_fits(checkpoint, trainer.model))
        try_evaluation(trainer.labeller(), corpus, args)
        on_main(lambda: try_saving(trainer, folder))
        on_main(lambda: claim(folder, fingerprint, stale_checkpoints))
        results = _train(trainer, corpus, checkpoint)
        if trainer.best.step == 0 and args.task == "roles":
            copy_calibration(trainer.model.config, start_config, prune=args.min_span_score is None)
        # Save now, so that a failure in calibration or evaluation does not lose the weights.
        on_main(lambda: _save(trainer, TRAINED, json.dumps({fingerprint: results})))

    if corpus.dev and results["chosen_step"] and args.task == "roles":
        _calibrate(trainer, corpus.dev)
    outcome = Outcome(trainer.labeller(), folder, results)
    evaluate(outcome, corpus, args)
    on_main(lambda: _save(trainer, FINISHED, fingerprint, outcome))
    return outcome


def _train(trainer: SgsrlTrainer, corpus: Corpus, checkpoint: Path | None) -> dict[str, Any]:
    """Run the training loop, and return its figures for all_results.json."""
    if checkpoint:
        logger.info("Resuming from %s.", checkpoint)
    threads = f", threads: {torch.get_num_threads()}" if trainer.args.use_cpu else ""
    logger.info("Device: %s%s.", trainer.args.device, threads)
    results = trainer.train(str(checkpoint) if checkpoint else None).metrics | {
        "train_sentences": len(corpus.train),
        "train_predicates": count_predicates(corpus.train),
        "chosen_step": trainer.best.step,
    }
    if trainer.taught:
        results |= {
            "taught_words": int(trainer.taught.words.sum()),
            "taught_predicates": int(trainer.taught.predicates.sum()),
        }
    return dict(results)


def _save(
    trainer: SgsrlTrainer, marker: str, marker_text: str, outcome: Outcome | None = None
) -> None:
    """Replace the output folder's model. The file `marker` tells a later run how far this got."""
    with replace_output(trainer.args.output_folder) as draft:
        trainer.write_model(
            draft, finished=outcome is not None, results=outcome.results if outcome else None
        )
        trainer.state.save_to_json(str(draft / TRAINER_STATE_NAME))
        (draft / marker).write_text(marker_text, encoding="utf-8")
        if outcome:
            write_results(draft, outcome.results, outcome.predictions)


def _make_trainer(
    arguments: Arguments,
    corpus: Corpus,
    teacher_labels: TeacherLabels | None,
    start_config: dict[str, Any],
) -> SgsrlTrainer:
    args = arguments.training
    if args.task == "entities":
        set_seed(args.seed)
        return LinkerTrainer(arguments, corpus, cast(TeacherMentions | None, teacher_labels))
    continues = start_config["model_type"] == "sgsrl"
    if corpus.unlabeled and not continues:
        raise InputError(
            "learning from unlabelled sentences continues from a trained model: train one "
            "without them first, and give it as --model_name_or_path"
        )
    if not (teacher_labels or has_complete_sentences(corpus.labelled)):
        # Partial sentences show only predicates, so the model would take every word for one.
        args.predicates_weight = 0.0
    set_seed(args.seed)
    rewritten = corpus.rewritten.records if corpus.rewritten else []
    roles = {*roles_in(rewritten), *(teacher_labels.roles if teacher_labels else [])}
    model, processor = prepare_model(arguments, corpus.labelled, roles)
    if teacher_labels and teacher_labels.argument_kinds != {kind := model.config.argument_kind}:
        raise InputError(f"this run's argument_kind is {kind}, and so must every teacher's be")
    check_constraint_data(arguments, corpus.train, corpus.unlabeled, parses=model.config.parses)
    datasets: dict[str, Any] = {
        "train_dataset": build_dataset(corpus.train, processor.examples),
        "mixed": [
            (build_dataset(records, processor.examples), weight) for records, weight in corpus.added
        ],
    }
    if corpus.unlabeled:
        labeller = float32_labeller(model.to(args.device), processor)
        frozen = freeze_syntax(
            labeller, corpus.unlabeled, ignore_given=arguments.data.unlabeled_syntax == "predicted"
        )
        if args.syntactic_weight and args.unlabeled_path == "agreeing":
            frozen = freeze_agreeing_spans(labeller, frozen, args.parse_test)
        logger.info("Unlabelled: %s.", describe(frozen))
        datasets["unlabeled_dataset"] = build_dataset(frozen, processor.examples)
    if teacher_labels:
        held_out = (record for part in corpus.scored.values() for _, record in part)
        datasets["taught"] = taught = teacher_labels.load(processor.examples, held_out)
        logger.info(
            "Taught: %s sentences, %s words.", f"{len(taught):,}", f"{taught.words.sum():,}"
        )
    # The starting weights may be chosen as the best only if they have every skill of the new model.
    skills = *_SKILLS, *(head.setting for head in OUTPUT_HEADS)
    keeps_kind = start_config.get("argument_kind", "spans") == model.config.argument_kind
    starts_trained = (
        continues
        and keeps_kind
        and not arguments.model.keep_layers
        and all(start_config.get(skill) or not getattr(model.config, skill) for skill in skills)
    )
    return SgsrlTrainer(
        model,
        args,
        processing_class=processor,
        eval_dataset=corpus.dev or None,
        provenance=trace(arguments),
        starts_trained=starts_trained,
        **datasets,
    )


def _reopen(arguments: Arguments) -> SgsrlTrainer:
    """Return a trainer for a run that stopped between saving its weights and evaluating them."""
    args = arguments.training
    model, processor = load_model(args.output_folder, cache_dir=arguments.model.cache_dir)
    args.eval_strategy = "no"
    trainer = SgsrlTrainer(model, args, processing_class=processor, provenance=trace(arguments))
    trainer.state = trainer.state.load_from_json(str(args.output_folder / TRAINER_STATE_NAME))
    return trainer


def _calibrate(trainer: SgsrlTrainer, dev: list[Record]) -> None:
    config, args = trainer.model.config, trainer.args
    predicates = "predicted" if config.finds_predicates else "given"
    predicted = label_gold(
        trainer.labeller(), dev, args, predicates=predicates, min_span_score=0.0, raw_tags=False
    )
    calibrate(config, dev, predicted, prune=args.min_span_score is None)
