"""deep_srl's lines, one for each predicate: its position, the words, `|||` and their tags."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...core.errors import InputError
from ...core.schema import Frame, Located, Record
from ...core.tags import tags_to_spans
from ..text_files import display_name, read_lines
from .blocks import split_cells

_LINE = re.compile(r"\s*(\d+)\s+(.*\S)\s+\|\|\|\s+((?:O|[BI]-\S+)(?:\s+(?:O|[BI]-\S+))*)\s*")


def is_deep_srl(line: str) -> bool:
    return "|||" in line and _LINE.fullmatch(line) is not None


def read_deep_srl(path: str | Path) -> Iterator[Located]:
    """Yield a record for each run of lines that have the same words and different predicates."""
    record: Record = {"words": [], "frames": []}  # The next line may add a frame to it.
    first_location = ""
    for number, line in read_lines(path):
        if not (line := line.lstrip("\ufeff").strip()) or line.startswith("#"):
            continue
        location = f"{display_name(path)}, line {number}"
        if not (match := _LINE.fullmatch(line)):
            raise InputError(f"{location}: expected a position, the words, ||| and their BIO tags")
        words, tags = split_cells(match[2]), match[3].split()
        if len(words) != len(tags):
            raise InputError(f"{location}: there are {len(tags)} tags for {len(words)} words")
        frame: Frame = {"predicate": int(match[1]), "spans": tags_to_spans(tags)}
        is_repeated = any(other["predicate"] == frame["predicate"] for other in record["frames"])
        if record["words"] != words or is_repeated:
            if record["frames"]:
                yield first_location, record
            first_location, record = location, {"words": words, "frames": []}
        record["frames"].append(frame)
    if record["frames"]:
        yield first_location, record
