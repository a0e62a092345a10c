"""The sentences to label, streamed from text, tables, documents or a corpus."""

import codecs
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any, cast

from ...core.documents import document_name, split_documents
from ...core.errors import InputError
from ...core.languages.english.language import ENGLISH
from ...core.schema import Located, Record
from ...core.text.language import Language
from ...core.text.sentences import split_sentences
from ...data.detection import format_by_name, has_json_name, kind_by_content
from ...data.doccano import marks_predicate
from ...data.documents import DOCUMENT_FORMATS, read_document
from ...data.jsonl import read_values, records_in
from ...data.offsets import has_offsets
from ...data.sources import checked, read_located
from ...data.tables.text_rows import (
    FlawCounter,
    Place,
    TextRow,
    choose_column,
    no_column,
    read_csv,
    text_row,
)
from ...data.text_files import STANDARD_INPUT, Pieces, display_name, read_pieces
from ...events.rows import as_keys
from .inputs import Input, kind_by_name, list_inputs

# The sentences of a file. None follows each line or row that is a document, so that its answer
# need not wait until the next one arrives.
Items = Iterator[Located | None]


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a source. Without `input_format`, its name decides, or else its first row."""

    input_format: str | None = None
    lines: bool = False  # Each line is a document, and its sentences get its number as `line`.
    text_column: str | None = None
    encoding: str = "utf-8"
    data_dir: Path | None = None
    trees: str = "ud"
    language: Language = ENGLISH

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(f"{self.encoding!r} is not a text encoding") from None


def read_sentences(source: str, **options: Any) -> Iterator[Located]:
    """Yield the sentences of a file, a folder, "-" or a public corpus. Options are `Reading`'s."""
    reading = Reading(**options)
    for file in list_inputs(source, reading.input_format):
        sentences = chain.from_iterable(read_documents(file, reading))
        yield from (located for located in sentences if located[1]["words"])


def read_documents(file: Input, reading: Reading) -> Iterator[Iterable[Located]]:
    """Yield each document's sentences. A table's row without any gives one record with no words."""
    items = _read_file(file, reading)
    for document in split_documents(items, lambda item: item and document_name(item[1])):
        yield filter(None, document)


def _read_file(file: Input, reading: Reading) -> Items:
    source, name = file.name, display_name(file.name)
    named = format_by_name(source)
    # `--input_format text` asks for a page's markup, unless it only chose among a folder's files.
    wants_markup = reading.input_format == "text" and named.is_markup and not file.in_folder
    if named in DOCUMENT_FORMATS and not wants_markup:
        lines = read_document(source, reading.encoding).splitlines(keepends=True)
        return _read_text(enumerate(lines, 1), name, reading)
    if named.kind == "table" and named.text_reader:
        rows = named.read(named.text_reader, Path(source), text_column=reading.text_column)
        return _read_rows(rows, name, reading)
    pieces = read_pieces(source, newline="", encoding=reading.encoding)
    kind, pieces = _choose_kind(source, pieces, reading)
    if kind == "table":
        return _read_rows(read_csv(pieces, name, reading.text_column), name, reading)
    if kind == "corpus":
        return _read_corpus(source, pieces, reading)
    return (_read_json if kind == "json" else _read_text)(pieces, name, reading)


def is_typed(source: str) -> bool:
    """Tell whether a person is typing the source, and so waits for each answer."""
    return source == STANDARD_INPUT and sys.stdin.isatty()


def _choose_kind(source: str, pieces: Pieces, reading: Reading) -> tuple[str, Pieces]:
    """Return "text", "table", "json" or "corpus", and the pieces again from the first one."""
    named = kind_by_name(source)
    if reading.input_format == "text" or (is_typed(source) and not reading.input_format):
        return "text", pieces
    if has_json_name(source):
        return "json", pieces
    if named in ("table", "corpus") and reading.input_format in (None, named):
        return named, pieces
    kind, pieces = kind_by_content(pieces)
    if kind != "json" and (reading.input_format or reading.text_column is not None):
        kind = reading.input_format or "table"
    return kind, pieces


def _read_text(pieces: Pieces, name: str, reading: Reading) -> Items:
    _refuse_unused(name, "text", {"--text_column": reading.text_column is not None})
    for record in (
        _split_lines(pieces, reading.language)
        if reading.lines
        else split_sentences(map(itemgetter(1), pieces), reading.language)
    ):
        yield None if record is None else (name, {"document": name} | record)


def _split_lines(pieces: Pieces, language: Language) -> Iterator[Record | None]:
    """Split each line into sentences on its own. Offsets still count from the start of the text."""
    characters_read = 0

    def line_from(first: tuple[int, str]) -> Iterator[str]:
        """Stop at the line break, so that the line's sentences do not wait for the next line."""
        nonlocal characters_read
        for _, piece in chain([first], pieces):
            characters_read += len(piece)
            yield piece
            if piece.endswith(("\n", "\r")):
                return

    for first in pieces:
        offset = characters_read
        for record in split_sentences(line_from(first), language):
            record["char_start"] += offset
            record["char_end"] += offset
            yield {"line": first[0]} | record
        yield None


def _read_rows(rows: Iterable[TextRow], name: str, reading: Reading) -> Items:
    return chain.from_iterable(_read_row(row, name, reading) for row in rows)


def _read_row(row: TextRow, name: str, reading: Reading) -> Items:
    _refuse_unused(name, "a table", {"--lines": reading.lines})
    (location, number, sheet), has_sentences = row.place, False
    keys = as_keys(row.cells) | {
        "table": name,
        **({"sheet": sheet} if sheet else {}),
        "row": number,
    }
    try:
        for record in split_sentences(row.text, reading.language):
            has_sentences = True
            yield location, cast(Record, {**keys, **record})
    except InputError as error:
        raise InputError(f"{location}: {error}") from None
    if not has_sentences:
        yield location, cast(Record, keys | {"words": [], "frames": []})
    yield None


def _read_json(pieces: Pieces, name: str, reading: Reading) -> Items:
    """Read records as they are, and other objects and strings as the rows of a table."""
    number, column, rows_without_text = 0, None, FlawCounter("no text column, and so no sentences")
    for number, (location, value) in enumerate(read_values(pieces, name), 1):
        if isinstance(value, str):
            yield from _read_row(TextRow(Place(location, number), value, {}), name, reading)
        elif isinstance(value, dict) and (reading.text_column or not _is_record(value)):
            # Some writers leave an empty cell's key out.
            column = choose_column(value, reading.text_column) or column
            if column is None:
                raise no_column(location, list(value), reading.text_column)
            if column not in value:
                rows_without_text.add(Place(location, number))
            yield from _read_row(text_row(Place(location, number), value, column), name, reading)
        else:
            _refuse_unused(name, "a corpus", {"--lines": reading.lines})
            yield from checked(records_in(value, location, reading.language))
    rows_without_text.report()
    if not number:
        raise InputError(f"{name}: there are no records in it")


def _is_record(value: dict[str, Any]) -> bool:
    """Tell a record, or another tool's form of one, from a row of a table of texts."""
    if choose_column(value, None) is None:
        return "words" in value or "sentences" in value or marks_predicate(value)
    has_frames = has_offsets(value) and bool(value["frames"])
    return isinstance(value.get("words"), list) or has_frames or marks_predicate(value)


def _read_corpus(source: str, pieces: Pieces, reading: Reading) -> Iterator[Located]:
    name = display_name(source)
    flags = {"--lines": reading.lines, "--text_column": reading.text_column is not None}
    _refuse_unused(
        name, "a corpus", flags | {"--encoding": codecs.lookup(reading.encoding).name != "utf-8"}
    )
    if source != STANDARD_INPUT and (Path(source).is_file() or kind_by_name(source) == "corpus"):
        yield from read_located(source, data_dir=reading.data_dir, trees=reading.trees)
        return
    # A pipe is copied into a file first, because the column readers open their input twice.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus")
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(piece for _, piece in pieces)
        try:
            for location, record in read_located(path, trees=reading.trees):
                yield location.replace(str(path), name), record
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


def _refuse_unused(name: str, kind: str, flags: dict[str, bool]) -> None:
    for flag, given in flags.items():
        if given:
            raise InputError(f"{name} is read as {kind}, to which {flag} does not apply")
