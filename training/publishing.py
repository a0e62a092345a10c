"""The Hub side of `Trainer`: our card, and pushes of a fixed list of files to a private repository.

`Trainer`'s own pushes are public, replace the card, and upload nearly all of the output folder.
"""

import copy
import logging
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CommitInfo
from transformers import Trainer
from transformers.trainer_utils import HubStrategy

from ..hub.card import address_card, write_card
from ..hub.files import copy_published
from ..hub.provenance import Provenance
from ..hub.upload import HubRepository
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import InputError
from ..repository_sgsrl import CARD
from .arguments import SgsrlTrainingArguments

logger = logging.getLogger(__name__)


class PublishingTrainer(Trainer):
    """Set `provenance` and `results` for the card to tell of the data and the figures."""

    args: SgsrlTrainingArguments
    model: SgsrlModel
    processing_class: SgsrlProcessor

    provenance = Provenance()
    results: dict[str, Any] | None = None
    _repository: HubRepository | None = None
    _last_push: Future[CommitInfo] | None = None

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        args = self.args
        if args.hub_strategy not in (HubStrategy.END, HubStrategy.EVERY_SAVE):
            raise InputError(
                "hub_strategy must be every_save or end: a whole checkpoint holds local paths"
            )
        if not self.is_world_process_zero():
            return
        self._repository = HubRepository.open(
            args.hub_model_id or Path(str(args.output_dir)).resolve().name,
            token=token or args.hub_token,
            public=(args.hub_private_repo if private is None else private) is False,
        )
        if args.hub_revision:
            self._repository.create_branch(args.hub_revision)
        self.hub_model_id = self._repository.repo_id  # type: ignore[assignment]
        self._uploader = ThreadPoolExecutor(max_workers=1)  # One, so that commits keep their order.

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
        """Save the model into the output folder, and upload it."""
        if self._repository is None or token:
            self.init_hf_repo(token, private)
        self.save_model(_internal_call=True)
        if not self.is_world_process_zero():
            return None
        push = self._push(Path(str(self.args.output_dir)), commit_message, revision)
        return push.result() if blocking else push

    def push_saved(self, folder: Path) -> None:
        """Upload a saved model with the card that it has, and leave its folder as it is."""
        if self.is_world_process_zero():
            commit = self._push(folder).result()
            logger.info("The model is on the Hub: %s", commit.repo_url)

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        if not self.is_world_process_zero() or self.args.hub_strategy == HubStrategy.END:
            return
        if self.args.hub_always_push or self._last_push is None or self._last_push.done():
            message = f"Upload step {self.state.global_step} of training"
            self._push(Path(checkpoint_folder), message).add_done_callback(_warn_of_failure)

    def _finish_current_push(self) -> None:
        if self._last_push:
            self._last_push.exception()  # Waits, and does not raise.

    def _push(
        self, folder: Path, message: str | None = None, revision: str | None = None
    ) -> Future[CommitInfo]:
        """Upload in the background, from a copy: training may delete a checkpoint meanwhile."""
        repository = self._repository
        assert repository is not None
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        staging = TemporaryDirectory(prefix="sgsrl-upload-")
        card = Path(staging.name, CARD)
        copy_published(folder, card.parent)
        card.write_text(self._addressed(card.read_text(encoding="utf-8")), encoding="utf-8")

        def upload() -> CommitInfo:
            with staging:
                return repository.upload(
                    card.parent, message or "Upload the model", revision or self.args.hub_revision
                )

        self._last_push = self._uploader.submit(upload)
        return self._last_push

    def _save_card(self, draft: Path, *, finished: bool) -> None:
        step = None if finished else self.state.global_step
        # The examples must be the saved model's, so leave out accelerate's mixed precision.
        model = copy.copy(self.model)
        vars(model).pop("forward", None)
        if step is None:
            model.train(False)
        card = write_card(
            model, self.processing_class, self.provenance, self.results or {}, step=step
        )
        (draft / CARD).write_text(self._addressed(card), encoding="utf-8")

    def _addressed(self, card: str) -> str:
        return address_card(card, self.hub_model_id, self.args.hub_space_id)


def _warn_of_failure(push: Future[CommitInfo]) -> None:
    if error := push.exception():
        logger.warning("Training goes on, although %s", error)
