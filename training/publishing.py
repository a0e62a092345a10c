"""The Hub side of a run: pushes of freshly saved files, by default to a private repository.

`Trainer`'s own pushes are public, replace the card, and upload nearly all of the output folder.
"""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CommitInfo
from transformers import Trainer
from transformers.trainer_utils import HubStrategy

from ..hub.card import address_card, write_card
from ..hub.files import drop_local_paths
from ..hub.provenance import Provenance
from ..hub.repository import write_repository
from ..hub.upload import HubRepository
from ..inference.loading import fetch_model
from ..layout_sgsrl import CARD
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import InputError
from .arguments import SgsrlTrainingArguments

logger = logging.getLogger(__name__)

_MESSAGE = "Upload the model"


def open_repository(
    args: SgsrlTrainingArguments, token: str | None = None, private: bool | None = None
) -> HubRepository:
    if args.hub_strategy not in (HubStrategy.END, HubStrategy.EVERY_SAVE):
        raise InputError(
            "hub_strategy must be every_save or end: a whole checkpoint holds local paths"
        )
    repository = HubRepository.open(
        args.hub_model_id or Path(str(args.output_dir)).resolve().name,
        token=token or args.hub_token,
        public=(args.hub_private_repo if private is None else private) is False,
    )
    if args.hub_revision:
        repository.create_branch(args.hub_revision)
    return repository


def publish(name: str, args: SgsrlTrainingArguments, *, cache_dir: str | None) -> CommitInfo:
    """Upload a saved model or an export with the card that it has, and leave its folder alone."""
    fetch_model(name, cache_dir=cache_dir)  # Refuse what is no model before a repository is made.
    repository = open_repository(args)
    address = {"model_id": repository.repo_id, "space_id": args.hub_space_id}
    with _staging() as staging:
        write_repository(name, Path(staging), cache_dir=cache_dir, **address)
        return repository.upload(Path(staging), _MESSAGE, args.hub_revision)


class PublishingTrainer(Trainer):
    """Set `provenance` and `results` for the card to tell of the data and the figures."""

    args: SgsrlTrainingArguments
    model: SgsrlModel
    processing_class: SgsrlProcessor

    provenance = Provenance()
    results: dict[str, Any] | None = None
    _repository: HubRepository | None = None
    _last_push: Future[CommitInfo] | None = None

    def write_model(self, draft: Path, *, finished: bool) -> None:
        """Fill an empty folder. Only a finished model is run, for the examples in its card."""
        model, processor = self.model, self.processing_class
        model.save_pretrained(draft, processor=processor)
        drop_local_paths(draft)
        step = None if finished else self.state.global_step
        card = write_card(model, processor, self.provenance, self.results or {}, step=step)
        card = address_card(card, self.hub_model_id, self.args.hub_space_id)
        (draft / CARD).write_text(card, encoding="utf-8")

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        if self.is_world_process_zero():
            self._repository = open_repository(self.args, token, private)
            self.hub_model_id = self._repository.repo_id  # type: ignore[assignment]
            self._uploader = ThreadPoolExecutor(max_workers=1)  # One, so commits keep their order.

    def create_model_card(self, *args: Any, **kwargs: Any) -> None:
        """Save the model with our card, which is made from the run and not from arguments."""
        self.save_model(_internal_call=True)

    def push_to_hub(  # type: ignore[override]
        self,
        commit_message: str | None = None,
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
    ) -> CommitInfo | Future[CommitInfo] | None:
        """Save the model into the output folder, and upload it with an export."""
        if self._repository is None or token:
            self.init_hf_repo(token, private)
        self.save_model(_internal_call=True)
        if not self.is_world_process_zero():
            return None
        staging = _staging()
        write_repository(str(self.args.output_dir), Path(staging.name))
        push = self._push(staging, commit_message or _MESSAGE, revision)
        return push.result() if blocking else push

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """Upload the model as it is now, but with no export, which is slow to make."""
        if not self.is_world_process_zero() or self.args.hub_strategy == HubStrategy.END:
            return
        if self.args.hub_always_push or self._last_push is None or self._last_push.done():
            staging = _staging()  # A copy, as training may remove the checkpoint meanwhile.
            self.write_model(Path(staging.name), finished=False)
            message = f"Upload step {self.state.global_step} of training"
            self._push(staging, message, None).add_done_callback(_warn_of_failure)

    def _finish_current_push(self) -> None:
        if self._last_push:
            self._last_push.exception()  # Waits, and does not raise.

    def _push(
        self, staging: TemporaryDirectory[str], message: str, revision: str | None
    ) -> Future[CommitInfo]:
        """Upload the folder in the background, and then remove it."""
        repository = self._repository
        assert repository is not None
        self.callback_handler.on_push_begin(self.args, self.state, self.control)

        def upload() -> CommitInfo:
            with staging as folder:
                return repository.upload(Path(folder), message, revision or self.args.hub_revision)

        self._last_push = self._uploader.submit(upload)
        return self._last_push


def _staging() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="sgsrl-upload-")


def _warn_of_failure(push: Future[CommitInfo]) -> None:
    if error := push.exception():
        logger.warning("Training goes on, although %s", error)
