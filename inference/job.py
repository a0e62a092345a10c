"""One run of `sgsrl predict`: read, label in every process, and write or resume the output."""

from __future__ import annotations

import hashlib
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm
from transformers.utils.hub import cached_file
from transformers.utils.logging import disable_progress_bar

from .. import __version__
from ..data.files import atomic_output
from ..pipeline_sgsrl import BLOCK_WORDS, LabellingOptions, label_block, make_blocks
from ..records_sgsrl import InputError, Record
from .formats import format_block, write_blocks
from .journal import Journal
from .loading import load_labeller
from .processes import Mapper, choose_device, share_work

logger = logging.getLogger(__name__)

_MODEL_SUFFIXES = {".bin", ".data", ".json", ".model", ".onnx", ".safetensors"}


@dataclass(frozen=True, kw_only=True)
class Job:
    """What to label with, and where the result goes: to `output`, or to standard output."""

    model: str
    options: LabellingOptions
    format: str
    output: Path | None = None
    device: str | None = None
    block_words: int | None = None

    def run(self, sentences: Iterable[tuple[str, Record]]) -> None:
        """Label located sentences. Of several processes, only the first reads them."""
        if not sys.stderr.isatty():
            disable_progress_bar()
        model, processor = load_labeller(self.model, device=choose_device(self.device))
        # Other processes may lack the terminal, so only a lone one paints.
        colour = self._on_terminal() and _wants_colour() and os.getenv("WORLD_SIZE", "1") == "1"

        def work(block: list[Record]) -> str:
            labelled = label_block(model, processor, block, self.options)
            return format_block(labelled, self.format, colour=colour)

        with share_work(work) as label_all:
            if label_all is not None:
                self._write(self._blocks(sentences), label_all)

    def _write(self, blocks: Iterable[list[Record]], label_all: Mapper) -> None:
        output = self.output
        if output is None or (output.exists() and not output.is_file()):
            with nullcontext(sys.stdout) if output is None else atomic_output(output) as file:
                write_blocks(file, label_all(blocks), self.format)
            return

        settings = repr((__version__, _digest_model(self.model), self.options, self.format))
        output.parent.mkdir(parents=True, exist_ok=True)
        with Journal(output, settings) as journal:
            for text in label_all(journal.skip_finished(blocks)):
                journal.add(text)
            with atomic_output(output) as file:
                write_blocks(file, journal.outputs(), self.format)
        reused = f" ({journal.reused:,} from an earlier run)" if journal.reused else ""
        logger.info(f"Wrote {journal.sentences:,} sentence(s) to {output}{reused}")

    def _blocks(self, sentences: Iterable[tuple[str, Record]]) -> Iterator[list[Record]]:
        sized = ((self._checked(*located), len(located[1]["words"])) for located in sentences)
        seconds = 1 if sys.stderr.isatty() else 60
        with tqdm(
            unit=" sentences", delay=seconds, mininterval=seconds, disable=self._on_terminal()
        ) as progress:
            for block in make_blocks(sized, self.block_words or BLOCK_WORDS):
                yield block
                progress.update(len(block))

    def _checked(self, location: str, record: Record) -> Record:
        """Refuse here, where its place is known, a record that cannot be labelled as asked."""
        if record.get("wordless"):
            raise InputError(f"{location}: this file has no words, so there is nothing to label")
        decoding = self.options.decoding
        needs_phrases = decoding.parse_penalty > 0 and decoding.parse_test != "heads"
        for needed, key, flag in [
            (self.options.heads == "given", "heads", "--heads given"),
            (self.options.predicates == "given", "frames", "--predicates given"),
            (needs_phrases, "constituents", f"--parse_test {decoding.parse_test}"),
        ]:
            if needed and record.get(key) is None:
                raise InputError(f"{location}: {flag} needs '{key}', and the sentence has none")
        return record

    def _on_terminal(self) -> bool:
        return self.output is None and sys.stdout.isatty()


def _wants_colour() -> bool:
    return not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"


def _digest_model(name: str) -> list[str]:
    """Identify a model by its files' content, since training again keeps the name."""
    folder = Path(str(cached_file(name, "config.json", local_files_only=True))).parent
    digests = []
    for path in sorted(folder.iterdir()):
        if path.suffix in _MODEL_SUFFIXES and path.is_file():
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests
