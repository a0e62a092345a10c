"""Reads some files of a GitHub repository, at a pinned commit."""

import tarfile
from dataclasses import dataclass
from pathlib import Path

from .download import find_file


@dataclass(frozen=True)
class Repository:
    corpus: str
    name: str
    commit: str

    def read(self, data_dir: Path | None) -> dict[str, str]:
        with tarfile.open(find_file(f"{self.corpus}-{self.commit[:7]}.tar.xz", "coreference", data_dir)) as tar:
            return dict(sorted((m.name, tar.extractfile(m).read().decode()) for m in tar if m.isfile()))
