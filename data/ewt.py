"""The English Web Treebank: UD's words and heads, joined to the PropBank release's roles."""

from __future__ import annotations

import gzip
import hashlib
import logging
import os
import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from ..records_sgsrl import InputError, Record
from .columns import split_blocks
from .conllu import read_conllu
from .download import download
from .propbank import parse_propbank
from .trees import check_trees

logger = logging.getLogger(__name__)

SPLITS = ("train", "dev", "test")

UD_URL = "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/r2.16"
UD_SHA256 = {
    "train": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
    "dev": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
    "test": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
}
PROPBANK_URL = "https://github.com/propbank/propbank-release/archive"
PROPBANK_ARCHIVE = "4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz"
PROPBANK_DOCUMENTS = 1145
# GitHub does not promise the same archive bytes, so this is of the skeletons: `skeletons_sha256`.
PROPBANK_SHA256 = "4152e37017db014b98f783d12c1ee6f790f844573d5a7b8dac758ae4cc580530"

_SKELETON = re.compile(r"[^/]+/data/google/ewt/([^/]+)/00/([^/]+)\.xml\.gold_skel")


def read_ewt(split: str, data_dir: Path | None = None, *, trees: str = "ud") -> list[Record]:
    """Read "train", "dev" or "test", first downloading what `data_dir` lacks.

    A document or sentence on whose length the two halves differ is skipped, and logged.
    """
    if split not in SPLITS:
        raise InputError(f"EWT's splits are {', '.join(SPLITS)}; got {split!r}")
    check_trees(trees)
    folder = default_data_dir() if data_dir is None else Path(data_dir).expanduser()
    treebank = _fetch_treebank(folder, split)
    skeletons = _fetch_skeletons(folder)
    skipped: Counter[str] = Counter()
    sentences = (record for _, record in read_conllu(treebank, trees=trees))
    records = [
        record
        for document, group in groupby(sentences, key=lambda record: record["document"])
        for record in _join(list(group), skeletons.get(document), skipped)
    ]
    logger.info(
        "EWT %s: %d sentences with %d predicates; skipped %s",
        split,
        len(records),
        sum(len(record["frames"]) for record in records),
        ", ".join(f"{count} {reason}" for reason, count in skipped.items()) or "nothing",
    )
    return records


def default_data_dir() -> Path:
    """Give our folder in the user's Hugging Face cache."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE) / "sgsrl" / "ewt"


def skeletons_sha256(skeletons: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for document, content in sorted(skeletons.items()):
        digest.update(f"{document} {len(content)}\n".encode() + content)
    return digest.hexdigest()


def _join(
    sentences: list[Record], skeleton: bytes | None, skipped: Counter[str]
) -> Iterator[Record]:
    if skeleton is None:
        skipped["document(s) that PropBank lacks"] += 1
        return
    lines = enumerate(skeleton.decode().split("\n"), 1)
    blocks = list(split_blocks(sentences[0]["document"], lines))
    if len(blocks) != len(sentences):
        skipped["document(s) whose sentence counts differ"] += 1
        return
    starts_paragraph = False
    for sentence, block in zip(sentences, blocks, strict=True):
        # A skipped sentence hands its paragraph break on to the next.
        starts_paragraph |= sentence.get("paragraph_start", False)
        if len(block.rows) != len(sentence["words"]):
            skipped["sentence(s) whose word counts differ"] += 1
            continue
        if starts_paragraph:
            sentence["paragraph_start"], starts_paragraph = True, False
        labels = parse_propbank(block)
        yield sentence | {"constituents": labels["constituents"], "frames": labels["frames"]}


def _fetch_treebank(folder: Path, split: str) -> Path:
    def is_intact(path: Path) -> bool:
        return hashlib.sha256(path.read_bytes()).hexdigest() == UD_SHA256[split]

    path = folder / f"en_ewt-ud-{split}.conllu"
    _fetch(f"{UD_URL}/{path.name}", path, is_intact)
    return path


def _fetch_skeletons(folder: Path) -> dict[str, bytes]:
    skeletons: dict[str, bytes] = {}

    def is_intact(path: Path) -> bool:
        try:
            skeletons.update(_read_skeletons(path))
        except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error):
            return False
        return skeletons_sha256(skeletons) == PROPBANK_SHA256

    _fetch(f"{PROPBANK_URL}/{PROPBANK_ARCHIVE}", folder / PROPBANK_ARCHIVE, is_intact)
    return skeletons


def _fetch(url: str, path: Path, is_intact: Callable[[Path], bool]) -> None:
    if path.exists():
        if not is_intact(path):
            raise InputError(
                f"{path}: the file is damaged or is not the pinned version; "
                "delete it, and it will be downloaded again"
            )
    elif path.parent.exists() and not os.access(path.parent, os.W_OK):
        raise InputError(f"{path} is missing, and its folder is read-only; it comes from {url}")
    else:
        download(url, path, is_intact)


def _read_skeletons(archive: Path) -> dict[str, bytes]:
    """Stream the EWT skeletons out of the archive, each under UD's name for its document."""
    skeletons = {}
    with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as members:
        for member in members:
            match = _SKELETON.fullmatch(member.name)
            if match and member.isfile() and (file := members.extractfile(member)):
                skeletons[f"{match[1]}-{match[2]}"] = file.read()
            if len(skeletons) == PROPBANK_DOCUMENTS:
                break  # The rest of the 600 MB is other corpora.
    return skeletons
