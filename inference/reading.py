"""The sentences to label, streamed from text or from a corpus, in files or on standard input."""

from __future__ import annotations

import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ..data.files import STANDARD_INPUT, display_name, open_text
from ..data.sources import is_corpus, read_located
from ..records_sgsrl import InputError, Record
from ..text_sgsrl import split_sentences

Located = Iterator[tuple[str, Record]]

_HEAD_LINES = 20
_HEAD_CHARACTERS = 4096
_JSON = re.compile(r'\ufeff?\s*(\[\s*)?\{\s*"')
# After any comments, a CoNLL-U row, or a row with the opening of a parse such as (TOP(S(NP*.
_COLUMNS = re.compile(
    r"(#.*\n|[^\S\n]*\n)*(1(-\d+)?(\t[^\t\n]*){9}|.*[ \t]\([A-Z][A-Z0-9(-]{0,99}\*)"
)


def read_sentences(
    source: str,
    *,
    input_format: str | None = None,
    lines: bool = False,
    data_dir: Path | None = None,
) -> Located:
    """Yield each sentence's location and record.

    `input_format` is "text" or "corpus"; without it the name decides, or else the first lines.
    With `lines`, no sentence runs over a line's end, and each has its `line`, from 1.
    """
    if input_format != "text" and (is_corpus(source) or _is_jsonl_stream(source)):
        yield from read_located(source, data_dir=data_dir)
        return
    name = display_name(source)
    with open_text(source, newline="") as text:
        if input_format is None and not is_typed(source):
            head = list(islice(text, _HEAD_LINES))
            text = chain(head, text)
            start = "".join(line[:_HEAD_CHARACTERS] for line in head)
            input_format = "corpus" if _JSON.match(start) or _COLUMNS.match(start) else "text"
        if input_format != "corpus":
            records = _split_lines(text) if lines else split_sentences(text)
            yield from ((name, {"document": name} | record) for record in records)
        elif source != STANDARD_INPUT and Path(source).is_file():
            yield from read_located(source)
        else:
            yield from _read_spooled(text, name)


def check_exists(source: str) -> None:
    """Refuse a missing file now, and not after hours of labelling the files before it."""
    if source != STANDARD_INPUT and not source.startswith("ewt:") and not Path(source).exists():
        raise InputError(f"{source}: there is no such file or folder")


def is_typed(source: str) -> bool:
    """Tell whether a person is typing the source, and so waits for each answer."""
    return source == STANDARD_INPUT and sys.stdin.isatty()


def _is_jsonl_stream(source: str) -> bool:
    peek = getattr(sys.stdin.buffer, "peek", None) if source == STANDARD_INPUT else None
    if peek is None or is_typed(source):
        return False
    return _JSON.match(peek().decode(errors="replace")) is not None


def _read_spooled(text: Iterable[str], name: str) -> Located:
    """Read a corpus from a pipe by way of a file, since the column readers open theirs twice."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus")
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(text)
        try:
            for location, record in read_located(path):
                yield location.replace(str(path), name), record
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


def _split_lines(text: Iterable[str]) -> Iterator[Record]:
    offset = 0
    for number, line in enumerate(text, 1):
        for record in split_sentences(line):
            record["char_start"] += offset
            record["char_end"] += offset
            yield {"line": number} | record
        offset += len(line)
