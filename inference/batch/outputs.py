"""Chooses a command's output, and writes the formats that show or count frames."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...core.errors import InputError
from ...core.schema import Located
from ...core.storage.safe_writing import is_stream, open_binary_output
from ...data.detection import output_format
from ...data.formats import FORMATS, resolve
from ...data.output import Output
from ...data.tables.table_writing import write_rows
from ...data.text_files import suffix_of
from ...events.counts import RANKING_COLUMNS, EventCounts


def choose_output(
    name: str | None,
    format_name: str | None,
    inputs: Sequence[str | Path],
    *,
    on_terminal: str = "jsonl",
) -> Output:
    """Return the output in the format that is asked for, or else in the one that its name says."""
    path = None if name in (None, "-") else Path(str(name))
    if path and path.is_dir():
        raise InputError(f"{path}: this is a folder, where a file name is needed")
    default = on_terminal if sys.stdout.isatty() else "jsonl"
    asked = output_format(path) if path and not format_name else FORMATS[format_name or default]
    saved = FORMATS[_table_format(path, asked.saved_as)] if asked.saved_as else asked
    rows = asked.name if asked.saved_as else None
    output = Output(path=path, format=saved.name, rows=rows, inputs=inputs)
    if saved.check:
        resolve(saved.check)(output)
    if saved.writer:  # A formatter only makes text, so the extra is its reader's alone.
        saved.require_extra()
    if saved.needs_file and (path is None or path.suffix.lower() == ".gz"):
        raise InputError(
            f"{saved.description} needs an --output, such as out{saved.endings[0]}, without .gz"
        )
    return output


def _table_format(path: Path | None, choices: Sequence[str]) -> str:
    """Return the one of `choices` that the name ends in, or the first if it has no ending."""
    suffix = suffix_of(path) if path and not is_stream(path) else ""
    if suffix and suffix[1:] not in choices:
        endings = ", ".join(f".{choice}" for choice in choices)
        raise InputError(f"{path}: end this table's name in {endings}")
    return suffix[1:] or choices[0]


def as_page(sentences: Iterable[Located]) -> Iterator[str]:
    from ...pages.frames_page import page_ends, render_fragment  # Jinja is slow to import.

    before, after = page_ends()
    yield before
    yield from (render_fragment([record]) for _, record in sentences)
    yield after


def write_for_reading(output: Output, sentences: Iterable[Located]) -> None:
    """Write the frames as text for a person, in colour on a terminal."""
    from ...pages.terminal import format_text

    colour = output.is_terminal and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    output.write_text(
        lambda written: (format_text(record, colour=colour) for _, record in written),
        sentences,
        escape=False,  # `format_text` escapes the user's text itself, and its colours must stay.
    )


def write_ranking(output: Output, sentences: Iterable[Located]) -> None:
    rows = [RANKING_COLUMNS, *EventCounts(record for _, record in sentences).ranking()]
    write_rows(output, rows, is_ascii=str(rows).isascii())


def write_graph(output: Output, sentences: Iterable[Located]) -> None:
    counts = EventCounts(record for _, record in sentences)
    with open_binary_output(output.file_path) as file:
        counts.write_graph(file, output.format)
