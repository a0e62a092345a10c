"""Says whom the words of a sentence stand for, by its `mentions`."""

from collections.abc import Iterable, Mapping
from textwrap import shorten

from ..core.frames.display import one_line, source_name
from ..core.frames.headwords import span_head
from ..core.languages.english.phrases import ARTICLES
from ..core.schema import Frame, Mention, Record, Span
from ..core.tags import is_predicate_role

_MAX_NAME_CHARACTERS = 40  # An entity without a name is called by a description, of any length.


def named_mentions(record: Record) -> list[Mention]:
    """Return the mentions whose link is sure."""
    return [mention for mention in record.get("mentions") or [] if mention.get("name")]


def name_of(mention: Mapping[str, object] | None) -> str:
    return one_line(str((mention or {}).get("name") or ""))


def head_of(mention: Mention) -> int:
    return mention.get("head", mention["end"] - 1)


def mention_of(record: Record, start: int, end: int) -> Mention | None:
    """Return the mention that a phrase refers by: for `her van` the van's, and never `her`."""
    inside = [m for m in record.get("mentions") or [] if start <= head_of(m) < end]
    if covering := [m for m in inside if m["start"] <= start and end <= m["end"]]:
        return min(covering, key=lambda mention: mention["end"] - mention["start"])
    head = span_head(heads, start, end) if inside and (heads := record.get("heads")) else None
    return next((mention for mention in inside if head_of(mention) == head), None)


def party_bounds(span: Span) -> list[tuple[int, int]]:
    """Return the bounds of the span's parties or, if nobody has marked those, of the span."""
    parties = span.get("parties", [] if is_predicate_role(span["role"]) else [span])
    return [(party["start"], party["end"]) for party in parties or []]


def sentence_notes(record: Record) -> dict[int, str]:
    """Return the name to show after each pronoun and description, by its head word's position."""
    return _notes(record, named_mentions(record))


def span_notes(record: Record, span: Span) -> dict[int, str]:
    """Return those of the `sentence_notes` that say who takes the span's role."""
    return _notes(record, (mention_of(record, *bounds) for bounds in party_bounds(span)))


def source_entity(record: Record, frame: Frame) -> str:
    """Return the sure name of whoever says or believes it, or else ""."""
    source = frame.get("source") or {}
    mention = mention_of(record, source["start"], source["end"]) if "start" in source else None
    return name_of(mention or source)


def named_source(record: Record, frame: Frame) -> str:
    """Return who says or believes it, as written, and then their name if that tells more."""
    written, name = source_name(record, frame), source_entity(record, frame)
    return f"{written} ({_shorten(name)})" if _tells_more(name, written) else written


def add_notes(words: list[str], notes: Mapping[int, str], start: int = 0) -> str:
    """Join some `spaced_words`, of which the first is at `start`, with each note after its word."""
    return "".join(
        f"{word.rstrip()} {notes[position]}{' ' * word.endswith(' ')}"
        if position in notes
        else word
        for position, word in enumerate(words, start)
    ).rstrip()


def _notes(record: Record, mentions: Iterable[Mention | None]) -> dict[int, str]:
    return {
        head_of(mention): _shorten(name_of(mention))
        for mention in mentions
        if mention and _needs_name(record, mention)
    }


def _needs_name(record: Record, mention: Mention) -> bool:
    relations = record.get("relations")
    if mention.get("form") == "name" or (relations and relations[head_of(mention)] == "cc"):
        return False
    # In `the chief, Maria Delgado`, the name already stands beside the description.
    is_apposed = mention.get("form") == "description" and any(
        other["entity"] == mention["entity"]
        and other.get("form") == "name"
        and max(other["start"] - mention["end"], mention["start"] - other["end"]) <= 1
        for other in record["mentions"]
    )
    written = mention.get("text") or " ".join(record["words"][mention["start"] : mention["end"]])
    return not is_apposed and _tells_more(name_of(mention), written)


def _tells_more(name: str, written: str) -> bool:
    """Tell whether the name has a word that the phrase lacks. `A van` adds nothing to `the van`."""
    return not set(name.lower().split()) <= {*written.lower().split(), *ARTICLES}


def _shorten(name: str) -> str:
    short = shorten(name, _MAX_NAME_CHARACTERS, placeholder="…")
    return name[:_MAX_NAME_CHARACTERS] + short if short == "…" else short
