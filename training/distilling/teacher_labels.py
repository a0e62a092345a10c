"""Labels a text with a teacher once, and keeps the labels on disk for this run and later ones."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...core.errors import InputError
from ...core.features.examples import ExampleMaker
from ...core.features.lexicon import Lexicon
from ...core.language_codes import ENGLISH_CODE
from ...core.languages.registry import get_language
from ...core.options import Options, check_sentence
from ...core.schema import Record
from ...core.settings import Settings
from ...core.storage.model_files import PROCESSOR_FILES, read_json
from ...core.storage.safe_writing import check_output, is_stream, replace_file
from ...core.storage.upgrades import upgrade_processor
from ...core.text.blocks import make_blocks
from ...inference.batch.reading import read_sentences
from ...inference.finding import digest_model, fetch_model
from ..losses.distillation import TEMPERATURE
from ..output.run_folder import LABELS_FOLDER
from ..ranks import on_main, together
from ..settings.arguments import Arguments
from .student_examples import TeacherLabelledSentences
from .teacher import Teacher

logger = logging.getLogger(__name__)

# Longer sentences are left out. Most are lists or tables, and they are costly to label.
MAX_WORDS = 100
_BLOCK_WORDS = 16384
_IGNORE_RULES = f"# A teacher's labels, which hold your text.\n/{'?' * 32}.jsonl\n/.*.sgsrl-*"
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class TeacherLabels:
    """The files of the teacher's labels. Each holds a block of sentences, one to a JSON line.

    A file's name is a digest of the teacher's weights and the block's sentences, and the file is
    written atomically. So a run reuses what an earlier run finished, but never the labels of
    another teacher or text.
    """

    def __init__(self, arguments: Arguments, *, trees: str) -> None:
        data, self._args = arguments.data, arguments.training
        self._source, self._data = str(data.unlabeled_file), data
        self._cache_dir = arguments.model.cache_dir
        fetched = [fetch_model(name, cache_dir=self._cache_dir) for name in data.teachers]
        self._teacher_folders, config = [folder for folder, _ in fetched], fetched[0][1]
        self.roles: list[str] = config["roles"]
        self.argument_kinds = {Settings.from_config(each).argument_kind for _, each in fetched}
        self.folder = Path(data.teacher_labels or self._args.output_folder / LABELS_FOLDER)
        self._language = get_language(data.language or ENGLISH_CODE, Settings.from_config(config))
        self._check(arguments.given["teacher"][0], config, trees)
        self._identity = [*map(digest_model, self._teacher_folders), TEMPERATURE, data.rewrites]
        self.files = [file for file, _ in self._blocks()]
        if not self.files:
            raise InputError(f"{self._source} holds no sentence of at most {MAX_WORDS} words")

    def load(self, examples: ExampleMaker, held_out: Iterable[Record]) -> TeacherLabelledSentences:
        """Label the blocks that have no file yet, and return all sentences except `held_out`."""
        self.write()
        processor = read_json(self._teacher_folders[0] / PROCESSOR_FILES[0])
        senses = Lexicon(upgrade_processor(processor).get("lexicon")).senses
        scored = {tuple(record["words"]) for record in held_out}
        return TeacherLabelledSentences(self.files, examples, senses=senses, held_out=scored)

    def write(self) -> None:
        on_main(self._make_private_folder)
        together(self._write_missing)

    def _make_private_folder(self) -> None:
        """Hide the labels from git and from other users, since they hold the user's text."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        rules = self.folder / ".gitignore"
        if not rules.exists() or _IGNORE_RULES not in rules.read_text("utf-8", "replace"):
            with rules.open("a", encoding="utf-8") as file:
                file.write(f"\n{_IGNORE_RULES}\n")
        # New files are private from the start, but files that were copied here may not be.
        for path in self.files:
            with suppress(FileNotFoundError, PermissionError):
                path.chmod(0o600)

    def _write_missing(self) -> None:
        """Label this process's share of the blocks that have no file yet."""
        share = self.files[self._args.process_index :: self._args.world_size]
        if not (missing := {file for file in share if not file.exists()}):
            return
        logger.info("The teacher's labels go to %s, where a later run finds them.", self.folder)
        teach = self._open_teacher()
        is_quiet = self._args.disable_tqdm or self._args.process_index > 0
        blocks = ((file, sentences) for file, sentences in self._blocks() if file in missing)
        for file, sentences in tqdm(blocks, desc="Teacher", total=len(missing), disable=is_quiet):
            missing.remove(file)
            records = teach(sentences)
            with (
                replace_file(file, mode=0o600) as draft,
                draft.open("w", encoding="utf-8") as output,
            ):
                output.writelines(
                    json.dumps(record, separators=(",", ":")) + "\n" for record in records
                )
        if missing:
            raise InputError(f"{self._source} changed while it was labelled: run this again")

    def _open_teacher(self) -> Callable[[Any], Iterable[Any]]:
        """Return the function that labels one block."""
        teacher, *voters = (
            Teacher.open(folder, self._args.device, self._cache_dir)
            for folder in self._teacher_folders
        )
        return lambda sentences: teacher.teach(sentences, self._data.rewrites, voters)

    def _read_blocks(self) -> Iterator[list[Any]]:
        located = read_sentences(
            self._source, language=self._language, **self._data.reading_options
        )
        sentences = (record["words"] for _, record in located if not record.get("wordless"))
        sized = ((words, len(words)) for words in sentences if len(words) <= MAX_WORDS)
        return make_blocks(sized, _BLOCK_WORDS)

    def _blocks(self) -> Iterator[tuple[Path, list[Any]]]:
        """Yield the file and the sentences of each block within `unlabeled_fraction`.

        Multiples of the golden ratio spread the chosen blocks evenly over the text, and make a
        smaller fraction a subset of a larger one.
        """
        for number, block in enumerate(self._read_blocks()):
            if number * _GOLDEN_RATIO % 1 < self._data.unlabeled_fraction:
                digest = hashlib.sha256(json.dumps([self._identity, block]).encode())
                yield self.folder / f"{digest.hexdigest()[:32]}.jsonl", block

    def _check(self, name: str, config: dict[str, Any], trees: str) -> None:
        """Refuse a text or a teacher that cannot be used. `name` is as the user gave it."""
        if self._source == "-" or is_stream(self._source):
            raise InputError("a teacher reads unlabeled_file twice, so it cannot be a pipe")
        check_output(self.folder, [self._source])
        settings = Settings.from_config(config)
        check_sentence({"words": []}, Options(), settings, f"{name} cannot teach from text")
        if settings.language != self._language.code:
            raise InputError(
                f"the teacher {name} has the language {settings.language}, "
                f"and this run {self._language.code}"
            )
        if self._data.rewrites and settings.language != ENGLISH_CODE:
            raise InputError(
                "rewrites follow English grammar, and the text is not English: pass --rewrites 0"
            )
        if settings.parses and settings.trees not in (None, trees):
            raise InputError(f"the teacher {name} has {settings.trees} trees, and this run {trees}")
