"""Chooses a file's format: by its name or, where the name does not say, by its first row."""

import re
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path

from ..core.errors import InputError
from ..core.storage.safe_writing import is_stream
from .columns.blocks import split_cells
from .columns.brackets import parse_cell
from .columns.conll2005 import is_pasted_row
from .columns.conll2009 import is_conll2009_row
from .columns.conllu_roles import format_with_roles
from .columns.deep_srl import is_deep_srl
from .formats import FORMATS, OUTPUT_FORMATS, Format
from .text_files import Pieces, plain_name, read_pieces, suffix_of

# What a name stands for if no format has it. It has no kind, no reader and no writer.
_UNKNOWN = Format("unknown")

_MAX_HEAD_PIECES = 200
_STRING = r'"(?:[^"\\\n]|\\.)*+"'
# JSON begins with an object's first key, or with a list of strings. The first string may be so
# long that its end is not among the characters that are looked at.
_JSON_START = re.compile(
    rf'(\[\s*)?\{{\s*{_STRING}\s*:|\[\s*({_STRING}\s*(,\s*("|$)|\]?$)|"[^"]{{9999}})'
)
_TIME = r"(?:\d+:){1,2}\d+[,.]\d+"
_SUBTITLES_START = re.compile(
    rf"\s*+(?:(?P<vtt>WEBVTT)(?:\s|\Z)|(?:\d++\s++)?(?P<srt>{_TIME} *--> *{_TIME})"
    rf"|(?P<sbv>{_TIME},{_TIME})[ \t]*[\r\n])"
)
# The index of the cell that holds a row's part of the parse tree.
_PARSE_COLUMN = {"conll2005": 2, "conll2012": 5}


def format_by_name(path: str | Path) -> Format:
    """Return the format that a file's name stands for. That of an unknown name has no `kind`."""
    name = plain_name(path)
    return next((row for row in FORMATS.values() if row.matches(name)), _UNKNOWN)


def has_corpus_name(path: str | Path) -> bool:
    return format_by_name(path).kind == "corpus"


def has_json_name(path: str | Path) -> bool:
    return format_by_name(path).name == "jsonl"


def output_format(path: Path) -> Format:
    """Return the format to write to a file. A stream, or a name without an ending, gets JSONL."""
    named, suffix = format_by_name(path), suffix_of(path)
    if named.name in OUTPUT_FORMATS and (suffix in named.endings or named.kind == "corpus"):
        return named
    if named.kind != "corpus" and (not suffix or is_stream(path)):
        return FORMATS["jsonl"]
    endings = ", ".join(row.endings[0] for row in OUTPUT_FORMATS.values() if row.endings)
    raise InputError(
        f"{path}: the name does not say which format to write; "
        f"end it in one of {endings}, or give --format"
    )


def corpus_format(path: Path) -> Format:
    """Return the format in which to read a file's records."""
    named = format_by_name(path)
    if not path.is_file():  # A pipe can be read only once, so its first row cannot be looked at.
        return named if named.reader else FORMATS["jsonl"]
    if named.name == "conllu":
        return FORMATS[format_with_roles(path) or "conllu"]
    if named.reader and named.name != "conll2005":
        return named
    line_starts = (next(pieces) for _, pieces in groupby(read_pieces(path), key=itemgetter(0)))
    number, line = next((start for start in line_starts if _is_row(start[1])), (0, ""))
    by_row = _format_of_row(line)
    if named.reader:  # People call the scorer's columns "the CoNLL-2005 format" too.
        return FORMATS["props"] if by_row == "props" else named
    if by_row in ("conllu", None):
        by_row = format_with_roles(path) or by_row
    if by_row is None:
        raise InputError(
            f"{path}, line {number}: this is not a corpus in a known format: JSONL, .props, "
            "CoNLL-2005, CoNLL-2009, CoNLL-2012, PropBank, CoNLL-U or deep_srl's"
        )
    return FORMATS[by_row]


def kind_by_content(pieces: Pieces) -> tuple[str, Pieces]:
    """Return "json", "corpus", "subtitles" or "text", and the stream again from its start."""
    head, start = [], ""
    for number, piece in islice(pieces, _MAX_HEAD_PIECES):
        head.append((number, piece))
        start += piece if start or _is_row(piece) else ""
        # A bracket alone may open JSON, and a number alone may be that of a subtitle.
        if not re.fullmatch(r"[\[{\s]*|\s*\d+\s*", start):
            break
    if subtitle_format(start):
        return "subtitles", chain(head, pieces)
    if _JSON_START.match(start.strip()):
        return "json", chain(head, pieces)
    return "corpus" if _has_columns(start) else "text", chain(head, pieces)


def subtitle_format(start: str) -> str | None:
    """Return "vtt", "srt" or "sbv" if a text begins as such a file does."""
    return match.lastgroup if (match := _SUBTITLES_START.match(start)) else None


def _is_row(line: str) -> bool:
    """Tell whether a line is neither blank nor a comment."""
    cells = split_cells(line.strip())
    return bool(cells) and (not cells[0].startswith("#") or is_pasted_row(cells))


def _format_of_row(line: str) -> str | None:
    """Return the first format that the row fits. An empty file counts as JSONL without records."""
    cells = split_cells(line.strip())
    fits = {
        "deep_srl": is_deep_srl(line),
        "conll2009": is_conll2009_row(line),
        "conll2012": len(cells) >= 8 and (cells[1] + cells[2]).isdigit() and cells[5] != "_",
        "props": all(map(parse_cell, cells[1:])) and (len(cells) > 1 or cells == ["-"]),
        "conll2005": len(cells) >= 5 and parse_cell(cells[3]),
        "conllu": len(cells) >= 10 and re.fullmatch(r"1(-[0-9]+)?", cells[0]) and "_" in cells,
        "jsonl": re.match(r'\s*(\[\s*)?(\{\s*("|$)|$)', line),
    }
    return next((name for name in fits if fits[name]), None)


def _has_columns(line: str) -> bool:
    """Tell a corpus's row from prose. The test is strict, since prose may well hold `(A*)`."""
    name, cells = _format_of_row(line), split_cells(line.strip())
    if name in _PARSE_COLUMN:
        return "*" in cells[_PARSE_COLUMN[name]] and bool(parse_cell(cells[_PARSE_COLUMN[name]]))
    return name in ("deep_srl", "conll2009") or (name == "conllu" and line.count("\t") >= 9)
