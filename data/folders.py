"""Chooses the files to read in a folder, so that no sentence is read twice."""

import heapq
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..core.errors import InputError
from ..records_sgsrl import check_record
from .columns.conll2005 import find_parallel
from .columns.conllu_roles import treebanks_of
from .detection import has_corpus_name
from .jsonl import read_jsonl
from .text_files import plain_name, suffix_of

_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation"), "dev"),
    "test": "test",
}


def visible_files(folder: Path) -> list[Path]:
    """List the files in and below a folder, sorted. A file with several links is listed once."""
    by_real_path: dict[Path, Path] = {}
    seen = {folder.resolve()}
    # Each path waits with whether a link leads to it, so that direct paths are taken first.
    waiting = [(False, folder)]
    while waiting:
        is_linked, path = heapq.heappop(waiting)
        if not path.is_dir():
            by_real_path.setdefault(Path(os.path.realpath(path)), path)
        elif path == folder or path.resolve() not in seen:
            seen.add(path.resolve())
            # Word and Excel keep a `~$` file beside one that is open.
            for child in path.iterdir():
                if not child.name.startswith((".", "~$")):
                    heapq.heappush(waiting, (is_linked or child.is_symlink(), child))
    return sorted(by_real_path.values())


def corpus_files(folder: Path, among: Iterable[Path] | None = None) -> list[Path]:
    """Return the files that make up a folder's corpus, chosen from all of them or from `among`."""
    files = [
        path
        for path in (visible_files(folder) if among is None else among)
        if has_corpus_name(path)
        and not (suffix_of(path) == ".words" and find_parallel(path, "props"))
    ]
    if not files:
        raise InputError(
            f"{folder}: the folder has no corpus files (.jsonl, .json, .props, .conllu, "
            ".conllup, .gold_conll, .conll09 or .conll, gzipped or not)"
        )
    treebanks = {path.resolve() for path in treebanks_of(files)}
    files = [path for path in files if path.resolve() not in treebanks]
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
    """Return the first split, "train", "dev" or "test", that a word of the path names."""
    words = re.findall("[a-z]+", str(path).lower())
    return next((_SPLITS[word] for word in words if word in _SPLITS), None)


def _holds_records(path: Path) -> bool:
    """Tell a part of the corpus from a JSON file that only describes it."""
    with suppress(InputError, StopIteration):
        check_record(next(read_jsonl(path))[1])
        return True
    return False


def _rank(path: Path) -> int:
    """Return 0 for a corpus, and a higher number for the files that often lie beside one."""
    name = plain_name(path)
    if name.endswith(".json") and _holds_records(path):
        return 0
    endings = ("_parse_conll", "auto_conll", "_skel", ".json")
    return next((rank for rank, ending in enumerate(endings, 1) if name.endswith(ending)), 0)
