"""Uploads a run's model to the Hub, by default to a private repository.

The Trainer's uploads are not used, because they are public, replace the card, and include nearly
all of the output folder.
"""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...core.errors import InputError
from ...core.storage.uploading import HubRepository
from ...hub.repository import write_repository
from ...inference.finding import fetch_model
from ..settings.arguments import SgsrlTrainingArguments

logger = logging.getLogger(__name__)


def publish(
    name: str,
    args: SgsrlTrainingArguments,
    *,
    cache_dir: str | None = None,
    token: str | None = None,
    message: str | None = None,
    revision: str | None = None,
) -> Any:
    """Upload a saved model or an export with its present card, and return the `CommitInfo`.

    The model's folder is not changed.
    """
    fetch_model(name, cache_dir=cache_dir)  # Fail before a repository is made, if it is no model.
    repository = _open_repository(args, token)
    with TemporaryDirectory(prefix="sgsrl-upload-") as folder:
        write_repository(
            name,
            Path(folder),
            cache_dir=cache_dir,
            model_id=repository.repo_id,
            space_id=args.hub_space_id,
        )
        return repository.upload(
            Path(folder),
            commit_message=message or "Upload the model",
            revision=revision or args.hub_revision,
        )


class Uploads:
    """Uploads during training, in the background and one at a time, so commits keep their order."""

    def __init__(self, args: SgsrlTrainingArguments) -> None:
        self.repository, self._revision = _open_repository(args), args.hub_revision
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._pushes: list[Future[None]] = []

    @property
    def is_busy(self) -> bool:
        return not all(push.done() for push in self._pushes)

    def wait(self) -> None:
        wait(self._pushes)

    def push(self, write: Callable[[Path], None], message: str) -> None:
        """Call `write` now to fill a temporary folder, and upload that in the background."""
        staging = TemporaryDirectory(prefix="sgsrl-upload-")
        write(Path(staging.name))
        self._pushes.append(self._thread.submit(self._upload, staging, message))

    def _upload(self, staging: TemporaryDirectory[str], message: str) -> None:
        try:
            with staging as name:
                self.repository.upload(Path(name), commit_message=message, revision=self._revision)
        except (InputError, OSError) as error:
            logger.warning("Training goes on, although %s", error)


def _open_repository(args: SgsrlTrainingArguments, token: str | None = None) -> HubRepository:
    return HubRepository.open(
        args.hub_model_id or args.output_folder.resolve().name,
        token=token or args.hub_token,
        public=args.hub_private_repo is False,
        branch=args.hub_revision,
    )
