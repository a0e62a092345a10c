"""The English Web Treebank: UD's words and heads, joined to the PropBank release's roles."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any, cast

from ...core.schema import Frame, Record
from ...core.tags import is_predicate_role
from ..columns.blocks import read_blocks
from ..columns.conllu import FRAME_POS, read_conllu
from ..columns.gold_conll import parse_propbank
from .download import fetch, read_members, sha256_of

logger = logging.getLogger(__name__)

SPLITS = ("train", "dev", "test")

UD_URL = "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/r2.16"
UD_FILE = "en_ewt-ud-{split}.conllu"
UD_SHA256 = {
    "train": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
    "dev": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
    "test": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
}
PROPBANK_URL = "https://github.com/propbank/propbank-release/archive"
PROPBANK_ARCHIVE = "4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz"
PROPBANK_DOCUMENTS = 1145
# GitHub may pack an archive differently each time, so this is the `skeletons_sha256` of its files.
PROPBANK_SHA256 = "4152e37017db014b98f783d12c1ee6f790f844573d5a7b8dac758ae4cc580530"

_SKELETON = re.compile(r"[^/]+/data/google/ewt/([^/]+)/00/([^/]+)\.xml\.gold_skel")


def read_ewt(split: str, data_dir: Path | None = None, *, trees: str = "ud") -> list[Record]:
    """Read "train", "dev" or "test", first downloading what `data_dir` lacks.

    A document or sentence is skipped, and logged, if UD and PropBank disagree on its length.
    """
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


def fetch_skeletons(
    names: re.Pattern[str], count: int, sha256: str, data_dir: Path | None
) -> dict[str, bytes]:
    """Return the first `count` files of PropBank's archive whose paths match `names`.

    A skeleton is a file of labels without words. Its key is the match's groups, joined by `-`.
    """

    def read(path: Path) -> dict[str, bytes] | None:
        # We stop early, since the rest of the 600 MB is other corpora.
        members = islice(read_members(path, names), count)
        skeletons = {"-".join(match.groups()): content for match, content in members}
        return skeletons if skeletons_sha256(skeletons) == sha256 else None

    return fetch(f"{PROPBANK_URL}/{PROPBANK_ARCHIVE}", "ewt", data_dir, read)


def skeletons_sha256(skeletons: dict[str, bytes]) -> str:
    return sha256_of(
        b"".join(
            f"{document} {len(content)}\n".encode() + content
            for document, content in sorted(skeletons.items())
        )
    )


def _join(
    sentences: list[Record], skeleton: bytes | None, skipped: Counter[str]
) -> Iterator[Record]:
    """Yield a document's sentences with PropBank's labels, and count what must be skipped."""
    if skeleton is None:
        skipped["document(s) that PropBank lacks"] += 1
        return
    blocks = list(read_blocks(sentences[0]["document"], text=skeleton.decode()))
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
        frames = [
            _name_predicate(frame, sentence["words"], lemmas, tags) for frame in labels["frames"]
        ]
        yield sentence | {"constituents": labels["constituents"], "frames": frames}


def _name_predicate(frame: Frame, words: list[str], lemmas: list[str], tags: list[str]) -> Frame:
    """Add UD's lemma and tag to the frame. The lemma gets the particle that is in `V` or `C-V`."""
    predicate = frame["predicate"]
    names = {}
    # UD gives no lemma to the second half of a word that was typed as two.
    if lemmas[predicate] != "_":
        sense_particles = str(frame["sense"]).rpartition(".")[0].split("_")[1:]
        particles = [
            words[position].lower()
            for span in frame["spans"]
            if is_predicate_role(span["role"])
            for position in range(max(span["start"], predicate + 1), span["end"])
            if words[position].lower() in sense_particles or tags[position] in ("ADP", "ADV")
        ]
        names["lemma"] = " ".join([lemmas[predicate].lower(), *particles[:1]])
    if tags[predicate] in FRAME_POS:
        names["pos"] = FRAME_POS[tags[predicate]]
    return cast(Frame, {"predicate": predicate, "sense": frame["sense"], **names, **frame})


def fetch_treebank(data_dir: Path | None, split: str, trees: str) -> list[Record]:
    """Return UD's sentences, with `lemmas` and `tags` but without frames."""

    def read(path: Path) -> list[Record] | None:
        if sha256_of(path.read_bytes()) != UD_SHA256[split]:
            return None
        return [record for _, record in read_conllu(path, trees=trees, tagged=True)]

    return fetch(f"{UD_URL}/{UD_FILE.format(split=split)}", "ewt", data_dir, read)
