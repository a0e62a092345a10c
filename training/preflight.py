"""Checks before the first step, for all that could otherwise fail or lose work after the last."""

import shutil
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from transformers.trainer import TRAINER_STATE_NAME

from ..core.errors import InputError
from ..core.frames.headwords import with_head_arguments
from ..core.schema import Located
from ..core.storage.safe_writing import check_output
from ..data.sources import check_corpus_output
from ..evaluation.matching import has_head_words
from ..inference.batch.inputs import kind_by_name
from ..labeller_sgsrl import Labeller
from .corpus.splits import Corpus, mixed_source
from .evaluating import label_gold, measure_on_gold
from .output.checkpoints import list_checkpoints
from .output.run_folder import (
    MODEL_FILES,
    check_free,
    explain_write_errors,
    replaceable,
    result_names,
)
from .settings.arguments import Arguments, SgsrlTrainingArguments
from .trainer import SgsrlTrainer

# These metrics need predicted probabilities, so measuring gold against gold does not list them.
_CALIBRATION_ERRORS = ("span_ece", "sense_ece", "predicate_ece")


def check_folder(arguments: Arguments, corpus: Corpus, folder: Path) -> None:
    """Refuse a run that would destroy an input or a file of the user's, or read its own output."""
    data, trains = arguments.data, arguments.training.do_train
    files = [
        data.train_file,
        data.validation_file,
        *(data.test_file or []),
        *(mixed_source(item)[0] for item in data.mix or []),
    ]
    corpora = [str(Path(file).expanduser()) for file in files if file]
    texts = [data.unlabeled_file] if data.unlabeled_file else []  # It need not be a corpus.
    results = result_names(corpus.scored)
    # Training also removes an earlier model's predictions.
    removed = [name for name in replaceable(folder) if name.endswith(".jsonl")] if trains else []
    for name in {*results, *removed}:
        check_corpus_output(folder / name, corpora, data_dir=data.corpus_folder)
        check_output(folder / name, texts, reads=lambda path: kind_by_name(path) is not None)
    if trains:
        check_not_an_input_model(arguments, folder)
        models = [arguments.model.model_name_or_path, *data.teachers]
        for source, checkpoint in product(
            map(Path, models + corpora + texts), list_checkpoints(folder)
        ):
            if source.resolve().is_relative_to(checkpoint.resolve()):
                raise InputError(
                    f"{source} is an input of this run, which removes the checkpoints in {folder}: "
                    "choose another --output_dir"
                )
    check_free(folder, [*MODEL_FILES, TRAINER_STATE_NAME, *results] if trains else results)


def check_not_an_input_model(arguments: Arguments, folder: Path) -> None:
    """Refuse to save over the starting model or a teacher."""
    models = [
        ("the model that this run starts from", arguments.model.model_name_or_path),
        *(("this run's teacher", name) for name in arguments.data.teachers),
    ]
    for description, name in models:
        if Path(name).is_dir() and folder.is_dir() and folder.samefile(name):
            raise InputError(f"{folder} is {description}: save it elsewhere")


def try_evaluation(labeller: Labeller, corpus: Corpus, args: SgsrlTrainingArguments) -> None:
    """Label one sentence of each kind, and check the name of the metric for the best model.

    Whether a record can be labelled depends on which of its keys are filled.
    """
    samples: dict[tuple[bool, ...], Located] = {}
    for part in corpus.scored.values():
        for location, record in part:
            kind = tuple(bool(record.get(key)) for key in ("heads", "constituents", "frames"))
            samples.setdefault(kind, (location, record))
    predicted_keys: set[str] = set()
    for location, record in samples.values():
        try:
            # Each process gets a copy, so that all of them raise the same error.
            labelled = label_gold(labeller, [record] * args.world_size, args)[0]
            if args.task == "roles" and has_head_words([record]):
                with_head_arguments(labelled, "it")
        except InputError as error:
            raise InputError(f"{location} cannot be evaluated: {error}") from None
        predicted_keys.update(labelled.get("predicted") or [])
    metric = str(args.metric_for_best_model).removeprefix("eval_")
    if args.do_train and corpus.dev and metric != "f1":
        perfect = [record | {"predicted": sorted(predicted_keys)} for record in corpus.dev]
        figures = {*measure_on_gold(corpus.dev, perfect, args, seqeval=False), *_CALIBRATION_ERRORS}
        if metric not in figures:
            raise InputError(f"metric_for_best_model must be one of {', '.join(sorted(figures))}")


def try_saving(trainer: SgsrlTrainer, folder: Path) -> None:
    """Save the starting model to a scratch folder, to learn its files' names and their size."""
    with (
        TemporaryDirectory(prefix=".sgsrl-trial-", dir=folder) as scratch,
        explain_write_errors(folder),
    ):
        trainer.write_model(Path(scratch), finished=True)
        sizes = {path.name: path.stat().st_size for path in Path(scratch).iterdir()}
    check_free(folder, sizes)
    # The final save is drafted while the previous one still exists. Checkpoints are not counted.
    needed, free = 2 * sum(sizes.values()), shutil.disk_usage(folder).free
    if free < needed:
        raise InputError(
            f"{folder}: its disk has {free / 1e6:,.0f} MB free, "
            f"and saving the model needs {needed / 1e6:,.0f} MB"
        )
