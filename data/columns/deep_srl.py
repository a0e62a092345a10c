"""deep_srl's lines, one for each predicate: its position, the words, `|||` and their tags."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...core.errors import InputError
from ...core.schema import Frame, Located
from ...core.tags import tags_to_spans
from ..text_files import display_name, read_lines
from .blocks import split_cells

_LINE = re.compile(r"\s*(\d+)\s+(.*\S)\s+\|\|\|\s+((?:O|[BI]-\S+)(?:\s+(?:O|[BI]-\S+))*)\s*")


def is_deep_srl(line: str) -> bool:
    return "|||" in line and _LINE.fullmatch(line) is not None


def read_deep_srl(path: str | Path) -> Iterator[Located]:
    """Yield a record for each run of lines that have the same words and other predicates."""
    held: Located | None = None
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
        listed = [own["predicate"] for own in held[1]["frames"]] if held else []
        if held and (held[1]["words"] != words or frame["predicate"] in listed):
            yield held
            held = None
        held = held or (location, {"words": words, "frames": []})
        held[1]["frames"].append(frame)
    if held:
        yield held
