"""Fetch one file, whole or not at all."""

from __future__ import annotations

import logging
import urllib.request
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path

from ..records_sgsrl import InputError
from .files import atomic_path

logger = logging.getLogger(__name__)


def download(url: str, path: Path, is_intact: Callable[[Path], bool]) -> None:
    """Save the URL as `path`, with a progress bar, provided that `is_intact` accepts it."""
    from tqdm import tqdm

    logger.info("Downloading %s to %s", url, path)
    advice = f"Run the command again, or save that file as {path} yourself"
    try:
        with atomic_path(path) as partial:
            with partial.open("wb") as file, urllib.request.urlopen(url, timeout=60) as response:
                size = response.length
                with tqdm(desc=path.name, total=size, unit="B", unit_scale=True) as progress:
                    while chunk := response.read(1 << 16):
                        progress.update(file.write(chunk))
                received = file.tell()
            if size is not None and received < size:
                raise InputError(f"{url} was cut off after {received} of {size} bytes. {advice}")
            if not is_intact(partial):
                raise InputError(f"{url} was cut off or is not the pinned version. {advice}")
    except (OSError, HTTPException) as error:
        raise InputError(f"could not download {url}: {error}. {advice}") from None
