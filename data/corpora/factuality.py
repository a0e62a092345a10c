"""People's judgments of whether events happened: It Happened, on EWT, and MegaVeridicality."""

import csv
import io
import logging
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from ...core.languages.english.words import split_words
from ...core.schema import Frame, Record
from .download import fetch, if_pinned, read_members
from .ewt import fetch_treebank, read_ewt

logger = logging.getLogger(__name__)

IT_HAPPENED_URL = (
    "https://raw.githubusercontent.com/decompositional-semantics-initiative/"
    "decompositional-semantics-initiative.github.io/66e2685547d12e1e37cb04904641e811f87a550f/"
    "projects/factuality/factuality_eng_udewt.tar.gz"
)
MEGA_URL = (
    "https://raw.githubusercontent.com/MegaAttitude/megaattitude.github.io/"
    "d4f8450b07a056f30a794b03be840259c5aba031/projects/mega-veridicality/mega-veridicality-v2.1.zip"
)
# Each checksum covers only the table that we read from the archive.
IT_HAPPENED_SHA256 = "379382993b0c95aa684a4e87fddc806a3dfc549778710fff8ccf1cac85fffc05"
MEGA_SHA256 = "ce2b577cd743c1daf90aa87c7e323e49a0a66fc7f8731774cd02767e362c1ee2"

_JUDGMENTS = re.compile(r"(?:.*/)?it-happened_eng_ud1\.2_07092017\.tsv")
# We read the raw ratings, since the normalized table gives a sentence and its negation one value.
_RATINGS = "mega-veridicality-v2.1/mega-veridicality-v2.1.tsv"
_MAX_CONFIDENCE = 4  # It Happened's raters gave a confidence from 0 to 4.
_ANSWERS = {"no": 0.0, "maybe": 0.5, "yes": 1.0}
_MIN_ACCEPTABILITY = 3.5  # Raters scored each sentence from 1 to 7.
_MIN_DISTANCE_FROM_MAYBE = 0.25  # A mean answer that is nearer to `maybe` is unclear.
_EMBEDDED_VERBS = ("do", "have", "happen", "happened")


def read_it_happened(
    split: str, data_dir: Path | None = None, *, trees: str = "ud"
) -> list[Record]:
    """Read a split of EWT, with `happened` on the frames that were judged.

    If a judged word has no frame, as `nurse` in `Jo is a nurse`, its copula gets the judgment.
    """
    records = read_ewt(split, data_dir, trees=trees)
    sentences = fetch_treebank(data_dir, split, "ud")
    judged = _judgments(split, data_dir)
    by_id = {record["id"]: record for record in records}
    placed = 0
    for (number, word, lemma), happened in judged.items():
        # The numbers are those of UD 1.2. A few sentences have been added or removed since then.
        candidates = (
            sentences[index]
            for index in (number, number - 1, number + 1)
            if 0 <= index < len(sentences)
        )
        sentence = next(
            (candidate for candidate in candidates if _has_lemma(candidate, word, lemma)), None
        )
        if sentence and sentence["id"] in by_id:
            frames = {frame["predicate"]: frame for frame in by_id[sentence["id"]]["frames"]}
            arcs = enumerate(zip(sentence["heads"], sentence.get("relations", []), strict=False))
            copulas = [child for child, arc in arcs if arc == (word + 1, "cop") and child in frames]
            predicates = [word, *copulas] if word in frames else copulas
            # An adjective and its copula describe one state, which a score must count only once.
            for position in predicates if split == "train" else predicates[:1]:
                frames[position]["happened"] = round(happened, 4)
            placed += bool(predicates)
    logger.info(
        "It Happened %s: %d of %d judged predicates have a frame", split, placed, len(judged)
    )
    return records


def read_megaveridicality(data_dir: Path | None = None) -> list[Record]:
    """Read sentences such as `Someone failed to do a particular thing`, with `happened` on `do`.

    Only natural sentences with a clear answer are kept: `maybe` does not mean a chance of one half.
    """
    answers = defaultdict(list)
    for row in _fetch_rows(MEGA_URL, MEGA_SHA256, _unzip_ratings, data_dir):
        is_usable = row["conditional"] == "False" and row["nativeenglish"] == "True"
        if is_usable and row["veridicality"] in _ANSWERS and row["acceptability"].isdecimal():
            text = row["sentence"].replace("\\", "").removesuffix(".") + "."
            answers[text].append((_ANSWERS[row["veridicality"]], int(row["acceptability"])))
    records: list[Record] = []
    for number, (text, pairs) in enumerate(answers.items(), 1):
        happened, acceptability = map(fmean, zip(*pairs, strict=True))
        words = [text[start:end] for start, end in split_words(text)]
        embedded = [position for position, word in enumerate(words) if word in _EMBEDDED_VERBS]
        if (
            embedded
            and acceptability >= _MIN_ACCEPTABILITY
            and abs(happened - 0.5) >= _MIN_DISTANCE_FROM_MAYBE
        ):
            frame: Frame = {"predicate": embedded[-1], "happened": round(happened, 4)}
            records.append({"id": str(number), "words": words, "frames": [frame], "partial": True})
    return records


def _judgments(split: str, data_dir: Path | None) -> dict[tuple[int, int, str], float]:
    """Return mean judgments by sentence number, word position and lemma. Numbers start at 0."""
    signed = defaultdict(list)
    for row in _fetch_rows(IT_HAPPENED_URL, IT_HAPPENED_SHA256, _untar_judgments, data_dir):
        if row["Split"] == split and row["Keep"] == "True" and row["Confidence"].isdecimal():
            place = int(row["Sentence.ID"].split()[1]) - 1, int(row["Pred.Token"]) - 1
            sign = 1 if row["Happened"] == "true" else -1
            signed[*place, row["Pred.Lemma"].lower()].append(sign * int(row["Confidence"]))
    return {key: (fmean(values) / _MAX_CONFIDENCE + 1) / 2 for key, values in signed.items()}


def _has_lemma(sentence: Any, word: int, lemma: str) -> bool:
    names = sentence["lemmas"][word : word + 1] + sentence["words"][word : word + 1]
    return lemma in map(str.lower, names)


def _fetch_rows(
    url: str, sha256: str, unpack: Callable[[Path], bytes], data_dir: Path | None
) -> Iterator[dict[str, str]]:
    """Read the tab-separated table that `unpack` takes out of the URL's archive."""
    table = fetch(url, "factuality", data_dir, lambda path: if_pinned(unpack(path), sha256))
    return csv.DictReader(io.StringIO(table.decode()), delimiter="\t", quoting=csv.QUOTE_NONE)


def _unzip_ratings(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        return archive.read(_RATINGS) if _RATINGS in archive.namelist() else b""


def _untar_judgments(path: Path) -> bytes:
    return b"".join(content for _, content in read_members(path, _JUDGMENTS))
