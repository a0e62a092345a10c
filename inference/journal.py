"""The finished blocks of an unfinished output, kept on disk so that a run can go on from them."""

from __future__ import annotations

import contextlib
import hashlib
import json
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import TracebackType

from ..records_sgsrl import InputError, Record


class Journal:
    """One JSON line for each block: a digest of the settings and the input, and the output.

    A block's output is used again only where its digest matches, so nothing of another input,
    model or options survives, and even standard input can be resumed. A line that an
    interruption cut short matches nothing.
    """

    def __init__(self, output: Path, settings: str) -> None:
        self.path = output.with_name(f"{output.name}.partial")
        self.sentences = self.reused = 0  # All that were read, and those that were finished before.
        self._settings = settings
        self._pending: deque[str] = deque()

    def __enter__(self) -> Journal:
        self._file = self.path.open("a+b")
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise InputError(f"{self.path}: another run is writing this output") from None
            except OSError:
                pass  # Some network file systems have no locks.
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None
    ) -> None:
        self._file.close()
        with contextlib.suppress(FileNotFoundError):
            if kind is None or self.path.stat().st_size == 0:
                self.path.unlink()

    def skip_finished(self, blocks: Iterable[list[Record]]) -> Iterator[list[Record]]:
        """Yield the blocks from the first that the journal lacks. `add` takes their outputs."""
        self._file.seek(0)
        kept, matching = 0, True
        for block in blocks:
            self.sentences += len(block)
            digest = hashlib.sha256(json.dumps([self._settings, block]).encode()).hexdigest()
            if matching and _digest_of(self._file.readline()) == digest:
                kept = self._file.tell()
                self.reused += len(block)
                continue
            if matching:
                matching = False
                self._file.truncate(kept)
            self._pending.append(digest)
            yield block
        if matching:
            self._file.truncate(kept)

    def add(self, output: str) -> None:
        """Keep the output of the earliest block that has none yet."""
        self._file.write(json.dumps([self._pending.popleft(), output]).encode() + b"\n")
        self._file.flush()

    def outputs(self) -> Iterator[str]:
        """Yield the output of every block, in order."""
        self._file.seek(0)
        for line in self._file:
            yield json.loads(line)[1]


def _digest_of(line: bytes) -> object:
    try:
        digest, _ = json.loads(line)
    except (ValueError, TypeError):
        return None
    return digest if line.endswith(b"\n") else None
