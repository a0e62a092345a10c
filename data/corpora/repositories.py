"""Downloads the files that we need of a GitHub repository, and keeps them as one archive."""

import io
import re
import tarfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from .download import fetch, if_pinned, read_members, save_url

GITHUB_URL = "https://github.com"
RAW_URL = "https://raw.githubusercontent.com"
FOLDER = "coreference"


@dataclass(frozen=True)
class Repository:
    """Some files of a repository at a pinned commit."""

    corpus: str
    name: str
    commit: str
    # A pattern for the paths of the files, and the checksum of what `read` returns.
    paths: str
    sha256: str
    # Lists the paths, given a function that downloads one. Without it, the whole repository is
    # downloaded, which suits only a small one.
    list_paths: Callable[[Callable[[str], bytes]], Iterable[str]] | None = None

    @property
    def archive(self) -> str:
        return f"{self.corpus}-{self.commit[:7]}.tar.xz"

    def read(self, data_dir: Path | None) -> dict[str, str]:
        """Return each file's text by its path, first downloading the files if need be."""
        url = f"{GITHUB_URL}/{self.name}/tree/{self.commit}"
        return fetch(url, FOLDER, data_dir, self._unpack, name=self.archive, save=self._pack)

    def _unpack(self, path: Path) -> dict[str, str] | None:
        members = read_members(path, re.compile(self.paths), compression="xz")
        files = {match[0]: content.decode(errors="replace") for match, content in members}
        return if_pinned(dict(sorted(files.items())), self.sha256)

    def _pack(self, file: BinaryIO) -> None:
        with tarfile.open(fileobj=file, mode="w:xz", preset=1) as archive:
            for path, content in self._download():
                member = tarfile.TarInfo(path)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))

    def _download(self) -> Iterable[tuple[str, bytes]]:
        if self.list_paths is None:
            packed = _get(f"{GITHUB_URL}/{self.name}/archive/{self.commit}.tar.gz")
            members = read_members(io.BytesIO(packed), re.compile(f"[^/]+/({self.paths})"))
            return ((match[1], content) for match, content in members)

        def get(path: str) -> bytes:
            return _get(f"{RAW_URL}/{self.name}/{self.commit}/{path}")

        return ((path, get(path)) for path in self.list_paths(get))


def _get(url: str) -> bytes:
    content = io.BytesIO()
    save_url(url, content)
    return content.getvalue()
