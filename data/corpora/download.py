"""Finds a public corpus's file, or downloads it. A failed download leaves no file behind."""

import gzip
import hashlib
import json
import logging
import lzma
import os
import re
import tarfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar
from zipfile import BadZipFile

from ...core.errors import InputError
from ...core.storage.safe_writing import replace_file

logger = logging.getLogger(__name__)


_Content = TypeVar("_Content")


def fetch(
    url: str,
    corpus: str,
    data_dir: Path | None,
    read: Callable[[Path], _Content | None],
    *,
    name: str | None = None,
    save: Callable[[BinaryIO], None] | None = None,
) -> _Content:
    """Read the URL's file, first downloading it if need be.

    `read` returns the file's content, or None if that is not the pinned version. A file that is
    made from several downloads has a `name` of its own, and a function `save` that writes it.
    """
    path = find_file(name or url.rpartition("/")[2], corpus, data_dir)
    if not path.exists():
        return _download(url, path, read, save)
    if (content := _read_if_intact(path, read)) is None:
        raise InputError(
            f"{path}: the file is damaged or is not the pinned version; "
            "delete it, and it will be downloaded again"
        )
    return content


def find_file(name: str, corpus: str, data_dir: Path | None) -> Path:
    """Return the path where the file is, or else the path where it should be saved.

    We look in `data_dir`, and in a folder with the corpus's name below it or beside it.
    Without `data_dir`, each corpus has a folder in the user's Hugging Face cache.
    """
    if data_dir is None:
        from huggingface_hub import constants

        return Path(constants.HF_ASSETS_CACHE) / "sgsrl" / corpus / name
    folder = Path(data_dir).expanduser()
    paths = [folder / name, folder / corpus / name, folder.resolve().parent / corpus / name]
    return next((path for path in paths if os.path.exists(path)), paths[0])  # noqa: PTH110


def read_members(
    archive: Path | BinaryIO, names: re.Pattern[str], *, compression: str = "gz"
) -> Iterator[tuple[re.Match[str], bytes]]:
    """Stream the files whose names match out of a `.tar.gz` or `.tar.xz`."""
    opened = lzma.open(archive) if compression == "xz" else gzip.open(archive)  # noqa: SIM115
    with opened as stream, tarfile.open(fileobj=stream, mode="r:") as members:
        for member in members:
            match = names.fullmatch(member.name)
            if match and member.isfile() and (file := members.extractfile(member)):
                yield match, file.read()


def save_url(url: str, file: BinaryIO) -> None:
    # `http_get` retries, resumes and checks certificates. It sends no Hub token unless given one.
    from huggingface_hub.file_download import http_get

    http_get(url, file, displayed_filename=url.rpartition("/")[2])


def sha256_of(content: object) -> str:
    """Return the checksum of bytes, or of anything else in its JSON form."""
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return hashlib.sha256(data).hexdigest()


def if_pinned(content: _Content, sha256: str) -> _Content | None:
    """Return the content if it has this checksum, and otherwise None."""
    return content if sha256_of(content) == sha256 else None


def _read_if_intact(path: Path, read: Callable[[Path], _Content | None]) -> _Content | None:
    try:
        return read(path)
    except (tarfile.TarError, gzip.BadGzipFile, BadZipFile, EOFError, lzma.LZMAError, zlib.error):
        return None


def _download(
    url: str,
    path: Path,
    read: Callable[[Path], _Content | None],
    save: Callable[[BinaryIO], None] | None,
) -> _Content:
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    logger.info("Downloading %s to %s", url, path)
    by_hand = f"copy {path} from another machine" if save else f"save that file as {path} yourself"
    advice = f"Run the command again, or {by_hand}"
    try:
        with replace_file(path) as draft:
            with draft.open("wb") as file:
                (save or partial(save_url, url))(file)
            if (content := _read_if_intact(draft, read)) is None:
                raise InputError(f"{url} was cut off or is not the pinned version. {advice}")
    except (OSError, httpx.HTTPError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(f"could not download {url}: {cause}. {advice}") from None
    return content
