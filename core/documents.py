"""What a document is, for every interface.

A document is one text, one file, one cell of a table, or a corpus's consecutive records with one
`document`. Whatever links sentences, such as a quotation's speaker, stays inside one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, groupby
from typing import TypeVar

from .schema import Record
from .text.blocks import make_blocks

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Document:
    """One input to a labeller, which the caller has already split into sentences."""

    sentences: Sequence[Record]


def document_name(record: Record) -> tuple[object, ...] | None:
    """Return what a record shares with the others of its document, or None if it names none."""
    if record.get("table") is not None:
        return record["table"], record.get("sheet"), record.get("row")
    if record.get("document") is not None:
        # Each line is a document under `--lines`, and so is each part of an OntoNotes file.
        return record["document"], record.get("line", record.get("document_part"))
    return None


def split_documents(
    items: Iterable[Item], name_of: Callable[[Item], object]
) -> Iterator[Iterable[Item]]:
    """Group consecutive items by the name of their document. An item without one stands alone.

    Nothing is held in memory, so each document must be read before the next is asked for.
    """
    for name, group in groupby(items, name_of):
        if name:
            yield group
        else:
            yield from ([item] for item in group)


def map_documents(
    work: Callable[[Iterable[Item]], Iterable[Result]],
    documents: Iterable[Iterable[Item]],
    count_words: Callable[[Item], int],
    *,
    workers: int,
    block_words: int,
) -> Iterator[Result]:
    """Yield what `work` gives for each document, in order, with several documents at a time.

    About `block_words` are read ahead. A longer document is streamed, in the caller's thread.
    """
    limit = block_words if workers > 1 else 0

    def read_start(items: Iterator[Item]) -> tuple[Iterator[Item], int]:
        start = next(make_blocks(((item, count_words(item) or 1) for item in items), limit), [])
        return chain(start, items), sum(count_words(item) or 1 for item in start)

    with ThreadPoolExecutor(workers) as pool:
        # A long document fills its block, so only a block's last one can have more to read.
        for *whole, last in make_blocks((read_start(iter(each)) for each in documents), limit):
            yield from chain.from_iterable(pool.map(lambda each: list(work(each)), whole))
            yield from work(last)
