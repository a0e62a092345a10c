"""Guards a run's output: it appears whole, replaces no input, and has one writer at a time."""

import gzip
import hashlib
import io
import os
import re
import shutil
import stat
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from ..errors import InputError
from .folder_swap import (
    WORK_PREFIX,
    AnyPath,
    finish_draft,
    making_folder,
    naming_errors,
    swap_files,
)

_DESCRIPTOR = re.compile(r"/(?:dev|proc/[^/]+(?:/task/\d+)?)/fd/(\d+)")


def check_output(
    output: AnyPath, inputs: Iterable[AnyPath], *, reads: Callable[[Path], bool] = lambda _: True
) -> None:
    """Refuse an output file that is one of the inputs, or that lies among an input folder's files.

    "-" stands for standard input or output. `reads` tells which files of a folder are input.
    """
    output_status = _file_status(output, standard_descriptor=1)
    name = "standard output" if output == "-" else output
    for source in inputs:
        if is_folder := source != "-" and Path(source).is_dir():
            inside = output != "-" and Path(output).resolve().is_relative_to(Path(source).resolve())
            if inside and reads(Path(output).resolve()):
                raise InputError(
                    f"{name} would be read as part of the input {source}: write it elsewhere"
                )
        if output_status:
            for path in filter(reads, Path(source).rglob("*")) if is_folder else [source]:
                input_status = _file_status(path, standard_descriptor=0)
                if input_status and os.path.samestat(input_status, output_status):
                    raise InputError(f"{name} is also an input of this run: write it elsewhere")


def is_stream(path: AnyPath) -> bool:
    """Tell whether the path is a pipe, a device, or an open descriptor such as /dev/stdout."""
    path = Path(path)
    return _descriptor(path) is not None or (
        path.exists() and not (path.is_file() or path.is_dir())
    )


def companion(path: AnyPath, kind: str) -> Path:
    """Return the path of a hidden file beside `path`, such as its lock or its journal."""
    path = Path(path).resolve()
    digest = hashlib.sha256(os.fsencode(path.name)).hexdigest()[:8]
    return path.with_name(f".{path.name[:40]}.{digest}.sgsrl-{kind}")


@contextmanager
def lock_output(path: AnyPath, *, folder: bool = False) -> Iterator[None]:
    """Lock the file or folder, or raise `InputError` if another run or thread has locked it.

    The thread that holds the lock may take it again.
    """
    from filelock import FileLock, Timeout  # It is slow to import.

    lock_file = Path(path).resolve() / ".sgsrl-lock" if folder else companion(path, "lock")
    lock = FileLock(lock_file, timeout=0, is_singleton=True)
    try:
        with naming_errors(path):
            lock.acquire()  # This also makes the folder.
    except Timeout:
        raise InputError(f"{path}: another run is writing there") from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            # The file is removed before its release, so no other run can be holding it.
            # Windows refuses to remove an open file, and there filelock removes it afterwards.
            with suppress(OSError):
                lock_file.unlink()
        lock.release()


@contextmanager
def replace_file(path: AnyPath, *, mode: int = 0o666) -> Iterator[Path]:
    """Yield a draft file to write to. If the block succeeds, the draft replaces `path`."""
    target = Path(path).resolve()
    if target.is_dir():
        raise InputError(f"{path}: this is a folder, where a file name is needed")
    draft = companion(target, uuid.uuid4().hex[:8])
    with naming_errors(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        # The existing file may be private, so nobody else may read its replacement meanwhile.
        draft.touch(0o600 if target.exists() else mode, exist_ok=False)
        try:
            default_status = draft.stat()
            yield draft
            finish_draft(draft, target, default_status)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def open_binary_output(path: AnyPath) -> Iterator[BinaryIO]:
    """Yield an open file that appears whole or not at all, gzipped if it ends in `.gz`.

    A stream cannot be replaced, so it is appended to directly.
    """
    with ExitStack() as stack:
        file: Any
        if is_stream(path):
            stack.enter_context(naming_errors(path))
            descriptor = _descriptor(Path(path))
            file = stack.enter_context(
                Path(path).open("ab") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")  # noqa: SIM115
            )
        else:
            file = stack.enter_context(stack.enter_context(replace_file(path)).open("wb"))
        if Path(path).suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile("", "wb", fileobj=file, mtime=0))
        yield file


@contextmanager
def open_output(path: AnyPath) -> Iterator[TextIO]:
    """Yield the file of `open_binary_output`, opened for UTF-8 text."""
    # The only text that UTF-8 cannot hold is a lone surrogate; its escape is valid JSON.
    with (
        open_binary_output(path) as binary,
        io.TextIOWrapper(binary, "utf-8", "backslashreplace", "\n") as file,
    ):
        yield file


@contextmanager
def replace_folder(
    folder: AnyPath, *, replace: Collection[str] = (), keep: Collection[str] = ()
) -> Iterator[Path]:
    """Do as `swap_files` does, while other runs are locked out of the folder."""
    with (
        making_folder(folder) as target,
        lock_output(folder, folder=True),
        swap_files(folder, replace=replace, keep=keep) as draft,
    ):
        for abandoned in set(target.glob(f"{WORK_PREFIX}*")) - {draft.parent}:
            shutil.rmtree(abandoned, ignore_errors=True)  # A killed run left it behind.
        yield draft


def _descriptor(path: Path) -> int | None:
    """Return the number of the open descriptor that the path leads to, if it leads to one."""
    for _ in range(40):  # Linux follows at most this many links.
        path = path.parent.resolve() / path.name
        if match := _DESCRIPTOR.fullmatch(path.as_posix()):
            return int(match[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _file_status(path: AnyPath, *, standard_descriptor: int) -> os.stat_result | None:
    """Return the status of a regular file, or None for anything else."""
    try:
        status = os.fstat(standard_descriptor) if path == "-" else Path(path).stat()
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None
