"""One run of `sgsrl predict`: read, label in every process, and write or resume the output."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, groupby, tee
from operator import attrgetter
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ... import __version__
from ...core.errors import InputError
from ...core.languages.registry import get_language
from ...core.options import check_sentence
from ...core.schema import Located, Record
from ...core.storage.safe_writing import check_output
from ...core.text.blocks import BLOCK_WORDS, make_blocks
from ...core.text.language import Language
from ...data.output import Output
from ...events.rows import carried_size
from ...labeller_sgsrl import Labeller
from ..finding import digest_model, fetch_model, model_files
from ..loading import load
from .journal import Block, Sentence, open_journal
from .processes import Mapper, share_work

logger = logging.getLogger(__name__)

_CHARACTERS_PER_WORD = 512  # This many characters of the input's other cells count as one word.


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

    def run(self, read: Callable[[str, Language], Iterable[Iterable[Located]]]) -> None:
        """Label the documents that `read` gives for the model's kind of tree and its language.

        Only the first process reads and writes.
        """
        folder, labeller = open_model(self.model, self.output, device=self.device, **self.options)
        trees = choose_trees(labeller, self.trees)

        def label_block(block: Block) -> Block:
            return list(_map_records(lambda records: labeller.label_block(list(records)), block))

        with share_work(label_block) as label_all:
            if label_all is not None:
                documents = read(trees, get_language(labeller.settings.language))
                sentences = (
                    Sentence(number, *self._checked(located, labeller))
                    for number, document in enumerate(documents)
                    for located in document
                )
                self._write(self._blocks(sentences), label_all, folder, labeller)

    def _write(
        self, blocks: Iterable[Block], label_all: Mapper, folder: Path, labeller: Labeller
    ) -> None:
        path, roles = self.output.path, labeller.settings.roles
        if path is None or not self.output.is_file:
            self.output.write(_finish_documents(label_all(blocks), labeller), roles)
            return
        settings = repr((__version__, digest_model(folder), self.options))
        with open_journal(path, settings) as journal:
            for block in label_all(journal.skip_finished(blocks)):
                journal.add(block)
            labelled, picked = _finish_documents(journal.outputs(), labeller), ""
            if self.pick:
                if not (chosen := self.pick(labelled)):
                    raise InputError("no sentence of the input has a frame to review")
                labelled, picked = iter(chosen), f"{len(chosen):,} of "
            self.output.write(labelled, roles, labeller.examples.lexicon)
        reused = f" ({journal.reused:,} from an earlier run)" if journal.reused else ""
        logger.info(f"Wrote {picked}{journal.sentences:,} sentence(s) to {path}{reused}")

    def _blocks(self, sentences: Iterable[Sentence]) -> Iterator[Block]:
        sized = ((sentence, _size(sentence.record)) for sentence in sentences)
        seconds = 1 if sys.stderr.isatty() else 60
        with tqdm(
            unit=" sentences", delay=seconds, mininterval=seconds, disable=self.output.is_terminal
        ) as progress:
            for block in make_blocks(sized, self.block_words or BLOCK_WORDS):
                yield block
                progress.update(len(block))

    def _checked(self, located: Located, labeller: Labeller) -> Located:
        """Refuse a record that cannot be labelled as asked, while its location is still known."""
        location, record = located
        if record.get("wordless"):
            raise InputError(f"{location}: this file has no words, so there is nothing to label")
        if record["words"]:
            check_sentence(record, labeller.options, labeller.settings, location)
        self.output.check(located)
        return located


def _finish_documents(blocks: Iterable[Block], labeller: Labeller) -> Iterator[Located]:
    """Join the labelled blocks into documents again, and run the document stages over each.

    This comes after the journal and the other processes, so the stages see the same documents
    however the input was cut into blocks, shared out or resumed.
    """
    for _, document in groupby(chain.from_iterable(blocks), attrgetter("document")):
        for sentence in _map_records(labeller.finish_document, document):
            yield sentence.location, sentence.record


def _map_records(
    transform: Callable[[Iterable[Record]], Iterable[Record]], sentences: Iterable[Sentence]
) -> Iterator[Sentence]:
    """Replace the sentences' records. One without words stands for an empty cell, and stays."""
    sentences, copies = tee(sentences)
    records = iter(transform(copy.record for copy in copies if copy.record["words"]))
    for sentence in sentences:
        yield sentence._replace(record=next(records)) if sentence.record["words"] else sentence


def _size(record: Record) -> int:
    """Count a sentence's words. Long cells that it carries count too, to keep a block small."""
    return (len(record["words"]) or 1) + carried_size(record) // _CHARACTERS_PER_WORD


def open_model(name: str | None, output: Output, **options: Any) -> tuple[Path, Labeller]:
    """Return the model's folder and its labeller. Refuse an output that is one of its files."""
    if not sys.stderr.isatty():
        # The Hub's client and transformers read this when they are imported.
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    folder, _ = fetch_model(name)
    check_output(output.path or "-", model_files(folder))
    return folder, load(folder, **options)


def choose_trees(labeller: Labeller, asked: str | None) -> str:
    """Return the model's kind of tree. Only a model of format 1 does not say which it has."""
    trees = labeller.settings.trees
    if trees and asked and trees != asked:
        raise InputError(f"--trees {asked} does not fit the model, whose trees are '{trees}'")
    return trees or asked or "ud"
