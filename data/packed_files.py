"""Guards around the libraries that read packed files: workbooks, Parquet and documents."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..core.errors import InputError


def check_unpacked_size(
    path: Path, limit: int, what: str, counts: Callable[[str], bool] = lambda _: True
) -> None:
    """Refuse an archive if the members that `counts` chooses would unpack to over `limit` bytes.

    The sizes in the archive's index can be trusted, because zipfile never unpacks more than them.
    """
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist() if counts(member.filename))
    if size > limit:
        raise InputError(f"{path}: unpacked, {what} may have {limit:,} bytes, and there are more")


@contextmanager
def refusing_damage(path: Path, kind: str) -> Iterator[None]:
    """Turn a library's failure into a message. On a damaged file it may raise anything."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0][:200]
        raise InputError(
            f"{path}: this cannot be read as {kind}; it may be damaged or locked "
            f"({cause or type(error).__name__})"
        ) from error
