"""The English Web Treebank: UD's words and heads, joined to the PropBank release's roles."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any, cast

from ...core.errors import InputError
from ...core.schema import Frame, Record
from ...core.tags import is_predicate_role
from ..columns.blocks import split_blocks
from ..columns.conllu import read_conllu
from ..columns.propbank import parse_propbank
from ..columns.thesis_trees import check_trees
from .download import fetch, find_file, read_members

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

_POS = {"VERB": "VERB", "AUX": "AUX", "NOUN": "NOUN", "PROPN": "NOUN", "ADJ": "ADJ"}
_SKELETON = re.compile(r"[^/]+/data/google/ewt/([^/]+)/00/([^/]+)\.xml\.gold_skel")


def read_ewt(split: str, data_dir: Path | None = None, *, trees: str = "ud") -> list[Record]:
    """Read "train", "dev" or "test", first downloading what `data_dir` lacks.

    A document or sentence on whose length the two halves differ is skipped, and logged.
    """
    if split not in SPLITS:
        raise InputError(f"EWT's splits are {', '.join(SPLITS)}; got {split!r}")
    check_trees(trees)
    sentences = fetch_treebank(data_dir, split, trees)
    skeletons = fetch_skeletons(_SKELETON, PROPBANK_DOCUMENTS, PROPBANK_SHA256, data_dir)
    skipped: Counter[str] = Counter()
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


def ewt_files(split: str, data_dir: Path | None) -> list[Path]:
    return [find_file(name, "ewt", data_dir) for name in (_treebank_name(split), PROPBANK_ARCHIVE)]


def fetch_skeletons(
    names: re.Pattern[str], count: int, sha256: str, data_dir: Path | None
) -> dict[str, bytes]:
    """Read skeletons from PropBank's archive, each under the groups of its name, joined by `-`."""

    def read(path: Path) -> dict[str, bytes] | None:
        # The rest of the 600 MB is other corpora.
        members = islice(read_members(path, names), count)
        skeletons = {"-".join(match.groups()): content for match, content in members}
        return skeletons if skeletons_sha256(skeletons) == sha256 else None

    return fetch(f"{PROPBANK_URL}/{PROPBANK_ARCHIVE}", "ewt", data_dir, read)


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
        lemmas, tags = (cast(Any, sentence).pop(key) for key in ("lemmas", "tags"))
        frames = [_name_predicate(f, sentence["words"], lemmas, tags) for f in labels["frames"]]
        yield sentence | {"constituents": labels["constituents"], "frames": frames}


def _name_predicate(frame: Frame, words: list[str], lemmas: list[str], tags: list[str]) -> Frame:
    """Add UD's lemma, with the particle that PropBank puts in `V` or `C-V`, and its tag."""
    predicate = frame["predicate"]
    names = {}
    # UD gives no lemma to the second half of a word that was typed as two.
    if lemmas[predicate] != "_":
        named = str(frame["sense"]).rpartition(".")[0].split("_")[1:]
        particles = [
            words[position].lower()
            for span in frame["spans"]
            if is_predicate_role(span["role"])
            for position in range(max(span["start"], predicate + 1), span["end"])
            if words[position].lower() in named or tags[position] in ("ADP", "ADV")
        ]
        names["lemma"] = " ".join([lemmas[predicate].lower(), *particles[:1]])
    if tags[predicate] in _POS:
        names["pos"] = _POS[tags[predicate]]
    return cast(Frame, {"predicate": predicate, "sense": frame["sense"], **names, **frame})


def fetch_treebank(data_dir: Path | None, split: str, trees: str) -> list[Record]:
    def read(path: Path) -> list[Record] | None:
        if hashlib.sha256(path.read_bytes()).hexdigest() != UD_SHA256[split]:
            return None
        return [record for _, record in read_conllu(path, trees=trees, tagged=True)]

    return fetch(f"{UD_URL}/{_treebank_name(split)}", "ewt", data_dir, read)


def _treebank_name(split: str) -> str:
    return f"en_ewt-ud-{split}.conllu"
