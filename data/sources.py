"""The one way in: checked records from a file, a folder, standard input or `ewt:SPLIT`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..records_sgsrl import InputError, Record, check_record
from .columns import read_blocks
from .conll2005 import find_parallel, read_parallel, read_pasted
from .conll2012 import read_conll2012
from .conllu import read_conllu
from .files import STANDARD_INPUT, display_name, open_text, read_lines
from .folders import corpus_files
from .formats import format_by_content, format_by_name, has_propbank_columns
from .jsonl import read_jsonl
from .propbank import read_propbank
from .props import read_props
from .trees import check_trees

__all__ = ["is_corpus", "open_text", "read_lines", "read_located", "read_records"]

_EWT = "ewt:"


def read_records(
    source: str | Path, *, data_dir: Path | None = None, trees: str = "ud"
) -> Iterator[Record]:
    """Stream a source's records. A fault raises `InputError` with its file, line and cause.

    `data_dir` holds EWT's files. `trees="thesis"` turns the heads of EWT and of CoNLL-U files.
    """
    for _, record in read_located(source, data_dir=data_dir, trees=trees):
        yield record


def read_located(
    source: str | Path, *, data_dir: Path | None = None, trees: str = "ud"
) -> Iterator[tuple[str, Record]]:
    """Stream `(location, record)`, where a location reads "file.jsonl, line 12"."""
    check_trees(trees)
    found = False
    for location, record in _read_source(source, data_dir, trees):
        try:
            check_record(record)
        except InputError as error:
            raise InputError(f"{location}: {error}") from None
        found = True
        yield location, record
    if not found:
        raise InputError(f"{display_name(source)}: there are no records in it")


def is_corpus(source: str | Path) -> bool:
    """Tell by its name whether a source holds records, and not plain text."""
    return str(source).startswith(_EWT) or bool(format_by_name(source)) or Path(source).is_dir()


def _read_source(
    source: str | Path, data_dir: Path | None, trees: str
) -> Iterator[tuple[str, Record]]:
    if str(source).startswith(_EWT):
        from .ewt import read_ewt  # Its archive and network libraries are slow to import.

        for record in read_ewt(str(source).removeprefix(_EWT), data_dir, trees=trees):
            yield f"{source}, sentence {record['id']}", record
    elif str(source) == STANDARD_INPUT:
        yield from read_jsonl(source)
    elif not str(source):
        raise InputError("the name of the file is empty")
    else:
        path = Path(source).expanduser()
        for file in corpus_files(path) if path.is_dir() else [path]:
            yield from _read_file(file, trees)


def _read_file(path: Path, trees: str) -> Iterator[tuple[str, Record]]:
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder")
    kind = format_by_name(path)
    if kind in (None, "conll"):
        # A pipe can be read only once.
        kind = format_by_content(path) if path.is_file() else "jsonl"
    match kind:
        case "jsonl":
            return read_jsonl(path)
        case "conllu":
            return read_conllu(path, trees=trees)
        case "conll2005":
            return read_pasted(path)
        case "conll2012":
            return _read_gold_conll(path)
        case "words":
            return read_parallel(path, find_parallel(path, "props"))
        case _:
            words = find_parallel(path, "words")
            return read_parallel(words, path) if words else read_props(path)


def _read_gold_conll(path: Path) -> Iterator[tuple[str, Record]]:
    blocks = read_blocks(path)
    if first := next(blocks, None):
        read = read_propbank if has_propbank_columns(first) else read_conll2012
        yield from read(chain([first], blocks))
