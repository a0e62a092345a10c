"""Reads the column formats whose file name does not say all: parallel files, and `.gold_conll`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..core.schema import Located
from .columns.blocks import read_blocks
from .columns.conll2005 import find_parallel, optional_parallels, read_parallel
from .columns.conll2012 import read_conll2012
from .columns.propbank import read_propbank
from .columns.props import read_props
from .text_files import suffix_of


def read_words_file(path: Path) -> Iterator[Located]:
    """Read a `.words` file, with its `.props` file if there is one."""
    return read_parallel(path, find_parallel(path, "props"))


def read_props_file(path: Path) -> Iterator[Located]:
    """Read a `.props` file, with its `.words` file if there is one."""
    words = find_parallel(path, "words")
    return read_parallel(words, path) if words else read_props(path)


def parallel_files(path: Path) -> list[Path | None]:
    """List the files that are read together with this one. A missing one is None."""
    if suffix_of(path) in (".words", ".props") and (words := find_parallel(path, "words")):
        return [words, find_parallel(words, "props"), *optional_parallels(words).values()]
    return []


def read_gold_conll(path: Path) -> Iterator[Located]:
    """Read the PropBank release or CoNLL-2012, whichever the first sentence's columns show."""
    blocks = read_blocks(path)
    if first := next(blocks, None):
        # The ninth column is a word sense in CoNLL-2012, and holds arguments in PropBank.
        votes = [len(cells) <= 8 or "*" in cells[8] for cells in first.rows]
        read = read_propbank if 2 * sum(votes) > len(votes) else read_conll2012
        yield from read(chain([first], blocks))
