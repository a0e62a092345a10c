"""The formatters of the corpus formats. Each turns a stream of sentences into a stream of text."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count, groupby, tee
from typing import Any

from ..core.documents import document_name, split_documents
from ..core.errors import InputError
from ..core.schema import Located
from .allennlp import join_sentences, to_allennlp
from .columns.conll2005 import format_conll2005, format_props
from .columns.conll2009 import format_conll2009
from .columns.conllu import format_conllu
from .columns.gold_conll import END_OF_DOCUMENT, format_conll2012, format_propbank
from .jsonl import format_jsonl


def _format_each(
    format_one: Callable[..., Any], sentences: Iterable[Located], *arguments: Iterable[object]
) -> Iterator[Any]:
    """Map `format_one` over the records and any further arguments. An error gets its location."""
    for (location, record), *others in zip(sentences, *arguments, strict=False):
        try:
            yield format_one(record, *others)
        except InputError as error:
            raise InputError(f"{location}: {error}") from None


as_jsonl = partial(_format_each, format_jsonl)
as_props = partial(_format_each, format_props)
as_conll2005 = partial(_format_each, format_conll2005)
as_conll2009 = partial(_format_each, format_conll2009)


def as_conllu(sentences: Iterable[Located]) -> Iterator[str]:
    sentences, copies = tee(sentences)
    previous_records = chain([None], (record for _, record in copies))
    return _format_each(format_conllu, sentences, previous_records)


def as_conll2012(sentences: Iterable[Located]) -> Iterator[str]:
    for _, document in groupby(sentences, lambda located: located[1].get("document")):
        yield from _format_each(format_conll2012, document, count())
        yield END_OF_DOCUMENT


def as_propbank(sentences: Iterable[Located]) -> Iterator[str]:
    for _, document in groupby(sentences, lambda located: located[1].get("document")):
        yield from _format_each(format_propbank, document, count())


def as_allennlp(sentences: Iterable[Located]) -> Iterator[str]:
    """Yield one line for each input, as AllenNLP answers each input once."""
    for group in split_documents(sentences, _input_name):
        locations, records = zip(*group, strict=True)
        record = join_sentences(records) if len(records) > 1 else records[0]
        yield from map(format_jsonl, _format_each(to_allennlp, [(locations[0], record)]))


def _input_name(located: Located) -> object:
    """Name the table's row or the text's line that a sentence is from, or return None."""
    line, table = located[1].get("line"), located[1].get("table")
    return None if line is None and table is None else (document_name(located[1]), line)
