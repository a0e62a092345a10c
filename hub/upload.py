"""Opens a Hub repository for writing, and uploads a folder to it in one commit."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from huggingface_hub import CommitInfo, CommitOperationAdd, HfApi, get_token

from ..records_sgsrl import InputError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class HubRepository:
    repo_id: str
    token: str = field(repr=False)

    @classmethod
    def open(cls, name: str, *, token: str | None, public: bool) -> Self:
        """Create the repository if need be, and make sure that an upload to it is allowed."""
        if not (token := token or get_token()):
            raise InputError(
                "--push_to_hub needs a token that can write: run `hf auth login`, or set HF_TOKEN"
            )
        api = HfApi(token=token)
        with _reported("the Hub did not accept the token, or could not be reached", token):
            user = api.whoami()["name"]
        repo_id = name if "/" in name else f"{user}/{name}"
        with _reported(f"cannot write to {repo_id} with this token of {user}", token):
            # This also succeeds for an existing repository that the token can only read.
            api.create_repo(repo_id, private=not public, exist_ok=True)
            api.auth_check(repo_id, write=True)
            is_private = api.model_info(repo_id).private
        if not is_private and not public:
            raise InputError(
                f"{repo_id} exists and is public: pass --hub_private_repo false to publish there, "
                "or choose another --hub_model_id"
            )
        if is_private and public:
            logger.warning("%s exists and stays private: change that in its settings.", repo_id)
        return cls(repo_id, token)

    def create_branch(self, branch: str) -> None:
        with _reported(f"cannot make the branch {branch} in {self.repo_id}", self.token):
            HfApi(token=self.token).create_branch(self.repo_id, branch=branch, exist_ok=True)

    def upload(self, folder: Path, message: str, revision: str | None) -> CommitInfo:
        """Upload every file in `folder`. If that fails, the repository is as it was."""
        files = [CommitOperationAdd(path.name, path) for path in sorted(folder.iterdir())]
        with _reported(f"the upload to {self.repo_id} failed", self.token):
            return HfApi(token=self.token).create_commit(
                self.repo_id, files, commit_message=message, revision=revision
            )


@contextmanager
def _reported(problem: str, token: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The client's and its transports' errors share no other base.
        cause = " ".join(str(error).replace(token.strip(), "[token]").split())
        raise InputError(f"{problem}: {cause}") from None
