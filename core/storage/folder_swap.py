"""Replaces the files that sgsrl wrote in a folder, all together or not at all.

This is the part of safe writing that `save_pretrained` needs, so every saved model has a copy.
The new files are written to a hidden work folder inside the target, under `new`. The swap then
moves the old files to `old` in the work folder, and the new files into their place.
"""

import hashlib
import json
import os
import shutil
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeAlias

from ..errors import InputError

AnyPath: TypeAlias = str | os.PathLike[str]

# This file lists the digest of each file that sgsrl wrote, to tell those from the user's files.
MANIFEST = ".sgsrl-files"
WORK_PREFIX = ".sgsrl-draft"


@contextmanager
def swap_files(
    folder: AnyPath, *, replace: Collection[str] = (), keep: Collection[str] = ()
) -> Iterator[Path]:
    """Yield an empty draft folder. If the block succeeds, its files are moved into `folder`.

    The files that sgsrl wrote there earlier are removed, and the user's files stay. A user's file
    with the name of a new file raises `InputError`, unless `replace` or `keep` names it.
    The folder itself is never moved, since it may be a mount point or the working directory.
    """
    with making_folder(folder) as target, naming_errors(folder):
        # `old` exists only during a swap. If a swap was killed, its draft was whole, so finish it.
        for work in [old.parent for old in target.glob(f"{WORK_PREFIX}*/old")]:
            for name in _file_names(work / "new"):
                _move(work / "new" / name, target / name)
            shutil.rmtree(work, ignore_errors=True)
        work = Path(mkdtemp(prefix=WORK_PREFIX, dir=target))
        try:
            (work / "new").mkdir()
            yield work / "new"
            _swap(work, *_prepare_swap(work / "new", target, replace, keep))
        finally:
            if not (work / "old").exists():  # Otherwise it holds files that could not be put back.
                shutil.rmtree(work, ignore_errors=True)


@contextmanager
def making_folder(folder: AnyPath) -> Iterator[Path]:
    """Yield the folder's absolute path. A folder that is made here is removed if it stays empty."""
    target = Path(folder).resolve()
    existed = target.exists()
    target.mkdir(parents=True, exist_ok=True)
    try:
        yield target
    finally:
        if not existed:
            with suppress(OSError):
                target.rmdir()


def written_files(folder: AnyPath) -> set[str]:
    """Return the names of the files that sgsrl wrote in the folder, and that are unchanged."""
    try:
        digests = dict(json.loads(Path(folder, MANIFEST).read_bytes()))
    except (OSError, TypeError, ValueError):
        return set()
    # A folder can come from anyone, so a name in its manifest must not lead outside it.
    root = Path(folder).resolve()
    return {
        name
        for name, digest in digests.items()
        if (path := root / name).is_file()
        and path.resolve().is_relative_to(root)
        and file_digest(path) == digest
    }


def _prepare_swap(
    draft: Path, target: Path, replace: Collection[str], keep: Collection[str]
) -> tuple[list[str], list[str]]:
    """Add the manifest to the draft. Return the files that leave the target, and that enter it."""
    earlier, entering = written_files(target), []
    (draft / MANIFEST).unlink(missing_ok=True)
    for name in _file_names(draft):
        path = target / name
        if not os.path.lexists(path) or name in earlier or (name in replace and not path.is_dir()):
            entering.append(name)
        elif name in keep or (path.is_file() and file_digest(path) == file_digest(draft / name)):
            (draft / name).unlink()
        else:
            raise InputError(f"{path} is in the way, and sgsrl did not write it: move it first")
    digests = {name: file_digest(draft / name) for name in entering}
    (draft / MANIFEST).write_text(json.dumps(digests, indent=2) + "\n", encoding="utf-8")
    default_status = (draft / MANIFEST).stat()  # A new file gets this owner and mode.
    entering.append(MANIFEST)
    for name in entering:
        finish_draft(draft / name, target / name, default_status)
    leaving = [name for name in sorted({*earlier, *entering}) if os.path.lexists(target / name)]
    return leaving, entering


def _swap(work: Path, leaving: list[str], entering: list[str]) -> None:
    """Move every old file out before any new one goes in, so that the two are never mixed."""
    target, old, new = work.parent, work / "old", work / "new"
    moves = [(target / name, old / name) for name in leaving]
    moves += [(new / name, target / name) for name in entering]
    old.mkdir()
    try:
        for source, destination in moves:
            _move(source, destination)
    except BaseException:
        for source, destination in reversed(moves):
            if not os.path.lexists(source) and os.path.lexists(destination):
                _move(destination, source)
        shutil.rmtree(old)
        raise
    shutil.rmtree(old)


def _move(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    source.replace(destination)


def _file_names(folder: Path) -> list[str]:
    files = (path for path in folder.rglob("*") if not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in files)


def finish_draft(draft: Path, target: Path, default_status: os.stat_result) -> None:
    """Flush the draft to the disk, and give it the owner and mode of the file that it replaces.

    A full disk may show only in the flush, so this comes before the old file is touched.
    """
    status = target.stat() if target.exists() else default_status
    draft.chmod(0o600)
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if hasattr(os, "chown"):
        # A user may be allowed to set the group but not the owner, so each is tried separately.
        for user, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, user, group)
    draft.chmod(stat.S_IMODE(status.st_mode))


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def naming_errors(path: AnyPath) -> Iterator[None]:
    """Put `path` into any `OSError` that names no file, or that names a hidden file of sgsrl."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or ".sgsrl-" in str(error.filename)):
            error.filename, error.filename2 = os.fspath(path), None
        raise
