"""Write a stream of records in any of the corpus formats."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ..core.errors import InputError
from ..core.schema import Located, Record
from .allennlp import join_sentences, to_allennlp
from .columns.conll2005 import format_conll2005
from .columns.conll2012 import END_OF_DOCUMENT, format_conll2012
from .columns.conllu import format_conllu
from .columns.propbank import format_propbank
from .columns.props import format_props
from .jsonl import format_jsonl


def format_records(located: Iterable[Located], kind: str) -> Iterator[str]:
    """Yield each record's text. One that the format cannot hold is refused with its location."""
    previous = None
    sentence = 0
    located = _by_input(located) if kind == "allennlp" else located
    for location, record in located:
        same_document = previous is not None and previous.get("document") == record.get("document")
        sentence = sentence + 1 if same_document else 0
        if kind == "conll2012" and previous is not None and not same_document:
            yield END_OF_DOCUMENT
        try:
            yield _format(record, kind, previous, sentence)
        except InputError as error:
            raise InputError(f"{location}: {error}") from None
        previous = record
    if kind == "conll2012" and previous is not None:
        yield END_OF_DOCUMENT


def _by_input(located: Iterable[Located]) -> Iterator[Located]:
    """Join the sentences of one row of a table, or of one line of a text read by lines."""

    def origin(item: Located) -> object:
        record = item[1]
        if record.get("table") is None and record.get("line") is None:
            return object()
        return [record.get(key) for key in ("table", "sheet", "row", "document", "line")]

    for _, group in groupby(located, origin):
        first, *others = group
        yield (first[0], join_sentences(r for _, r in (first, *others))) if others else first


def _format(record: Record, kind: str, previous: Record | None, sentence: int) -> str:
    if record.get("wordless") and kind not in ("jsonl", "props"):
        raise InputError(f"the source has no words, and the {kind} format needs them")
    match kind:
        case "jsonl":
            return format_jsonl(record)
        case "props":
            return format_props(record)
        case "conllu":
            return format_conllu(record, previous)
        case "conll2005":
            return format_conll2005(record)
        case "conll2012":
            return format_conll2012(record, sentence)
        case "propbank":
            return format_propbank(record, sentence)
        case "allennlp":
            return format_jsonl(to_allennlp(record))
    raise ValueError(f"{kind!r} is not a corpus format")
