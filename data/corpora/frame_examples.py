"""The examples in PropBank's frame files, as a corpus. Each has one labelled predicate.

Many quote the Wall Street Journal and OntoNotes, so a model that has learnt from them cannot be
fairly scored on CoNLL-2005 or CoNLL-2012.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from operator import itemgetter
from pathlib import Path
from xml.etree import ElementTree

from ...core.schema import Record, Span
from ...core.text.spelling import spelling
from ...records_sgsrl import check_record
from ..label_errors import refuse_overlaps
from .download import fetch, sha256_of
from .ewt import read_ewt
from .frame_files import read_rolesets, roleset_elements
from .masc import read_masc

logger = logging.getLogger(__name__)

# Version 3.1's examples have no word offsets, so we take them from a later commit.
EXAMPLES_URL = (
    "https://github.com/propbank/propbank-frames/archive/"
    "c66e0ccf28b53f00051b187db83e937b5bee2e32.tar.gz"
)
# GitHub may pack an archive differently each time, so this checksum covers only the rolesets' ids.
EXAMPLES_SHA256 = "c2c7082d7a9ebb1e35e841b695359b8dc10d0c8d62f83fe521491b58c783c50b"
EXAMPLE_COUNT = 23_407  # How many examples the whole archive holds.
# An example that shares this many words in a row with a dev or test split is left out.
SHARED_WORDS = 7

_ROLE = re.compile(r"([CR]-)?(ARG[0-5A]|ARGM-(?!TOP|DSP)[A-Z]{3})")
_QUOTES = {"``": '"', "''": '"', "`": "'"}
_PARTICLES = {"up", "down", "out", "off", "in", "on", "over", "away", "back", "around", "along"}


def read_frame_examples(data_dir: Path | None = None) -> list[Record]:
    """Read the examples whose offsets fit, and whose roleset exists in version 3.1."""
    rolesets = read_rolesets(data_dir)
    held_out = {
        run
        for read in (read_ewt, read_masc)
        for split in ("dev", "test")
        for record in read(split, data_dir)
        for run in _runs(record["words"])
    }
    examples = fetch(EXAMPLES_URL, "frames", data_dir, _read_archive)
    if len(examples) != EXAMPLE_COUNT:
        logger.warning(
            "This copy of PropBank's frame files has %s examples, and the whole has %s: see %s",
            *(f"{len(examples):,}", f"{EXAMPLE_COUNT:,}", EXAMPLES_URL),
        )
    records = [
        record
        for name, sense, element in examples
        if sense in rolesets and (record := parse_example(name, sense, element))
    ]
    return [record for record in records if held_out.isdisjoint(_runs(record["words"]))]


def parse_example(name: str, sense: str, example: ElementTree.Element) -> Record | None:
    """Return the example as a partial record, or None if any part of it is faulty."""
    words = (example.findtext("text") or "").split()
    places = [element.get("relloc", "") for element in example.iterfind("propbank/rel")]
    if len(places) != 1 or any(word.startswith("*") for word in words):
        return None
    try:
        predicate, *others = map(int, places[0].split())
        spans = [_span(argument, words) for argument in example.iterfind("propbank/arg")]
        particles = {*_PARTICLES, *sense.rpartition(".")[0].split("_")[1:]}
        if len(others) > 1 or any(
            other < predicate or words[other] not in particles for other in others
        ):
            return None  # An idiom, or a verb with its auxiliary, has no clear predicate.
        end = predicate + 2 if others == [predicate + 1] else predicate + 1
        spans.append({"role": "V", "start": predicate, "end": end})
        spans += [
            {"role": "C-V", "start": other, "end": other + 1}
            for other in others
            if other != predicate + 1
        ]
        frame = {
            "predicate": predicate,
            "sense": sense,
            "spans": sorted(spans, key=itemgetter("start")),
        }
        plain = [_QUOTES.get(word) or spelling(word) for word in words]
        record = check_record({"id": name, "words": plain, "frames": [frame], "partial": True})
        refuse_overlaps(name, record)
    except (IndexError, ValueError):
        return None
    return record


def _span(argument: ElementTree.Element, words: list[str]) -> Span:
    role = argument.get("type", "").replace("ARGM-PNC", "ARGM-PRP")  # PNC is the old name.
    start, end = int(argument.get("start", "")), int(argument.get("end", "")) + 1
    if not _ROLE.fullmatch(role) or words[start:end] != (argument.text or "").split():
        raise ValueError("the argument's role or offsets are wrong")
    return {"role": role, "start": start, "end": end}


def _read_archive(path: Path) -> list[tuple[str, str, ElementTree.Element]] | None:
    rolesets = list(roleset_elements(path))
    senses = sorted(roleset.get("id", "") for roleset in rolesets)
    if sha256_of(" ".join(senses).encode()) != EXAMPLES_SHA256:
        return None
    return [
        (f"{roleset.get('id')}:{number}", roleset.get("id", ""), example)
        for roleset in rolesets
        for number, example in enumerate(roleset.iter("example"), 1)
    ]


def _runs(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Yield each run of words, without case or punctuation. A shorter sentence is one run."""
    plain = [word.lower() for word in words if any(map(str.isalnum, word))]
    for start in range(max(len(plain) - SHARED_WORDS, 0) + 1):
        yield tuple(plain[start : start + SHARED_WORDS])
