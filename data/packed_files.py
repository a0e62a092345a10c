"""Guards around the libraries that read packed files: workbooks, Parquet and documents."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..core.errors import InputError

MAX_UNPACKED_BYTES = 2_000_000_000


def check_unpacked_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path}: unpacked, it has more than {MAX_UNPACKED_BYTES:,} bytes")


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
