"""The output formats of prediction, each written a block of records at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TextIO

from ..data.allennlp import to_allennlp
from ..data.jsonl import format_jsonl
from ..data.props import format_props
from ..records_sgsrl import Record
from .display import escape_controls
from .terminal import format_text

FORMATS = ("jsonl", "text", "allennlp", "props", "html")


def format_block(records: Sequence[Record], kind: str, *, colour: bool = False) -> str:
    """Write the records in one of `FORMATS`."""
    match kind:
        case "jsonl":
            return "".join(map(format_jsonl, records))
        case "text":
            return "".join(format_text(record, colour=colour) for record in records)
        case "allennlp":
            return "".join(format_jsonl(to_allennlp(record)) for record in records)
        case "props":
            return "".join(map(format_props, records))
        case "html":
            from .page import render_fragment  # Jinja is slow to import.

            return render_fragment(records)
    raise ValueError(f"the format must be one of {FORMATS}, got {kind!r}")


def write_blocks(file: TextIO, blocks: Iterable[str], kind: str) -> None:
    """Write formatted blocks as they come, inside whatever the format puts around them."""
    before = after = ""
    if kind == "html":
        from .page import page_ends

        before, after = page_ends()
    # The text format has escaped the user's control characters, and may hold colours of its own.
    escape = kind != "text" and file.isatty()
    for block in blocks:
        file.write(before + (escape_controls(block) if escape else block))
        file.flush()
        before = ""
    file.write(before + after)
