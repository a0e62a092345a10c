"""Writes files and folders whole, and never over a run's inputs or over what is not ours."""

import gzip
import hashlib
import io
import json
import os
import re
import shutil
import stat
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeAlias

from ..errors import InputError

AnyPath: TypeAlias = str | os.PathLike[str]

# In a folder: the digest of each file that we put there, which shows that it is still ours.
MANIFEST = ".sgsrl-files"
_DRAFT = ".sgsrl-draft"
_LOCK = ".sgsrl-lock"
_DESCRIPTOR = re.compile(r"/(?:dev|proc/[^/]+(?:/task/\d+)?)/fd/(\d+)")


def check_output(
    output: AnyPath, inputs: Iterable[AnyPath], *, reads: Callable[[Path], bool] = lambda _: True
) -> None:
    """Refuse an output file that is one of the inputs, or that an input folder would give.

    "-" is the standard stream. `reads` says which of a folder's files count as input.
    """
    written = _file_status(output, standard=1)
    name = "standard output" if output == "-" else output
    for source in inputs:
        if is_folder := source != "-" and Path(source).is_dir():
            inside = output != "-" and Path(output).resolve().is_relative_to(Path(source).resolve())
            if inside and reads(Path(output).resolve()):
                raise InputError(
                    f"{name} would be read as part of the input {source}: write it elsewhere"
                )
        if written:
            for path in filter(reads, Path(source).rglob("*")) if is_folder else [source]:
                if (read := _file_status(path, standard=0)) and os.path.samestat(read, written):
                    raise InputError(f"{name} is also an input of this run: write it elsewhere")


def is_stream(path: AnyPath) -> bool:
    """Tell a pipe, a device or an open descriptor, such as /dev/stdout, from a file to replace."""
    path = Path(path)
    return _descriptor(path) is not None or (
        path.exists() and not (path.is_file() or path.is_dir())
    )


def companion(path: AnyPath, kind: str) -> Path:
    """Name a hidden file of ours that goes with the file `path`."""
    path = Path(path).resolve()
    digest = hashlib.sha256(os.fsencode(path.name)).hexdigest()[:8]
    return path.with_name(f".{path.name[:40]}.{digest}.sgsrl-{kind}")


@contextmanager
def lock_output(path: AnyPath, *, folder: bool = False) -> Iterator[None]:
    """Refuse if another run or thread is writing the file or folder. One thread may nest this."""
    from filelock import FileLock, Timeout  # It is slow to import.

    marker = Path(path).resolve() / _LOCK if folder else companion(path, "lock")
    lock = FileLock(marker, timeout=0, is_singleton=True)
    try:
        with blaming(path):
            marker.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire()
    except Timeout:
        raise InputError(f"{path}: another run is writing there") from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            # Removed while held, as filelock takes no lock on a removed file. Windows refuses
            # this, and there filelock removes it.
            with suppress(OSError):
                marker.unlink()
        lock.release()


@contextmanager
def replace_file(path: AnyPath, *, mode: int = 0o666) -> Iterator[Path]:
    """Give a draft to write to, which replaces the file `path` if the block ends well."""
    target = Path(path).resolve()
    if target.is_dir():
        raise InputError(f"{path}: this is a folder, where a file name is needed")
    draft = companion(target, uuid.uuid4().hex[:8])
    with blaming(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600 if target.exists() else mode, exist_ok=False)
    try:
        fresh = draft.stat()
        with blaming(path):
            yield draft
            _settle(draft, like=target.stat() if target.exists() else fresh)
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def open_binary_output(path: AnyPath) -> Iterator[BinaryIO]:
    """Give a file that appears whole or not at all, gzipped if it ends in `.gz`.

    A stream is appended to as the writing goes.
    """
    with ExitStack() as stack:
        file: Any
        if (descriptor := _descriptor(Path(path))) is not None:
            stack.enter_context(blaming(path))
            file = stack.enter_context(os.fdopen(os.dup(descriptor), "wb"))
        elif is_stream(path):
            stack.enter_context(blaming(path))
            file = stack.enter_context(Path(path).open("ab"))
        else:
            file = stack.enter_context(stack.enter_context(replace_file(path)).open("wb"))
        if Path(path).suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile("", "wb", fileobj=file, mtime=0))
        yield file


@contextmanager
def open_output(path: AnyPath) -> Iterator[TextIO]:
    """Give `open_binary_output` as UTF-8 text."""
    # The only text that UTF-8 cannot hold is a lone surrogate; its escape is valid JSON.
    with (
        open_binary_output(path) as binary,
        io.TextIOWrapper(binary, "utf-8", "backslashreplace", "\n") as file,
    ):
        yield file


def own_files(folder: AnyPath) -> set[str]:
    """Name the files that `replace_folder` put in the folder, and nobody has changed since."""
    try:
        digests = dict(json.loads(Path(folder, MANIFEST).read_bytes()))
    except (OSError, TypeError, ValueError):
        return set()
    # A folder can come from anyone, so its list must not lead outside it.
    root = Path(folder).resolve()
    paths = {name: root / name for name in digests}
    return {
        name
        for name, path in paths.items()
        if path.is_file()
        and path.resolve().is_relative_to(root)
        and file_digest(path) == digests[name]
    }


@contextmanager
def replace_folder(
    folder: AnyPath, *, replace: Collection[str] = (), keep: Collection[str] = ()
) -> Iterator[Path]:
    """Give an empty draft folder, whose files take the place of ours if the block ends well.

    Our earlier files go, and all others stay. If one of those has the name of a drafted file, it
    is replaced if named in `replace`, wins if named in `keep`, and is otherwise a refusal.
    The folder itself never moves, since it may be a mount point or the working directory.
    """
    target = Path(folder).resolve()
    work, existed = target / _DRAFT, target.exists()
    try:
        with lock_output(folder, folder=True), blaming(folder):
            if (work / "old").exists():  # A run was killed in its swap; its draft was whole.
                for name in _files(work / "new"):
                    _move(work / "new" / name, target / name)
            shutil.rmtree(work, ignore_errors=True)
            work.mkdir(0o700)
            try:
                (work / "new").mkdir()
                yield work / "new"
                _swap(target, *_prepare(work / "new", target, replace, keep))
            finally:
                if not (work / "old").exists():  # Else it holds what could not be put back.
                    shutil.rmtree(work, ignore_errors=True)
    finally:
        if not existed:
            with suppress(OSError):
                target.rmdir()  # This succeeds only if nothing was written.


def _prepare(
    draft: Path, target: Path, replace: Collection[str], keep: Collection[str]
) -> tuple[list[str], list[str]]:
    """Finish the draft, and name the files that leave the target and those that enter it."""
    ours, entering = own_files(target), []
    (draft / MANIFEST).unlink(missing_ok=True)
    for name in _files(draft):
        path = target / name
        if not os.path.lexists(path) or name in ours or (name in replace and not path.is_dir()):
            entering.append(name)
        elif name in keep or (path.is_file() and file_digest(path) == file_digest(draft / name)):
            (draft / name).unlink()
        else:
            raise InputError(f"{path} is in the way, and sgsrl did not write it: move it first")
    digests = {name: file_digest(draft / name) for name in entering}
    (draft / MANIFEST).write_text(json.dumps(digests, indent=2) + "\n", encoding="utf-8")
    fresh = (draft / MANIFEST).stat()
    entering.append(MANIFEST)
    for name in entering:
        _settle(draft / name, like=(target / name).stat() if (target / name).exists() else fresh)
    return [name for name in sorted({*ours, *entering}) if os.path.lexists(target / name)], entering


def _swap(target: Path, leaving: list[str], entering: list[str]) -> None:
    """Take every old file out before a new one goes in, so that the two never lie together."""
    old, new = target / _DRAFT / "old", target / _DRAFT / "new"
    moves = [(target / name, old / name) for name in leaving]
    moves += [(new / name, target / name) for name in entering]
    old.mkdir()
    begun = []
    try:
        for move in moves:
            begun.append(move)
            _move(*move)
    except BaseException:
        for source, destination in reversed(begun):
            if not os.path.lexists(source):
                _move(destination, source)
        shutil.rmtree(old)
        raise
    shutil.rmtree(old)


def _move(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    source.replace(destination)


def _settle(draft: Path, *, like: os.stat_result) -> None:
    """Put the draft on the disk, where a lack of space shows, and give it its owner and mode."""
    draft.chmod(0o600)
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if hasattr(os, "chown"):
        for owner in ((-1, like.st_gid), (like.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, *owner)
    draft.chmod(stat.S_IMODE(like.st_mode))


@contextmanager
def blaming(path: AnyPath) -> Iterator[None]:
    """Make an error, such as a full disk's, name `path` if it names no file or one of our own."""
    try:
        yield
    except OSError as error:
        if error.errno and (error.filename is None or ".sgsrl-" in str(error.filename)):
            error.filename, error.filename2 = os.fspath(path), None
        raise


def _descriptor(path: Path) -> int | None:
    for _ in range(40):  # As many links as the system follows.
        path = path.parent.resolve() / path.name
        if match := _DESCRIPTOR.fullmatch(path.as_posix()):
            return int(match[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _file_status(path: AnyPath, *, standard: int) -> os.stat_result | None:
    try:
        status = os.fstat(standard) if path == "-" else Path(path).stat()
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _files(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if not p.is_dir())


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
