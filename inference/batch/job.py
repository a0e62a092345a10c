"""One run of `sgsrl predict`: read, label in every process, and write or resume the output."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, pairwise, tee
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ... import __version__
from ...core.errors import InputError
from ...core.options import check_sentence
from ...core.schema import Located, Record
from ...core.storage.safe_writing import check_output
from ...core.text.blocks import BLOCK_WORDS, make_blocks, map_documents
from ...core.text.language import Language
from ...data.output import Output
from ...events.rows import carried_size
from ...labeller_sgsrl import Labeller, document_workers
from ..finding import digest_model, fetch_model, model_files
from ..loading import load
from .journal import Block, Sentence, open_journal
from .processes import share_work

logger = logging.getLogger(__name__)

_CHARACTERS_PER_WORD = 512  # This many characters of the input's other cells count as one word.


def run_job(
    read: Callable[[str, Language], Iterable[Iterable[Located]]],
    *,
    model: str | None,
    options: Mapping[str, Any],
    output: Output,
    device: str | None = None,
    trees: str | None = None,
    block_words: int | None = None,
    pick: Callable[[Iterable[Located]], list[Located]] | None = None,
) -> None:
    """Label the documents that `read` gives for the model's kind of tree and its language.

    `options` override the model's own, and `pick` chooses which sentences are written.
    """
    folder, labeller = open_model(model, output, device=device, **options)
    trees = choose_trees(labeller, trees)
    output.check_argument_kind(labeller.settings.argument_kind, "the model")

    def label_block(block: Block) -> Block:
        return list(_map_records(lambda records: labeller.label_block(list(records)), block))

    with share_work(label_block) as label_all:
        if label_all is None:  # Only the first process reads and writes.
            return
        sentences = (
            Sentence(*_checked(located, labeller, output), ends_document=following is None)
            for document in read(trees, labeller.text_rules())
            for located, following in pairwise(chain(document, [None]))
            if located
        )
        block_words = block_words or BLOCK_WORDS
        finish = partial(_finish_documents, labeller=labeller, block_words=block_words)
        blocks = _blocks(sentences, block_words, quiet=output.is_terminal)
        if output.path is None or not output.is_file:  # A stream cannot be resumed.
            output.write(finish(label_all(blocks)), labeller.settings.roles)
            return
        settings = repr((__version__, digest_model(folder), options))
        with open_journal(output.path, settings) as journal:
            for block in label_all(journal.skip_finished(blocks)):
                journal.add(block)
            finished = finish(journal.outputs())
            labelled: Iterable[Located] = _progress(
                finished, desc="Finishing", total=journal.sentences
            )
            picked = ""
            if pick:
                if not (chosen := pick(labelled)):
                    journal.discard()  # It holds the text, and there is nothing to resume.
                    raise InputError("no sentence of the input has a frame to review")
                labelled, picked = iter(chosen), f"{len(chosen):,} of "
            output.write(labelled, labeller.settings.roles, labeller.examples.lexicon)
    reused = f" ({journal.reused:,} from an earlier run)" if journal.reused else ""
    logger.info(f"Wrote {picked}{journal.sentences:,} sentence(s) to {output.path}{reused}")


def _blocks(sentences: Iterable[Sentence], words: int, *, quiet: bool) -> Iterator[Block]:
    """Group the sentences into blocks of about so many words, and show the progress."""
    sized = ((sentence, _size(sentence.record)) for sentence in sentences)
    with _progress(disable=quiet) as progress:
        for block in make_blocks(sized, words):
            yield block
            progress.update(len(block))


def _progress(sentences: Iterable[Any] | None = None, **options: Any) -> Any:
    seconds = 1 if sys.stderr.isatty() else 60
    return tqdm(sentences, unit=" sentences", delay=seconds, mininterval=seconds, **options)


def _checked(located: Located, labeller: Labeller, output: Output) -> Located:
    """Refuse a record that cannot be labelled as asked, while its location is still known."""
    location, record = located
    if record.get("wordless"):
        raise InputError(f"{location}: this file has no words, so there is nothing to label")
    if record["words"]:
        check_sentence(record, labeller.options, labeller.settings, location)
    output.check(located)
    return located


def _finish_documents(
    blocks: Iterable[Block], labeller: Labeller, block_words: int
) -> Iterator[Located]:
    """Join the labelled blocks into documents again, and run the document stages over each.

    This comes after the journal and the other processes, so the stages see the same documents
    however the input was cut into blocks, shared out or resumed.
    """
    sentences = chain.from_iterable(blocks)

    def document_from(first: Sentence) -> Iterator[Sentence]:
        for sentence in chain([first], sentences):
            yield sentence
            if sentence.ends_document:
                return

    finished = map_documents(
        partial(_map_records, labeller.finish_document),
        map(document_from, sentences),
        lambda sentence: _size(sentence.record),
        workers=document_workers(labeller.scorer, labeller.options),
        block_words=block_words,
    )
    return ((sentence.location, sentence.record) for sentence in finished)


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
