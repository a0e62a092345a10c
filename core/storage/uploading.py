"""Uploads to the Hub, privately unless told otherwise.

This replaces the `push_to_hub` of transformers, which makes a public repository and a new card.
"""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from huggingface_hub import HfApi, get_token

from ..errors import InputError
from .model_files import CONFIG, GRAPHS, WEIGHTS

logger = logging.getLogger(__name__)

_PUSH_OPTIONS = ("private", "token", "commit_message", "revision", "create_pr")
_TOKEN = re.compile(r"\bhf_[\w.-]{16,}|(?<=Bearer )\S+")


@dataclass(frozen=True)
class HubRepository:
    repo_id: str
    # With True, the client looks the token up for each request, and refreshes it if it has expired.
    token: str | bool = field(repr=False)

    @classmethod
    def open(cls, name: str, *, token: str | None, public: bool, branch: str | None = None) -> Self:
        """Create the repository if need be, and make sure that an upload to it is allowed."""
        if not (token or get_token()):
            raise InputError(
                "publishing needs a token that can write: run `hf auth login`, or set HF_TOKEN"
            )
        credential = token or True
        api = HfApi(token=credential)
        with _explaining_failure(
            "the Hub did not accept the token, or could not be reached", credential
        ):
            user = api.whoami()["name"]
        repo_id = name if "/" in name else f"{user}/{name}"
        with _explaining_failure(
            f"cannot write to {repo_id} with this token of {user}", credential
        ):
            # This also succeeds for an existing repository that the token can only read.
            api.create_repo(repo_id, private=not public, exist_ok=True)
            api.auth_check(repo_id, write=True)
            is_private = api.model_info(repo_id).private
        if not is_private and not public:
            raise InputError(
                f"{repo_id} exists and is public: choose another name or, to publish there, "
                "pass --hub_private_repo false, or private=False in Python"
            )
        if is_private and public:
            logger.warning("%s exists and stays private: change that in its settings.", repo_id)
        if branch:
            with _explaining_failure(f"cannot make the branch {branch} in {repo_id}", credential):
                api.create_branch(repo_id, branch=branch, exist_ok=True)
        return cls(repo_id, credential)

    def upload(self, folder: Path, **commit: Any) -> Any:
        """Upload all but the hidden files, in one commit. `commit` is as for `upload_folder`."""
        # An earlier model's export and code must not stay beside these weights.
        stale = [*GRAPHS, *WEIGHTS.values(), "*_sgsrl.py"] if (folder / CONFIG).exists() else None
        with _explaining_failure(f"the upload to {self.repo_id} failed", self.token):
            return HfApi(token=self.token).upload_folder(
                repo_id=self.repo_id,
                folder_path=folder,
                ignore_patterns=".*",
                delete_patterns=stale,
                **commit,
            )


class Publishable:
    """A mixin that gives `push_to_hub`. List it before the transformers class among the bases."""

    def push_to_hub(
        self, repo_id: str, *, private: bool | None = None, token: Any = None, **commit: Any
    ) -> Any:
        """Upload what `save_pretrained` writes. `commit` is as for `HfApi.upload_folder`."""
        branch = None if commit.get("create_pr") else commit.get("revision")
        repository = HubRepository.open(
            repo_id, token=token, public=private is False, branch=branch
        )
        with TemporaryDirectory(prefix="sgsrl-upload-") as folder:
            self.save_pretrained(folder)  # type: ignore[attr-defined]
            return repository.upload(Path(folder), **commit)

    @contextmanager
    def _then_push(self, folder: str | os.PathLike[str], kwargs: dict[str, Any]) -> Iterator[None]:
        """Take the upload options out of `save_pretrained`'s `kwargs`, and upload after saving."""
        should_push, repo_id = kwargs.pop("push_to_hub", False), kwargs.pop("repo_id", None)
        options = {name: kwargs.pop(name) for name in _PUSH_OPTIONS if name in kwargs}
        yield
        if should_push:
            self.push_to_hub(repo_id or Path(folder).resolve().name, **options)


@contextmanager
def _explaining_failure(problem: str, token: str | bool) -> Iterator[None]:
    """Turn any error into an `InputError` that states the problem and shows no token."""
    try:
        yield
    except Exception as error:  # The client and its HTTP library have no common error class.
        cause = " ".join(_TOKEN.sub("[token]", str(error)).split())
        if isinstance(token, str):
            cause = cause.replace(token.strip(), "[token]")
        raise InputError(f"{problem}: {cause}") from None
