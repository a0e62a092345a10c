"""The finished blocks of an unfinished output, kept on disk so that a run can resume from them."""

import hashlib
import json
import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ...core.schema import Record
from ...core.storage.folder_swap import naming_errors
from ...core.storage.safe_writing import companion, lock_output

logger = logging.getLogger(__name__)


class Sentence(NamedTuple):
    """A record on its way through the job."""

    location: str
    record: Record
    ends_document: bool


Block = list[Sentence]


@contextmanager
def open_journal(output: Path, settings: str) -> Iterator["Journal"]:
    """Lock the output and open its journal. The journal stays on disk only if the run fails."""
    path = companion(output, "journal")
    with lock_output(output), naming_errors(output):
        try:
            # Only its owner may read it, since the output may be private.
            with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                yield Journal(file, settings)
            path.unlink()
        finally:
            if path.exists() and path.stat().st_size == 0:
                path.unlink()
            elif path.exists():
                logger.info("The work so far is in %s. Run again to resume, or delete it.", path)


class Journal:
    """One JSON line for each block: a digest of the settings and the input, and the output.

    A block's output is used again only if its digest matches. So nothing survives from another
    input, model or set of options, and even standard input can be resumed. A line that an
    interruption cut short matches no block.
    """

    def __init__(self, file: BinaryIO, settings: str) -> None:
        # The number of sentences read, and how many of them an earlier run had finished.
        self.sentences = self.reused = 0
        self._file = file
        self._settings = settings
        self._pending: deque[str] = deque()

    def skip_finished(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """Yield the first block that the journal lacks, and all later ones, for `add` to store."""
        self._file.seek(0)
        for block in blocks:
            sentences = sum(bool(sentence.record["words"]) for sentence in block)
            self.sentences += sentences
            digest = hashlib.sha256(json.dumps([self._settings, block]).encode()).hexdigest()
            line_start = self._file.tell()
            if _digest_of(self._file.readline()) == digest:
                self.reused += sentences
            else:  # Drop the rest of the journal, so that no later block can match.
                self._file.seek(line_start)
                self._file.truncate()
                self._pending.append(digest)
                yield block
        self._file.truncate()  # The earlier run's input may have been longer.

    def add(self, output: Block) -> None:
        """Keep the output of the earliest block that has none yet."""
        self._file.write(json.dumps([self._pending.popleft(), output]).encode() + b"\n")
        self._file.flush()

    def discard(self) -> None:
        """Empty the journal, so that it is removed although the run fails."""
        self._file.truncate(0)

    def outputs(self) -> Iterator[Block]:
        """Yield the output of every block, in order."""
        self._file.seek(0)
        for line in self._file:
            yield [Sentence(*sentence) for sentence in json.loads(line)[1]]


def _digest_of(line: bytes) -> object:
    try:
        digest, _ = json.loads(line)
    except (ValueError, TypeError):
        return None
    return digest if line.endswith(b"\n") else None
