"""One run of `sgsrl predict`: read, label in every process, and write or resume the output."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ... import __version__
from ...core.errors import InputError
from ...core.options import check_sentence
from ...core.schema import Located, Record
from ...core.storage.safe_writing import check_output
from ...core.text.streaming import BLOCK_WORDS, make_blocks
from ...data.tables.rows import carried_size
from ...labeller_sgsrl import Labeller
from ..finding import digest_model, fetch_model, model_files
from ..loading import load
from .journal import open_journal
from .outputs import Output
from .processes import Block, Mapper, share_work

logger = logging.getLogger(__name__)

_CHARACTERS_A_WORD = 512


@dataclass(frozen=True, kw_only=True)
class Job:
    """What to label with, and where the result goes. `options` override the model's own."""

    model: str | None
    options: Mapping[str, Any]
    output: Output
    device: str | None = None
    trees: str | None = None
    block_words: int | None = None
    pick: Callable[[Iterable[Located]], list[Located]] | None = None  # Chooses what is written.

    def run(self, read: Callable[[str], Iterable[Located]]) -> None:
        """Label what `read` gives for the model's kind of tree. Only the first process reads."""
        folder, labeller = open_model(self.model, self.output, device=self.device, **self.options)
        trees = choose_trees(labeller, self.trees)

        def work(block: Block) -> Block:
            labelled = iter(labeller.label([record for _, record in block if record["words"]]))
            return [(place, next(labelled) if r["words"] else r) for place, r in block]

        with share_work(work) as label_all:
            if label_all is not None:
                sentences = (self._checked(located, labeller) for located in read(trees))
                self._write(self._blocks(sentences), label_all, folder, labeller)

    def _write(
        self, blocks: Iterable[Block], label_all: Mapper, folder: Path, labeller: Labeller
    ) -> None:
        path, roles = self.output.path, labeller.settings.roles
        if path is None or not self.output.is_file:
            self.output.write(label_all(blocks), roles)
            return
        settings = repr((__version__, digest_model(folder), self.options))
        with open_journal(path, settings) as journal:
            for block in label_all(journal.skip_finished(blocks)):
                journal.add(block)
            labelled, picked = journal.outputs(), ""
            if self.pick:
                if not (chosen := self.pick(chain.from_iterable(labelled))):
                    raise InputError("no sentence of the input has a frame to review")
                labelled, picked = iter([chosen]), f"{len(chosen):,} of "
            self.output.write(labelled, roles, labeller.examples.lexicon)
        reused = f" ({journal.reused:,} from an earlier run)" if journal.reused else ""
        logger.info(f"Wrote {picked}{journal.sentences:,} sentence(s) to {path}{reused}")

    def _blocks(self, sentences: Iterable[Located]) -> Iterator[Block]:
        sized = ((located, _size(located[1])) for located in sentences)
        seconds = 1 if sys.stderr.isatty() else 60
        with tqdm(
            unit=" sentences", delay=seconds, mininterval=seconds, disable=self.output.is_terminal
        ) as progress:
            for block in make_blocks(sized, self.block_words or BLOCK_WORDS):
                yield block
                progress.update(len(block))

    def _checked(self, located: Located, labeller: Labeller) -> Located:
        """Refuse here, where its place is known, a record that cannot be labelled as asked."""
        location, record = located
        if record.get("wordless"):
            raise InputError(f"{location}: this file has no words, so there is nothing to label")
        if record["words"]:
            check_sentence(record, labeller.options, labeller.settings, location)
        self.output.check(located)
        return located


def _size(record: Record) -> int:
    """Count a sentence's words, and more for long cells beside it, so that a block stays small."""
    return (len(record["words"]) or 1) + carried_size(record) // _CHARACTERS_A_WORD


def open_model(name: str | None, output: Output, **options: Any) -> tuple[Path, Labeller]:
    """Give the model's folder and its labeller, unless the output is one of its files."""
    if not sys.stderr.isatty():
        # The Hub's client and transformers read this when they are imported.
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    folder, _ = fetch_model(name)
    check_output(output.path or "-", model_files(folder))
    return folder, load(folder, **options)


def choose_trees(labeller: Labeller, asked: str | None) -> str:
    """Give the model's own kind of tree. Only a model that does not say needs to be told."""
    own = labeller.settings.trees
    if own and asked and own != asked:
        raise InputError(f"--trees {asked} does not fit the model, whose trees are '{own}'")
    return own or asked or "ud"
