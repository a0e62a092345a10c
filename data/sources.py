"""The one way in: checked records from a file, a folder, standard input or a public corpus."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from ..core.errors import InputError
from ..core.schema import Located, Record
from ..core.storage.safe_writing import check_output
from ..records_sgsrl import check_record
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
from .text_files import STANDARD_INPUT, display_name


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


def input_files(source: str | Path, *, data_dir: Path | None = None) -> list[str | Path]:
    """List the files that reading a source may open, so that no output replaces one."""
    if is_public(source):
        return [*public_files(source, data_dir)]
    if str(source) == STANDARD_INPUT:
        return [STANDARD_INPUT]
    path = Path(source).expanduser()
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
        path = Path(source).expanduser()
        for file in corpus_files(path) if path.is_dir() else [path]:
            yield from _read_file(file, trees)


def _read_file(path: Path, trees: str) -> Iterator[Located]:
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder")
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


def _read_gold_conll(path: Path) -> Iterator[Located]:
    blocks = read_blocks(path)
    if first := next(blocks, None):
        read = read_propbank if has_propbank_columns(first) else read_conll2012
        yield from read(chain([first], blocks))
