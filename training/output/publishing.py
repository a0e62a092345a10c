"""Uploads a run's model to the Hub, by default to a private repository.

The Trainer's uploads are not used, because they are public, replace the card, and include nearly
all of the output folder.
"""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from huggingface_hub import CommitInfo
from transformers.trainer_utils import HubStrategy

from ...core.errors import InputError
from ...core.storage.uploading import HubRepository
from ...hub.repository import write_repository
from ...inference.finding import fetch_model
from ..settings.arguments import SgsrlTrainingArguments

logger = logging.getLogger(__name__)


def open_repository(
    args: SgsrlTrainingArguments, token: str | None = None, private: bool | None = None
) -> HubRepository:
    if args.hub_strategy not in (HubStrategy.END, HubStrategy.EVERY_SAVE):
        raise InputError(
            "hub_strategy must be every_save or end: a whole checkpoint holds local paths"
        )
    return HubRepository.open(
        args.hub_model_id or args.output_folder.resolve().name,
        token=token or args.hub_token,
        public=(args.hub_private_repo if private is None else private) is False,
        branch=args.hub_revision,
    )


def publish(name: str, args: SgsrlTrainingArguments, *, cache_dir: str | None) -> CommitInfo:
    """Upload a saved model or an export with its present card. Its folder is not changed."""
    fetch_model(name, cache_dir=cache_dir)  # Fail before a repository is made, if it is no model.
    repository = open_repository(args)
    write = partial(
        write_repository,
        name,
        cache_dir=cache_dir,
        model_id=repository.repo_id,
        space_id=args.hub_space_id,
    )
    return Uploads(repository, args.hub_revision).push(write).result()


class Uploads:
    """Uploads in the background, one at a time, so that the commits keep their order."""

    def __init__(self, repository: HubRepository, revision: str | None) -> None:
        self.repository, self._revision = repository, revision
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._pushes: list[Future[CommitInfo]] = []

    @property
    def is_busy(self) -> bool:
        return not all(push.done() for push in self._pushes)

    def wait(self) -> None:
        wait(self._pushes)

    def push(
        self, write: Callable[[Path], None], message: str | None = None, revision: str | None = None
    ) -> Future[CommitInfo]:
        """Call `write` now to fill a temporary folder, and upload that in the background."""
        staging = TemporaryDirectory(prefix="sgsrl-upload-")
        write(Path(staging.name))
        commit = {
            "commit_message": message or "Upload the model",
            "revision": revision or self._revision,
        }

        def upload() -> CommitInfo:
            with staging as folder:
                return cast(CommitInfo, self.repository.upload(Path(folder), **commit))

        self._pushes.append(self._thread.submit(upload))
        return self._pushes[-1]


def warn_of_failure(push: Future[CommitInfo]) -> None:
    if error := push.exception():
        logger.warning("Training goes on, although %s", error)
