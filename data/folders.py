"""Choose the files to read in a folder, so that no sentence is read twice."""

import heapq
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..core.errors import InputError
from ..records_sgsrl import check_record
from .columns.conll2005 import find_parallel
from .detection import format_by_name
from .jsonl import read_jsonl
from .text_files import plain_name

_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation"), "dev"),
    "test": "test",
}


def visible_files(folder: Path) -> list[Path]:
    """List the files in a folder and below it, by path, each once however many links lead to it."""
    found: dict[Path, Path] = {}
    seen = {folder.resolve()}
    waiting = [(False, folder)]  # Whether a link leads there: the other ways come first.
    while waiting:
        is_linked, path = heapq.heappop(waiting)
        if not path.is_dir():
            found.setdefault(Path(os.path.realpath(path)), path)
        elif path == folder or path.resolve() not in seen:
            seen.add(path.resolve())
            # Word and Excel keep a `~$` file beside one that is open.
            for below in (own for own in path.iterdir() if not own.name.startswith((".", "~$"))):
                heapq.heappush(waiting, (is_linked or below.is_symlink(), below))
    return sorted(found.values())


def corpus_files(folder: Path, among: Iterable[Path] | None = None) -> list[Path]:
    """Choose the corpus among a folder's files."""
    files = [
        path
        for path in (visible_files(folder) if among is None else among)
        if format_by_name(path)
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
    splits = {_split(path.relative_to(folder)): path for path in reversed(files)}
    if len(named := [path for split, path in splits.items() if split]) > 1:
        raise InputError(
            f"{folder} holds several splits, such as {named[-1]} and {named[0]}; name one"
        )
    return files


def _split(path: Path) -> str | None:
    """Tell the split by the first word of the path that names one."""
    words = re.findall("[a-z]+", str(path).lower())
    return next((_SPLITS[word] for word in words if word in _SPLITS), None)


def _holds_records(path: Path) -> bool:
    """Tell a part of the corpus from a JSON file that only describes it."""
    with suppress(InputError, StopIteration):
        check_record(next(read_jsonl(path))[1])
        return True
    return False


def _rank(path: Path) -> int:
    """Rank the files that often lie beside a corpus after the corpus itself."""
    name = plain_name(path)
    if name.endswith(".json") and _holds_records(path):
        return 0
    endings = ("_parse_conll", "auto_conll", "_skel", ".json")
    return next((rank for rank, ending in enumerate(endings, 1) if name.endswith(ending)), 0)
