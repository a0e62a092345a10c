"""The frames page: one file, written a block of sentences at a time."""

import html
import json
import zlib
from collections.abc import Iterable
from typing import Any

from ..core.documents import document_name
from ..core.frames.display import (
    frame_lemma,
    frame_name,
    frame_status,
    is_negated,
    is_unsure,
    one_line,
    shown_spans,
    source_name,
)
from ..core.language_codes import is_english
from ..core.languages.english.phrases import ARTICLES
from ..core.languages.english.pronouns import is_pronoun
from ..core.languages.english.senses import is_auxiliary
from ..core.schema import Frame, Mention, Record, Span
from ..core.tags import plain_role
from ..events.wording import spaced_words
from .drawing import draw_sentence
from .names import head_of, mention_of, name_of, named_mentions, party_bounds, source_entity
from .rendering import render


def render_fragment(records: Iterable[Record]) -> str:
    """Return each sentence's drawing, with the index that the page's search uses."""
    return "".join(map(_entry, records))


def page_ends() -> tuple[str, str]:
    """Return what goes before and after any number of fragments to make a page."""
    before, _, after = render("frames.html").partition("</main>")
    return before, f"</main>{after}"


def _entry(record: Record) -> str:
    # A browser with scripts keeps what is in <noscript> as one string, so a large page opens
    # quickly, and the script builds only the sentences in view. One without scripts shows them all.
    words = spaced_words(record)
    frames = [_frame_index(record, frame) for frame in record.get("frames") or []]
    mentions = [_mention_index(record, mention) for mention in named_mentions(record)]
    document = zlib.crc32(ascii(document_name(record)).encode())
    index = [words, frames, mentions, document]
    packed = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    attribute = html.escape(packed, quote=False).replace("'", "&#39;")
    return f"<noscript data-index='{attribute}'>{draw_sentence(record, words)}</noscript>\n"


def _frame_index(record: Record, frame: Frame) -> list[Any]:
    """Return the list that `readFrame` in frames.js unpacks."""
    spans = [_span_index(record, span) for span in shown_spans(frame)]
    names = [frame_lemma(record, frame), frame_name(record, frame)]
    pos = one_line(str(frame.get("pos") or ""))
    # UD tags the copula as AUX, but hiding auxiliaries must not hide it. So the sense decides.
    if frame.get("sense") and (pos == "AUX" or is_auxiliary(frame)):
        pos = "AUX" if is_auxiliary(frame) else "VERB"
    return [
        names,
        pos,
        frame_status(frame) if is_english(record) else None,
        int(is_negated(frame)),
        source_name(record, frame),
        _entity_key(source_entity(record, frame)),
        frame["predicate"],
        spans,
    ]


def _span_index(record: Record, span: Span) -> list[Any]:
    """Return the list that `readSpan` in frames.js unpacks. Its flags are 0 or 1, to save space."""
    start, end, head = span["start"], span["end"], span.get("head")
    parties = []
    for first, last in party_bounds(span):
        entity = _entity_key(name_of(mention_of(record, first, last)))
        if entity or "parties" in span:
            pronoun = is_english(record) and is_pronoun(" ".join(record["words"][first:last]))
            parties.append([first, last, int(pronoun), entity])
    head = head if isinstance(head, int) and start <= head < end else None
    return [one_line(plain_role(span["role"])), start, end, head, int(is_unsure(span)), parties]


def _mention_index(record: Record, mention: Mention) -> list[Any]:
    """Return the mention's head, its entity, and the words by which a search finds that entity."""
    start, end, head = mention["start"], mention["end"], head_of(mention)
    name, aliases = name_of(mention), [record["words"][head]]
    if mention.get("form") == "pronoun" or is_pronoun(aliases[0]):
        aliases = []
    elif mention.get("form") == "name":
        # `Mia's brother Tom` holds another mention, and a search for `Mia` must not find Tom.
        is_alone = sum(start <= head_of(other) < end for other in record["mentions"]) == 1
        aliases += [name, " ".join(record["words"][start:end])] if is_alone else [name]
    return [head, _entity_key(name), *dict.fromkeys(map(one_line, aliases))]


def _entity_key(name: str) -> str:
    """Return the name under which the page lists an entity. Like a party, it has no article."""
    first, _, rest = name.partition(" ")
    return rest if rest and first.lower() in ARTICLES else name
