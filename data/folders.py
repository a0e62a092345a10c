"""Choose the files to read in a folder, so that no sentence is read twice."""

from __future__ import annotations

import glob
import logging
from pathlib import Path

from ..records_sgsrl import InputError
from .conll2005 import find_parallel
from .files import plain_name
from .formats import format_by_name

logger = logging.getLogger(__name__)


def corpus_files(folder: Path) -> list[Path]:
    """List the corpus files in a folder and those below it, by path. Hidden ones are left out."""
    # Unlike `Path.rglob`, this follows links to folders and passes over hidden names.
    below = glob.glob("**/*", root_dir=folder, recursive=True)  # noqa: PTH207
    files = [
        path
        for path in sorted(folder / name for name in below if format_by_name(name))
        if not path.is_dir()
        and not (format_by_name(path) == "words" and find_parallel(path, "props"))
    ]
    if not files:
        raise InputError(
            f"{folder}: the folder has no corpus files (.jsonl, .json, .props, .conllu, "
            ".gold_conll or .conll, gzipped or not)"
        )
    best = min(map(_rank, files))
    files = [path for path in files if _rank(path) == best]

    seen: dict[Path, Path] = {}
    for path in files:
        name = plain_name(path)
        stem = name if name in ("test.wsj", "test.brown") else Path(name).stem
        first = seen.setdefault(path.with_name(stem), path)
        if first != path:
            raise InputError(f"{first} and {path} look like two forms of one corpus; name one")
    names = {part.lower() for path in files for part in path.relative_to(folder).parts[:-1]}
    if "train" in names and names & {"dev", "devel", "development", "test"}:
        logger.warning("%s holds several splits, and all of them are being read", folder)
    return files


def _rank(path: Path) -> int:
    """Rank the files that often lie beside a corpus after the corpus itself."""
    name = plain_name(path)
    endings = ("_parse_conll", "auto_conll", "_skel", ".json")
    return next((rank for rank, ending in enumerate(endings, 1) if name.endswith(ending)), 0)
