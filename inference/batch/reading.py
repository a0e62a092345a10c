"""The sentences to label, streamed from text, tables, documents or a corpus."""

import codecs
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeAlias, cast

from ...core.errors import InputError
from ...core.languages.english.language import ENGLISH
from ...core.schema import Located, Record
from ...core.text.language import Language
from ...core.text.sentences import split_sentences
from ...data.columns.blocks import split_cells
from ...data.columns.brackets import parse_cell
from ...data.detection import format_by_name, format_of_row, is_row
from ...data.documents import DOCUMENTS, PAGES, read_document
from ...data.jsonl import read_values, records_in
from ...data.offsets import has_offsets
from ...data.sources import checked, read_located
from ...data.tables.text_rows import (
    Oddities,
    Place,
    TextRow,
    choose_column,
    no_column,
    read_csv,
    text_row,
)
from ...data.text_files import STANDARD_INPUT, display_name, read_pieces
from ...events.rows import as_keys
from ...extras import require
from .inputs import Input, kind_by_name, list_inputs, suffix_of

Pieces: TypeAlias = Iterator[tuple[int, str]]

_HEAD_PIECES = 200
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
# An object's first key, or a list of strings, whose first may be longer than what is looked at.
_JSON = re.compile(
    rf'(\[\s*)?\{{\s*{_STRING}\s*:|\[\s*({_STRING}\s*(,\s*("|$)|\]?$)|"[^"]{{9999}})'
)
# Where a row of each format has its parse bit.
_PARSE_COLUMN = {"conll2005": 2, "conll2012": 5}


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a source. Without `input_format`, its name decides, or else its first row."""

    input_format: str | None = None
    lines: bool = False  # No sentence runs over a line's end, and each has its `line`, from 1.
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
        yield from (located for located in read_file(file, reading) if located[1]["words"])


def read_file(file: Input, reading: Reading) -> Iterator[Located]:
    """Yield each sentence. A table's row that has none gives one record without `words`."""
    source = file.name
    name, suffix = display_name(source), suffix_of(source)
    is_as_typed = reading.input_format == "text" and suffix in PAGES and not file.in_folder
    if suffix in DOCUMENTS and not is_as_typed:
        yield from _read_text(read_document(Path(source), reading.encoding), name, reading)
        return
    if suffix in (".xlsx", ".xlsm", ".parquet"):
        yield from _read_rows(_read_packed(Path(source), reading.text_column), name, reading)
        return
    pieces = read_pieces(source, newline="", encoding=reading.encoding)
    kind, pieces = _tell_kind(source, pieces, reading)
    match kind:
        case "text":
            yield from _read_text(pieces, name, reading)
        case "table":
            yield from _read_rows(read_csv(pieces, name, reading.text_column), name, reading)
        case "json":
            yield from _read_json(read_values(pieces, name), name, reading)
        case _:
            yield from _read_corpus(source, pieces, reading)


def is_typed(source: str) -> bool:
    """Tell whether a person is typing the source, and so waits for each answer."""
    return source == STANDARD_INPUT and sys.stdin.isatty()


def _tell_kind(source: str, pieces: Pieces, reading: Reading) -> tuple[str, Pieces]:
    """Give "text", "table", "json" or "corpus", and the pieces again from the first."""
    named = kind_by_name(source)
    if reading.input_format == "text" or (is_typed(source) and not reading.input_format):
        return "text", pieces
    if format_by_name(source) == "jsonl":
        return "json", pieces
    if named in ("table", "corpus") and reading.input_format in (None, named):
        return named, pieces
    head, start = [], ""
    for number, piece in islice(pieces, _HEAD_PIECES):
        head.append((number, piece))
        start += piece if start or is_row(piece) else ""
        if start.strip("[{ \t\r\n"):
            break
    pieces = chain(head, pieces)
    if _JSON.match(start.strip()):
        return "json", pieces
    if reading.input_format or reading.text_column is not None:
        return reading.input_format or "table", pieces
    return "corpus" if _has_columns(start) else "text", pieces


def _has_columns(line: str) -> bool:
    """Tell a corpus's row from prose, which may well hold `(A*)`."""
    kind, cells = format_of_row(line), split_cells(line.strip())
    if kind in _PARSE_COLUMN:
        return "*" in cells[_PARSE_COLUMN[kind]] and bool(parse_cell(cells[_PARSE_COLUMN[kind]]))
    return kind == "deep_srl" or (kind == "conllu" and line.count("\t") == 9)


def _read_text(text: str | Pieces, name: str, reading: Reading) -> Iterator[Located]:
    _refuse_unused(name, "text", {"--text_column": reading.text_column is not None})
    pieces = enumerate(text.splitlines(keepends=True), 1) if isinstance(text, str) else text
    chunks = map(itemgetter(1), pieces)
    for record in (
        _split_lines(pieces, reading.language)
        if reading.lines
        else split_sentences(chunks, reading.language)
    ):
        yield name, {"document": name} | record


def _split_lines(pieces: Pieces, language: Language) -> Iterator[Record]:
    read = 0

    def counted(line: Pieces) -> Iterator[str]:
        nonlocal read
        for _, piece in line:
            read += len(piece)
            yield piece

    # A line ends with its break, so that its sentences do not wait for the next line.
    for first in pieces:
        offset = read
        for record in split_sentences(counted(_rest_of_line(first, pieces)), language):
            record["char_start"] += offset
            record["char_end"] += offset
            yield {"line": first[0]} | record


def _rest_of_line(first: tuple[int, str], pieces: Pieces) -> Pieces:
    for number, piece in chain([first], pieces):
        yield number, piece
        if piece.endswith(("\n", "\r")):
            return


def _read_packed(path: Path, wanted: str | None) -> Iterator[TextRow]:
    if suffix_of(path) == ".parquet":
        require("tables", purpose=f"{path}: a Parquet table", modules=("pyarrow",))
        from ...data.tables.parquet import read_parquet

        return read_parquet(path, wanted)
    require("tables", purpose=f"{path}: an Excel workbook", modules=("openpyxl",))
    from ...data.tables.excel import read_excel

    return read_excel(path, wanted)


def _read_rows(rows: Iterable[TextRow], name: str, reading: Reading) -> Iterator[Located]:
    for row in rows:
        yield from _read_row(row, name, reading)


def _read_row(row: TextRow, name: str, reading: Reading) -> Iterator[Located]:
    _refuse_unused(name, "a table", {"--lines": reading.lines})
    (location, number, sheet), found = row.place, False
    keys = as_keys(row.cells) | {
        "table": name,
        **({"sheet": sheet} if sheet else {}),
        "row": number,
    }
    try:
        for record in split_sentences(row.text, reading.language):
            found = True
            yield location, cast(Record, {**keys, **record})
    except InputError as error:
        raise InputError(f"{location}: {error}") from None
    if not found:
        yield location, cast(Record, keys | {"words": [], "frames": []})


def _read_json(values: Iterable[tuple[str, Any]], name: str, reading: Reading) -> Iterator[Located]:
    """Read records as they are, and other objects and strings as the rows of a table."""
    number, column, lacking = 0, None, Oddities("no text column, and so no sentences")
    for number, (location, value) in enumerate(values, 1):
        if isinstance(value, str):
            yield from _read_row(TextRow(Place(location, number), value, {}), name, reading)
        elif isinstance(value, dict) and (reading.text_column or not _is_record(value)):
            # Some writers leave an empty cell's key out.
            column = choose_column(value, reading.text_column) or column
            if column is None:
                raise no_column(location, list(value), reading.text_column)
            if column not in value:
                lacking.add(Place(location, number))
            yield from _read_row(text_row(Place(location, number), value, column), name, reading)
        else:
            _refuse_unused(name, "a corpus", {"--lines": reading.lines})
            yield from checked(records_in(value, location))
    lacking.report()
    if not number:
        raise InputError(f"{name}: there are no records in it")


def _is_record(value: dict[str, Any]) -> bool:
    keys = ("words", "sentences")
    if choose_column(value, None) is None:
        return any(key in value for key in keys)
    return isinstance(value.get("words"), list) or (has_offsets(value) and bool(value["frames"]))


def _read_corpus(source: str, pieces: Pieces, reading: Reading) -> Iterator[Located]:
    name = display_name(source)
    flags = {"--lines": reading.lines, "--text_column": reading.text_column is not None}
    _refuse_unused(
        name, "a corpus", flags | {"--encoding": codecs.lookup(reading.encoding).name != "utf-8"}
    )
    if source != STANDARD_INPUT and (Path(source).is_file() or kind_by_name(source) == "corpus"):
        yield from read_located(source, data_dir=reading.data_dir, trees=reading.trees)
        return
    # A pipe is read by way of a file, since the column readers open theirs twice.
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
