"""Gives records dependency heads, from a parser's CoNLL-U output or from a saved model."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, zip_longest
from pathlib import Path

from ..core.errors import InputError
from ..core.schema import Located, Record, without
from .sources import read_located

_BATCH_SIZE = 512
_TREE_KEYS = ("heads", "relations")


def heads_from_file(located: Iterable[Located], path: str | Path, trees: str) -> Iterator[Located]:
    """Copy the heads of a file that has the same words. Refuse it at the first difference."""
    parses = read_located(path, trees=trees)
    for location, record in _with_words(located):
        parse_location, parse = next(parses, (None, None))
        if parse is None:
            raise InputError(f"{location}: {path} ends before this sentence")
        for number, pair in enumerate(zip_longest(parse["words"], record["words"]), 1):
            if pair[0] != pair[1]:
                theirs, ours = ("missing" if word is None else repr(word) for word in pair)
                raise InputError(
                    f"{parse_location}: word {number} is {theirs}, but at {location} it is {ours}"
                )
        if parse.get("heads") is None:
            raise InputError(f"{parse_location}: the sentence has no heads")
        yield location, _with_tree(record, parse)
    if extra := next(parses, None):
        raise InputError(f"{extra[0]}: this sentence comes after the corpus's last")


def heads_from_parser(
    located: Iterable[Located], parse: Callable[[list[Record]], list[Record]]
) -> Iterator[Located]:
    """Give each sentence the heads that `parse` finds, and list them under `predicted`."""
    pending = _with_words(located)
    while batch := list(islice(pending, _BATCH_SIZE)):
        sentences: list[Record] = [{"words": record["words"], "frames": []} for _, record in batch]
        for (location, record), parsed in zip(batch, parse(sentences), strict=True):
            kept = [key for key in record.get("predicted") or [] if key not in _TREE_KEYS]
            predicted = [*(key for key in _TREE_KEYS if key in parsed), *kept]
            yield location, _with_tree(record, parsed) | {"predicted": predicted}


def _with_tree(record: Record, parse: Record) -> Record:
    result = without(record, "relations") | {"heads": parse["heads"]}
    return result | {"relations": parse["relations"]} if parse.get("relations") else result


def _with_words(located: Iterable[Located]) -> Iterator[Located]:
    for location, record in located:
        if record.get("wordless"):
            raise InputError(f"{location}: the source has no words, so it cannot be given heads")
        yield location, record
