"""Tries, before the first step, all that could otherwise fail or lose work after the last."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.errors import InputError
from ..core.schema import Located
from ..core.storage.safe_writing import check_output
from ..data.sources import check_corpus_output
from ..evaluation.metrics import measure
from ..inference.batch.inputs import kind_by_name
from ..labeller_sgsrl import Labeller
from .corpus.label_checks import without_predicted_heads
from .corpus.splits import Corpus, mixed_source
from .evaluating import label_gold
from .output.checkpoints import list_checkpoints
from .output.run_folder import check_free, naming_failures, replaceable
from .settings.arguments import Arguments, SgsrlTrainingArguments
from .trainer import SgsrlTrainer

# Gold sentences have no scores, so a trial on them does not give these.
_CALIBRATION_ERRORS = ("span_ece", "sense_ece", "predicate_ece")


def check_inputs(arguments: Arguments, folder: Path, results: Iterable[str]) -> None:
    """Refuse a run that would replace or remove what it reads, or read what it writes."""
    data = arguments.data
    given = [data.train_file, data.validation_file, *(data.test_file or [])]
    given += [mixed_source(item)[0] for item in data.mix or []]
    sources = [str(Path(source).expanduser()) for source in given if source]
    texts = [data.unlabeled_file] if data.unlabeled_file else []  # It need not be a corpus.
    earlier = [name for name in replaceable(folder) if name.endswith(".jsonl")]
    for name in {*results, *(earlier if arguments.training.do_train else [])}:
        check_corpus_output(folder / name, sources, data_dir=data.corpus_folder)
        check_output(folder / name, texts, reads=lambda path: kind_by_name(path) is not None)
    if not arguments.training.do_train:
        return
    check_not_the_start(arguments, folder)
    checkpoints = [path.resolve() for path in list_checkpoints(folder)]
    models = filter(None, [arguments.model.model_name_or_path, *(data.teacher or [])])
    for source in map(Path, (*models, *sources, *texts)):
        if any(map(source.resolve().is_relative_to, checkpoints)):
            raise InputError(
                f"{source} is an input of this run, which removes the checkpoints in {folder}: "
                "choose another --output_dir"
            )


def check_not_the_start(arguments: Arguments, folder: Path) -> None:
    models = [("the model that this run starts from", arguments.model.model_name_or_path)]
    models += [("this run's teacher", name) for name in arguments.data.teacher or []]
    for what, name in models:
        if name and Path(name).is_dir() and folder.is_dir() and folder.samefile(name):
            raise InputError(f"{folder} is {what}: save it elsewhere")


def try_evaluation(labeller: Labeller, corpus: Corpus, args: SgsrlTrainingArguments) -> None:
    """Label one sentence of each kind, since what can be refused depends on what a record has."""
    kinds: dict[tuple[bool, ...], Located] = {}
    for part in corpus.scored.values():
        for location, record in part:
            kind = tuple(bool(record.get(key)) for key in ("heads", "constituents", "frames"))
            kinds.setdefault(kind, (location, record))
    supplied: set[str] = set()
    for location, record in kinds.values():
        try:
            # A copy for each process, so that all of them meet the refusal.
            labelled = label_gold(labeller, [record] * args.world_size, args)[0]
        except InputError as error:
            raise InputError(f"{location} cannot be evaluated: {error}") from None
        supplied.update(labelled.get("predicted") or [])
    wanted = str(args.metric_for_best_model).removeprefix("eval_")
    if args.do_train and corpus.dev and wanted != "f1":
        flawless = [record | {"predicted": sorted(supplied)} for record in corpus.dev]
        gold = [without_predicted_heads(record) for record in corpus.dev]
        figures = {*measure(gold, flawless, seqeval=False), *_CALIBRATION_ERRORS}
        if wanted not in figures:
            raise InputError(f"metric_for_best_model must be one of {', '.join(sorted(figures))}")


def try_saving(trainer: SgsrlTrainer, folder: Path) -> None:
    """Save the starting model to a scratch folder, to learn its files' names and their size."""
    with TemporaryDirectory(prefix=".sgsrl-trial-", dir=folder) as scratch, naming_failures(folder):
        trainer.write_model(Path(scratch), finished=True)
        sizes = {path.name: path.stat().st_size for path in Path(scratch).iterdir()}
    check_free(folder, sizes)
    # The last save is drafted beside the one before it. Checkpoints would need more still.
    needed, free = 2 * sum(sizes.values()), shutil.disk_usage(folder).free
    if free < needed:
        raise InputError(
            f"{folder}: its disk has {free / 1e6:,.0f} MB free, "
            f"and saving the model needs {needed / 1e6:,.0f} MB"
        )
