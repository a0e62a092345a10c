"""Opens a Hub repository for writing, and uploads a folder to it in one commit."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from huggingface_hub import (
    CommitInfo,
    CommitOperation,
    CommitOperationAdd,
    CommitOperationDelete,
    HfApi,
    get_token,
)

from ..layout_sgsrl import GRAPHS, WEIGHTS
from ..records_sgsrl import InputError

logger = logging.getLogger(__name__)

_TOKEN = re.compile(r"\bhf_[\w.-]{16,}|(?<=Bearer )\S+")


@dataclass(frozen=True)
class HubRepository:
    repo_id: str
    # True has the client look its token up for each request, and refresh one that has expired.
    token: str | bool = field(repr=False)

    @classmethod
    def open(cls, name: str, *, token: str | None, public: bool) -> Self:
        """Create the repository if need be, and make sure that an upload to it is allowed."""
        if not (token or get_token()):
            raise InputError(
                "--push_to_hub needs a token that can write: run `hf auth login`, or set HF_TOKEN"
            )
        credential = token or True
        api = HfApi(token=credential)
        with _reported("the Hub did not accept the token, or could not be reached", credential):
            user = api.whoami()["name"]
        repo_id = name if "/" in name else f"{user}/{name}"
        with _reported(f"cannot write to {repo_id} with this token of {user}", credential):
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
        return cls(repo_id, credential)

    def create_branch(self, branch: str) -> None:
        with _reported(f"cannot make the branch {branch} in {self.repo_id}", self.token):
            HfApi(token=self.token).create_branch(self.repo_id, branch=branch, exist_ok=True)

    def upload(self, folder: Path, message: str, revision: str | None) -> CommitInfo:
        """Upload all but the hidden files. If that fails, the repository is as it was."""
        names = sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))
        api = HfApi(token=self.token)
        with _reported(f"the upload to {self.repo_id} failed", self.token):
            # An earlier model's export must not stay beside these weights.
            there = api.list_repo_files(self.repo_id, revision=revision)
            stale = {*GRAPHS, *WEIGHTS.values()}.intersection(there).difference(names)
            changes: list[CommitOperation] = [
                *(CommitOperationAdd(name, folder / name) for name in names),
                *map(CommitOperationDelete, sorted(stale)),
            ]
            return api.create_commit(
                self.repo_id, changes, commit_message=message, revision=revision
            )


@contextmanager
def _reported(problem: str, token: str | bool) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The client's and its transports' errors share no other base.
        cause = " ".join(_TOKEN.sub("[token]", str(error)).split())
        if isinstance(token, str):
            cause = cause.replace(token.strip(), "[token]")
        raise InputError(f"{problem}: {cause}") from None
