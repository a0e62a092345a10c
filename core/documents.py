"""What a document is, for every interface.

A document is one text, one file, one cell of a table, or a corpus's consecutive records with one
`document`. Whatever links sentences, such as a quotation's speaker, stays inside one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from .schema import Record

Item = TypeVar("Item")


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
