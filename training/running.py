"""One run from start to finish: read, train, evaluate, save, publish."""

import logging
from contextlib import ExitStack
from pathlib import Path

from ..core.errors import InputError
from ..hub.repository import write_repository
from ..inference.finding import read_config
from .corpus.splits import Corpus, load_corpus, tree_style
from .distilling.teacher_labels import TeacherLabels
from .evaluating import Outcome, evaluate
from .fitting import fit
from .linking.documents import TeacherMentions
from .output.publishing import publish
from .output.resuming import check_replaceable, fingerprint, is_finished
from .output.run_folder import (
    MODEL_FILES,
    check_free,
    evaluation_folder,
    locked,
    replace_output,
    replace_results,
)
from .preflight import check_folder, check_not_an_input_model, try_evaluation
from .ranks import on_main
from .settings.arguments import Arguments
from .starting_model import saved_labeller

logger = logging.getLogger(__name__)


def run(arguments: Arguments) -> Outcome | None:
    """Return the model and its figures, or None if the run only wrote or uploaded a repository."""
    args, start = arguments.training, arguments.model
    folder = args.output_folder
    config = read_config(start.model_name_or_path, cache_dir=start.cache_dir)
    with args.main_process_first(desc="reading the corpus"):
        corpus = load_corpus(arguments.data, args, config)
    arguments.data.language = corpus.language
    trees = tree_style(arguments.data, config.get("trees"))
    labels_class = TeacherMentions if args.task == "entities" else TeacherLabels
    is_taught = arguments.data.teacher and args.do_train
    teacher_labels = labels_class(arguments, trees=trees) if is_taught else None
    run_fingerprint = fingerprint(arguments, corpus, teacher_labels.files if teacher_labels else [])
    # Running the same command again repeats a failed upload, or shows the starter's model again.
    may_repeat = args.push_to_hub or arguments.data.dataset_name == "starter"
    may_reuse_model = may_repeat and args.do_train and not args.overwrite_output_dir
    if may_reuse_model and on_main(lambda: is_finished(folder, run_fingerprint)):
        logger.info("%s holds this model already; --overwrite_output_dir trains it anew.", folder)
        start.model_name_or_path, args.do_train = str(folder), False
    model_path = str(folder) if args.do_train else start.model_name_or_path
    args.hub_model_id = args.hub_model_id or (
        Path(model_path).resolve().name if args.push_to_hub else None
    )

    outcome = None
    with ExitStack() as stack:
        if args.do_train:
            on_main(lambda: stack.enter_context(locked(folder)))
            outcome = fit(arguments, corpus, teacher_labels, run_fingerprint, config)
        elif corpus.scored:
            results_folder = on_main(lambda: evaluation_folder(folder))
            on_main(lambda: stack.enter_context(locked(results_folder)))
            outcome = _only_evaluate(arguments, corpus, results_folder)
        elif "output_dir" in arguments.flags and model_path != str(folder):
            on_main(lambda: _only_write(arguments, folder))
            model_path = str(folder)
        elif not (args.push_to_hub or may_reuse_model):
            raise InputError(
                "with --do_train false, give data to evaluate on, --push_to_hub, "
                "or a new --output_dir for the model's whole Hub repository"
            )
        if args.push_to_hub:
            on_main(lambda: _publish(arguments, model_path))
    return outcome


def _only_evaluate(arguments: Arguments, corpus: Corpus, folder: Path) -> Outcome:
    args = arguments.training
    on_main(lambda: check_folder(arguments, corpus, folder))
    outcome = Outcome(saved_labeller(arguments), folder)
    try_evaluation(outcome.labeller, corpus, args)
    evaluate(outcome, corpus, args)
    on_main(lambda: replace_results(folder, outcome.results, outcome.predictions))
    return outcome


def _only_write(arguments: Arguments, folder: Path) -> None:
    """Write the starting model's Hub repository to a local folder."""
    args, start = arguments.training, arguments.model
    check_not_an_input_model(arguments, folder)
    check_replaceable(args)
    check_free(folder, MODEL_FILES)
    with replace_output(folder) as draft:
        write_repository(
            start.model_name_or_path,
            draft,
            cache_dir=start.cache_dir,
            model_id=args.hub_model_id,
            space_id=args.hub_space_id,
        )
    logger.info("The whole Hub repository is in %s.", folder)


def _publish(arguments: Arguments, model_path: str) -> None:
    args = arguments.training
    try:
        commit = publish(model_path, args, cache_dir=arguments.model.cache_dir)
    except InputError as error:
        if not args.do_train:
            raise
        without = ", without --overwrite_output_dir," if args.overwrite_output_dir else ""
        raise InputError(
            f"{error}\nThe model is whole in {model_path}. "
            f"Run this command again{without} to upload it with no more training."
        ) from None
    logger.info("The model is on the Hub: %s", commit.repo_url)
