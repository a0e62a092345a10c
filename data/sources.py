"""The one way in: checked records from a file, a folder, standard input or a public corpus."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from ..core.errors import InputError
from ..core.schema import PART_KEY, Located, Record
from ..core.storage.safe_writing import check_output
from ..extras import require
from ..records_sgsrl import check_record
from ..review.labelled_rows import read_labelled_rows
from .columns.blocks import read_blocks
from .columns.conll2005 import find_parallel, optional_parallels, read_parallel, read_pasted
from .columns.conll2012 import read_conll2012
from .columns.conllu import read_conllu
from .columns.deep_srl import read_deep_srl
from .columns.propbank import read_propbank
from .columns.props import read_props
from .columns.thesis_trees import check_trees
from .corpora.public import is_public, public_files, read_public
from .detection import (
    first_row,
    format_by_content,
    format_by_name,
    format_of_row,
    has_propbank_columns,
)
from .folders import corpus_files
from .jsonl import read_jsonl
from .tables.text_rows import read_csv
from .text_files import STANDARD_INPUT, display_name, plain_name, read_pieces

_TABLES = (".xlsx", ".xlsm", ".csv", ".tsv", ".tab")
_MOST_REVIEWED = 5000  # A review has shown its dev part within so many sentences.


def read_records(
    source: str | Path, *, data_dir: Path | None = None, trees: str = "ud"
) -> Iterator[Record]:
    """Stream a source's records. A fault raises `InputError` with its file, line and cause.

    `data_dir` holds a public corpus's files. `trees="thesis"` turns EWT's and CoNLL-U's heads.
    """
    for _, record in read_located(source, data_dir=data_dir, trees=trees):
        yield record


def read_located(
    source: str | Path, *, data_dir: Path | None = None, trees: str = "ud"
) -> Iterator[Located]:
    """Stream `(location, record)`, where a location reads "file.jsonl, line 12"."""
    check_trees(trees)
    found = False
    for located in checked(_read_source(source, data_dir, trees)):
        found = True
        yield located
    if not found:
        raise InputError(f"{display_name(source)}: there are no records in it")


def checked(located: Iterable[Located]) -> Iterator[Located]:
    """Pass records on, and refuse a bad one with its location."""
    for location, record in located:
        try:
            record = check_record(record)
        except InputError as error:
            raise InputError(f"{location}: {error}") from None
        yield location, record


def split_part(source: str | Path) -> tuple[Path, str | None]:
    """Split `review.xlsx:dev` into the file and its part."""
    name, _, part = str(source).rpartition(":")
    if name and part in ("train", "dev") and not (is_public(source) or Path(source).exists()):
        return Path(name).expanduser(), part
    return Path(source).expanduser(), None


def has_dev_part(source: str) -> bool:
    """Tell a review that has a checked sentence in its dev part. Any fault in it can wait."""
    path = Path(source).expanduser()
    if path.is_file() and (plain_name(path).endswith(_TABLES) or format_by_name(path) == "jsonl"):
        with suppress(InputError):
            parts = (record.get(PART_KEY) for record in read_records(path))
            return "dev" in islice(parts, _MOST_REVIEWED)
    return False


def input_files(source: str | Path, *, data_dir: Path | None = None) -> list[str | Path]:
    """List the files that reading a source may open, so that no output replaces one."""
    if is_public(source):
        return [*public_files(source, data_dir)]
    if str(source) == STANDARD_INPUT:
        return [STANDARD_INPUT]
    path, _ = split_part(source)
    files: list[Path | None] = [*corpus_files(path)] if path.is_dir() else [path]
    for file in filter(None, list(files)):
        if format_by_name(file) in ("words", "props") and (words := find_parallel(file, "words")):
            files += [words, find_parallel(words, "props"), *optional_parallels(words).values()]
    return [*filter(None, files)]


def check_corpus_output(
    output: str | Path, sources: Sequence[str], *, data_dir: Path | None = None
) -> None:
    """Refuse an output that the sources read, or that one of their folders would read next time."""
    check_output(output, sources, reads=lambda path: format_by_name(path) is not None)
    check_output(output, [file for one in sources for file in input_files(one, data_dir=data_dir)])


def _read_source(source: str | Path, data_dir: Path | None, trees: str) -> Iterator[Located]:
    if is_public(source):
        for record in read_public(source, data_dir, trees):
            yield f"{source}, sentence {record['id']}", record
    elif str(source) == STANDARD_INPUT:
        yield from read_jsonl(source)
    elif not str(source):
        raise InputError("the name of the file is empty")
    else:
        path, part = split_part(source)
        for file in corpus_files(path) if path.is_dir() else [path]:
            for location, record in _read_file(file, trees):
                if part is None or (isinstance(record, dict) and record.get(PART_KEY) == part):
                    yield location, record


def _read_file(path: Path, trees: str) -> Iterator[Located]:
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder")
    if plain_name(path).endswith(_TABLES):
        return _read_table(path)
    kind = format_by_name(path)
    if kind in (None, "conll"):
        # A pipe can be read only once.
        kind = format_by_content(path) if path.is_file() else "jsonl"
    elif kind == "conll2005" and path.is_file() and format_of_row(first_row(path)[1]) == "props":
        kind = "props"  # The scorer's columns are "the CoNLL-2005 format" too.
    match kind:
        case "jsonl":
            return read_jsonl(path)
        case "conllu":
            return read_conllu(path, trees=trees)
        case "deep_srl":
            return read_deep_srl(path)
        case "conll2005":
            return read_pasted(path)
        case "conll2012":
            return _read_gold_conll(path)
        case "words":
            return read_parallel(path, find_parallel(path, "props"))
        case _:
            words = find_parallel(path, "words")
            return read_parallel(words, path) if words else read_props(path)


def _read_table(path: Path) -> Iterator[Located]:
    if plain_name(path).endswith(_TABLES[:2]):
        require("tables", purpose=f"{path}: an Excel workbook", modules=("openpyxl",))
        from .tables.excel import read_excel

        rows = read_excel(path, "sentence")
    else:
        rows = read_csv(read_pieces(path, newline=""), str(path), "sentence")
    return read_labelled_rows(rows, str(path))


def _read_gold_conll(path: Path) -> Iterator[Located]:
    blocks = read_blocks(path)
    if first := next(blocks, None):
        read = read_propbank if has_propbank_columns(first) else read_conll2012
        yield from read(chain([first], blocks))
