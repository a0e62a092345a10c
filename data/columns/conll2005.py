"""CoNLL-2005: a `.props` file, alone or with its parallel files, or all their columns in one file.

`.props` is what the official scorer reads: a lemma column, then one column per predicate.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...core.errors import InputError
from ...core.schema import Frame, Located, Record
from ..text_files import plain_name, suffix_of
from .blocks import Block, format_columns, read_blocks, word_cells
from .brackets import (
    add_constituents,
    argument_columns,
    check_column_order,
    parse_column,
    read_frames,
)
from .sense_cells import sense_columns, with_sense

_LAYOUT = "word, tag, parse bit, named entity, sense, lemma and one per predicate"
# We prefer the treebank's trees to the release's parser output. `synt.upc` has only chunks.
_SYNTAX = ("synt.wsj", "synt.gold", "synt", "synt.cha", "synt.col2")


def read_pasted(path: str | Path) -> Iterator[Located]:
    """Yield each sentence's location and its record. The sense column may be absent."""
    lemma_column = None
    for block in read_blocks(path, is_row=is_pasted_row):
        if lemma_column is None:
            has_senses = [len(cells) > 5 and "*" not in cells[5] for cells in block.rows]
            lemma_column = 5 if 2 * sum(has_senses) > len(has_senses) else 4
        columns = block.columns(lemma_column + 1, _LAYOUT)
        block.check_words(columns[0])
        record: Record = {"document": _document(path), "words": list(columns[0])}
        add_constituents(record, block, columns[2])
        props = Block(block.name, [cells[lemma_column:] for cells in block.rows], block.lines)
        record["frames"] = _parse_props(props, columns[4] if lemma_column == 5 else None)
        check_column_order(block, record["frames"])
        yield block.location(), record


def is_pasted_row(cells: list[str]) -> bool:
    """Tell whether a line is a row. In the Wall Street Journal, the word `#` is the pound sign."""
    return len(cells) > 3 and ("*" in cells[2] or "*" in cells[3])


def format_conll2005(record: Record) -> str:
    """Write one sentence in the pasted form."""
    words = word_cells(record)
    lemmas, numbers = sense_columns(record)
    tags, entities = ["XX"] * len(words), ["*"] * len(words)
    return format_columns(
        [words, tags, parse_column(record), entities, numbers, lemmas, *argument_columns(record)]
    )


def read_props(path: Path) -> Iterator[Located]:
    """Read a `.props` file, with its `.words` file. Without that, `-` stands for every word."""
    if words_path := find_parallel(path, "words"):
        yield from read_parallel(words_path, path)
        return
    for block in _read_parallel_blocks(path):
        words = ["-"] * len(block.rows)
        yield block.location(), {"words": words, "wordless": True, "frames": _parse_props(block)}


def _read_parallel_blocks(path: str | Path) -> Iterator[Block]:
    return read_blocks(path, is_row=lambda cells: len(cells) > 1 and "*" in cells[1])


def _parse_props(block: Block, numbers: Sequence[str] | None = None) -> list[Frame]:
    """Read one sentence's frames. `numbers` is the column of senses, if there is one."""
    lemmas, *arguments = block.columns(1, "lemma and one per predicate")
    return [
        with_sense(frame, lemmas[row := frame["predicate"]], numbers[row] if numbers else "-")
        for frame in read_frames(block, lemmas, arguments)
    ]


def format_props(record: Record) -> str:
    """Write one sentence, with the blank line that ends it."""
    # srl-eval.pl drops a proposition whose lemma is not the gold one.
    lemmas, _ = sense_columns(record, targets=True)
    return format_columns([lemmas, *argument_columns(record)])


def find_parallel(path: Path, kind: str) -> Path | None:
    """Find `NAME.KIND` for `NAME.words` or `NAME.props`: beside it, or in `../KIND/`."""
    wanted = plain_name(path).rpartition(".")[0] + f".{kind}"
    names = (wanted, f"{wanted}.gz")
    above = path.parent.parent if path.parent.name not in ("", "..") else path.parent / ".."
    for folder in filter(Path.is_dir, (path.parent, above / kind)):
        if matches := [file for file in folder.iterdir() if file.name.lower() in names]:
            return min(matches)
    return None


def parallel_files(path: Path) -> list[Path]:
    """List the files that are read together with this one."""
    if suffix_of(path) in (".words", ".props") and (words := find_parallel(path, "words")):
        return [words, *filter(None, _parallels_by_kind(words).values())]
    return []


def _parallels_by_kind(words_path: Path) -> dict[str, Path | None]:
    return {
        "props": find_parallel(words_path, "props"),
        "senses": find_parallel(words_path, "senses"),
        "syntax": next(filter(None, (find_parallel(words_path, kind) for kind in _SYNTAX)), None),
    }


def read_parallel(words_path: Path, props_path: Path | None = None) -> Iterator[Located]:
    """Join a `.words` file to its `.props`, its senses and its trees, where they are found."""
    paths = _parallels_by_kind(words_path) | ({"props": props_path} if props_path else {})
    others = {kind: _read_parallel_blocks(path) for kind, path in paths.items() if path}
    for words in read_blocks(words_path, is_row=lambda cells: len(cells) == 1):
        for row, cells in enumerate(words.rows):
            if len(cells) > 1:
                raise words.error(row, f"expected one word on the line, found {len(cells)}")
        record: Record = {
            "document": _document(words_path),
            "words": [cells[0] for cells in words.rows],
        }
        words.check_words(record["words"])
        parallel = {kind: _next_parallel(words, others[kind], paths[kind]) for kind in others}
        if syntax := parallel.get("syntax"):
            add_constituents(record, syntax, syntax.columns(2, "tag and parse bit")[-1])
        if props := parallel.get("props"):
            numbers = parallel["senses"].columns(1, "sense")[0] if "senses" in parallel else None
            record["frames"] = _parse_props(props, numbers)
        yield parallel.get("props", words).location(), record
    for blocks in others.values():
        if extra := next(blocks, None):
            raise extra.error(0, f"this sentence comes after the last one of {words_path}")


def _next_parallel(words: Block, blocks: Iterator[Block], path: Path | None) -> Block:
    """Return the next block of a parallel file, which must have a row for each of the words."""
    if (block := next(blocks, None)) is None:
        raise words.error(0, f"{path} ends before this sentence")
    if len(block.rows) != len(words.rows):
        raise InputError(
            f"{block.location()}: this sentence has {len(block.rows)} rows, "
            f"but the one at {words.location()} has {len(words.rows)} words"
        )
    return block


def _document(path: str | Path) -> str:
    return re.sub(r"(\.words|\.conll\w*)?(\.gz)?$", "", Path(path).name, flags=re.IGNORECASE)
