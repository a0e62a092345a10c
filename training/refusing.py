"""Tries, before the first step, all that could otherwise fail or lose work after the last."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from ..data.sources import check_corpus_output
from ..evaluation.metrics import measure
from ..records_sgsrl import InputError, Located
from .arguments import Arguments
from .checking import without_predicted_heads
from .checkpoints import list_checkpoints
from .corpus import Corpus
from .output import check_free, naming_failures
from .trainer import SgsrlTrainer


def check_inputs(arguments: Arguments, folder: Path, results: Iterable[str]) -> None:
    """Refuse a run that would replace or remove what it reads, or read what it writes."""
    data = arguments.data
    given = [data.train_file, data.validation_file, data.unlabeled_file, *(data.test_file or [])]
    sources = [str(Path(source).expanduser()) for source in given if source]
    for name in results:
        check_corpus_output(folder / name, sources, data_dir=data.corpus_folder)
    if not arguments.training.do_train:
        return
    start = Path(arguments.model.model_name_or_path)
    if start.is_dir() and folder.is_dir() and start.samefile(folder):
        raise InputError(f"{folder} is the model that this run starts from: save it elsewhere")
    checkpoints = [path.resolve() for path in list_checkpoints(folder)]
    for source in (start, *map(Path, sources)):
        if any(map(source.resolve().is_relative_to, checkpoints)):
            raise InputError(
                f"{source} is an input of this run, which removes the checkpoints in {folder}: "
                "choose another --output_dir"
            )


def try_evaluation(trainer: SgsrlTrainer, corpus: Corpus) -> None:
    """Label one sentence of each kind, since what can be refused depends on what a record has."""
    kinds: dict[tuple[bool, ...], Located] = {}
    for part in corpus.scored.values():
        for location, record in part:
            kind = tuple(bool(record.get(key)) for key in ("heads", "constituents", "frames"))
            kinds.setdefault(kind, (location, record))
    supplied = set()
    for location, record in kinds.values():
        try:
            # A copy for each process, so that all of them meet the refusal.
            labelled = trainer.label([record] * trainer.args.world_size)[0]
        except InputError as error:
            raise InputError(f"{location} cannot be evaluated: {error}") from None
        supplied.update(labelled.get("predicted") or [])
    wanted = str(trainer.args.metric_for_best_model).removeprefix("eval_")
    if corpus.dev and wanted != "f1":
        flawless = [record | {"predicted": sorted(supplied)} for record in corpus.dev]
        gold = [without_predicted_heads(record) for record in corpus.dev]
        figures = {*measure(gold, flawless, seqeval=False), "span_ece"}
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
