"""The Hub side of a run: pushes of freshly saved files, by default to a private repository.

`Trainer`'s own pushes are public, replace the card, and upload nearly all of the output folder.
"""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from huggingface_hub import CommitInfo
from transformers.trainer_utils import HubStrategy

from ...core.errors import InputError
from ...core.storage.uploading import HubRepository
from ...hub.repository import write_repository
from ...inference.finding import fetch_model
from ..settings.arguments import SgsrlTrainingArguments

logger = logging.getLogger(__name__)

_MESSAGE = "Upload the model"


def open_repository(
    args: SgsrlTrainingArguments, token: str | None = None, private: bool | None = None
) -> HubRepository:
    if args.hub_strategy not in (HubStrategy.END, HubStrategy.EVERY_SAVE):
        raise InputError(
            "hub_strategy must be every_save or end: a whole checkpoint holds local paths"
        )
    return HubRepository.open(
        args.hub_model_id or Path(str(args.output_dir)).resolve().name,
        token=token or args.hub_token,
        public=(args.hub_private_repo if private is None else private) is False,
        branch=args.hub_revision,
    )


def publish(name: str, args: SgsrlTrainingArguments, *, cache_dir: str | None) -> CommitInfo:
    """Upload a saved model or an export with the card that it has, and leave its folder alone."""
    fetch_model(name, cache_dir=cache_dir)  # Refuse what is no model before a repository is made.
    repository = open_repository(args)
    address: dict[str, Any] = {"model_id": repository.repo_id, "space_id": args.hub_space_id}
    write = partial(write_repository, name, cache_dir=cache_dir, **address)
    return Uploads(repository, args.hub_revision).push(write).result()


class Uploads:
    """A run's pushes. They go one at a time, so that commits keep their order."""

    def __init__(self, repository: HubRepository, revision: str | None) -> None:
        self.repository, self._revision = repository, revision
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._last: Future[CommitInfo] | None = None

    @property
    def is_busy(self) -> bool:
        return self._last is not None and not self._last.done()

    def wait(self) -> None:
        if self._last:
            self._last.exception()  # Waits, and does not raise.

    def push(
        self, write: Callable[[Path], None], message: str | None = None, revision: str | None = None
    ) -> Future[CommitInfo]:
        """Have `write` fill a folder now, and upload that in the background."""
        staging = TemporaryDirectory(prefix="sgsrl-upload-")
        write(Path(staging.name))
        commit = {"commit_message": message or _MESSAGE, "revision": revision or self._revision}

        def upload() -> CommitInfo:
            with staging as folder:
                return cast(CommitInfo, self.repository.upload(Path(folder), **commit))

        self._last = self._thread.submit(upload)
        return self._last


def warn_of_failure(push: Future[CommitInfo]) -> None:
    if error := push.exception():
        logger.warning("Training goes on, although %s", error)
