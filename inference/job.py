"""One run of `sgsrl predict`: read, label in every process, and write or resume the output."""

from __future__ import annotations

import hashlib
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from .. import __version__
from ..decoding_sgsrl import Decoding
from ..pipeline_sgsrl import BLOCK_WORDS, LabellingOptions, label_block, make_blocks
from ..records_sgsrl import InputError, Located
from .formats import Output
from .journal import open_journal
from .loading import load_labeller
from .processes import Block, Mapper, share_work

logger = logging.getLogger(__name__)

_MODEL_SUFFIXES = {".bin", ".data", ".json", ".model", ".onnx", ".safetensors"}


@dataclass(frozen=True, kw_only=True)
class Job:
    """What to label with, and where the result goes. `options` override the model's own."""

    model: str
    options: Mapping[str, Any]
    output: Output
    device: str | None = None
    block_words: int | None = None

    def run(self, read: Callable[[str], Iterable[Located]]) -> None:
        """Label what `read` gives for the model's kind of tree. Only the first process reads."""
        from transformers.utils.logging import disable_progress_bar

        if not sys.stderr.isatty():
            disable_progress_bar()
        model, processor = load_labeller(self.model, device=_choose_device(self.device))
        given = dict(self.options)
        sources = {k: given.pop(k) for k in ("heads", "predicates", "auxiliaries") if k in given}
        options = LabellingOptions(decoding=Decoding(**given), **sources)

        def work(block: Block) -> Block:
            records = [record for _, record in block if record["words"]]
            labelled = iter(label_block(model, processor, records, options))
            return [(place, next(labelled) if r["words"] else r) for place, r in block]

        with share_work(work) as label_all:
            if label_all is not None:
                sentences = (self._checked(located, options) for located in read("ud"))
                self._write(self._blocks(sentences), label_all, model.config.roles)

    def _write(self, blocks: Iterable[Block], label_all: Mapper, roles: list[str]) -> None:
        path = self.output.path
        if path is None or not self.output.is_file:
            self.output.write(label_all(blocks), roles)
            return
        settings = repr((__version__, _digest_model(self.model), self.options))
        with open_journal(path, settings) as journal:
            for block in label_all(journal.skip_finished(blocks)):
                journal.add(block)
            self.output.write(journal.outputs(), roles)
        reused = f" ({journal.reused:,} from an earlier run)" if journal.reused else ""
        logger.info(f"Wrote {journal.sentences:,} sentence(s) to {path}{reused}")

    def _blocks(self, sentences: Iterable[Located]) -> Iterator[Block]:
        sized = ((located, len(located[1]["words"]) or 1) for located in sentences)
        seconds = 1 if sys.stderr.isatty() else 60
        with tqdm(
            unit=" sentences", delay=seconds, mininterval=seconds, disable=self.output.is_terminal
        ) as progress:
            for block in make_blocks(sized, self.block_words or BLOCK_WORDS):
                yield block
                progress.update(len(block))

    def _checked(self, located: Located, options: LabellingOptions) -> Located:
        """Refuse here, where its place is known, a record that cannot be labelled as asked."""
        location, record = located
        if record.get("wordless"):
            raise InputError(f"{location}: this file has no words, so there is nothing to label")
        decoding = options.decoding
        needs_phrases = decoding.parse_penalty > 0 and decoding.parse_test != "heads"
        for needed, key, flag in [
            (options.heads == "given", "heads", "--heads given"),
            (options.predicates == "given", "frames", "--predicates given"),
            (needs_phrases, "constituents", f"--parse_test {decoding.parse_test}"),
        ]:
            if needed and record.get(key) is None:
                raise InputError(f"{location}: {flag} needs '{key}', and the sentence has none")
        self.output.check(located)
        return located


def model_files(folder: Path) -> list[Path]:
    """List the files in a model's folder that labelling may read."""
    return [p for p in sorted(folder.glob("*")) if p.suffix in _MODEL_SUFFIXES and p.is_file()]


def _digest_model(name: str) -> list[str]:
    """Identify a model by its files' content, since training again keeps the name."""
    from transformers.utils.hub import cached_file

    folder = Path(str(cached_file(name, "config.json", local_files_only=True))).parent
    digests = []
    for path in model_files(folder):
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests


def _choose_device(name: str | None) -> Any:
    """Return the device named, or a GPU if there is one. Each process takes its own GPU."""
    import torch

    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    if name == "cuda" and torch.cuda.is_available():
        name = f"cuda:{int(os.environ.get('LOCAL_RANK', '0')) % torch.cuda.device_count()}"
    try:
        return torch.empty(0, device=f"cuda:{name}" if name.isdigit() else name).device
    except (AssertionError, ImportError, RuntimeError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"the device {name!r} cannot be used: {cause}") from None
