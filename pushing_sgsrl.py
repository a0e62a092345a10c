"""`push_to_hub` for the model, the processor and the pipeline, private unless told otherwise.

The library's own makes a public repository, and replaces the card.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import HfApi

from .records_sgsrl import InputError

_PUSH_OPTIONS = ("private", "token", "commit_message", "revision", "create_pr")


class Publishable:
    """Goes before a transformers class that has `save_pretrained`."""

    def push_to_hub(
        self, repo_id: str, *, private: bool | None = None, token: Any = None, **commit: Any
    ) -> Any:
        """Upload what `save_pretrained` writes. `commit` is as for `HfApi.upload_folder`."""
        api = HfApi(token=token)
        repo_id = api.create_repo(repo_id, private=private is not False, exist_ok=True).repo_id
        if private is not False and not api.model_info(repo_id).private:
            raise InputError(f"{repo_id} exists and is public: pass private=False to publish there")
        if commit.get("revision") and not commit.get("create_pr"):
            api.create_branch(repo_id, branch=commit["revision"], exist_ok=True)
        with TemporaryDirectory(prefix="sgsrl-upload-") as folder:
            self.save_pretrained(folder)  # type: ignore[attr-defined]
            return api.upload_folder(
                repo_id=repo_id, folder_path=folder, ignore_patterns=".sgsrl-*", **commit
            )

    @contextmanager
    def _then_push(self, folder: str | os.PathLike[str], kwargs: dict[str, Any]) -> Iterator[None]:
        """Take `push_to_hub` and its options out of `save_pretrained`'s, and obey them after it."""
        pushes, repo_id = kwargs.pop("push_to_hub", False), kwargs.pop("repo_id", None)
        options = {name: kwargs.pop(name) for name in _PUSH_OPTIONS if name in kwargs}
        yield
        if pushes:
            self.push_to_hub(repo_id or Path(folder).resolve().name, **options)
