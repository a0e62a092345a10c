"""Records as a table of quotes: who said what, in their own words or in the writer's."""

from collections.abc import Iterable, Iterator

from ..core.languages.english.naming import better_name, without_article
from ..core.languages.english.quotations.first_person import speaker_mention
from ..core.languages.english.quotations.names import speaker_name
from ..core.languages.english.quotations.reports import find_reports
from ..core.languages.english.quotations.speakers import Quotation, find_quotations
from ..core.schema import Record
from ..core.text.passages import Passage
from .rows import Layout, Results, Row, checked_for_events

_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("speaker", "speaker_text", "verb", "quote"), str),
    **{"direct": bool, "char_start": int, "char_end": int},
}


def to_quotes(records: Results) -> list[Row]:
    """Return the rows of `--format quotes`, for one input's result or for a list of them."""
    return QUOTES.table(records)


def _quote_rows(document: Iterable[Record]) -> Iterator[tuple[Record, Row]]:
    # A record without words stands for a table's empty cell.
    sentences = (checked_for_events(record) for record in document if record["words"])
    for passage, quotations in find_quotations(sentences):
        quotes = [(quotation, True) for quotation in quotations if quotation.pieces[0]]
        quotes += [(report, False) for report in find_reports(passage, quotations)]
        for quote, is_direct in sorted(quotes, key=lambda pair: pair[0].pieces[0].start):
            record = passage.sentence_at(quote.pieces[0].start).record
            yield record, _row(passage, quote) | {"direct": is_direct}


def _row(passage: Passage, quote: Quotation) -> Row:
    parts = [
        sentence.locate(sentence.part_of(piece))
        for piece in quote.pieces
        for sentence in passage.sentences_in(piece)
    ]
    row: Row = {
        "quote": " ".join(" ".join(part["text"] for part in parts).split()).removesuffix(","),
        "char_start": parts[0].get("char_start"),
        "char_end": parts[-1].get("char_end"),
    }
    if (cue := quote.cue) and cue.speaker:
        phrase = range(cue.speaker["start"], cue.speaker["end"])
        for column, words in ("speaker_text", phrase), ("speaker", speaker_name(cue, phrase)):
            row[column] = " ".join(cue.sentence.locate(words)["text"].split())
        if name := better_name(speaker_mention(cue), row["speaker_text"]):
            row["speaker"] = without_article(name)
    return row | {"verb": cue and cue.verb}


QUOTES = Layout(_quote_rows, lambda _: _COLUMNS, keeps_empty=False)
