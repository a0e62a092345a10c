"""Records as the rows of a table: one for each frame, with a column for each role."""

from collections.abc import Iterable, Iterator

from ..core.frames.display import frame_lemma, least_score
from ..core.languages.english.mention_index import MentionIndex
from ..core.languages.english.naming import mention_name, without_article
from ..core.languages.english.senses import is_auxiliary
from ..core.schema import Frame, Record, argument_kind
from ..core.syntax import ParsedSentence
from ..core.tags import (
    CORE_ROLES,
    base_role,
    core_number,
    is_continuation,
    is_core_role,
    is_predicate_role,
    plain_role,
)
from .rows import Layout, Results, Row, by_sentence
from .wording import Wording, named_source

_CORE_ROLES = [f"ARG{number}" for number in range(CORE_ROLES)]
# These columns come before those of the roles, and `_LAST` after them. Each has its type.
_FIRST: dict[str, type] = {
    **dict.fromkeys(("sentence", "predicate", "lemma", "pos", "sense"), str),
    "negated": bool,
    **dict.fromkeys(("char_start", "char_end"), int),
}
_LAST: dict[str, type] = {
    **{f"{role}_head": str for role in _CORE_ROLES},
    **{"happened": float, "source": str, "parent": str, "score": float, "sentence_start": int},
    **{f"{role}_parties": str for role in _CORE_ROLES},
    "status": str,
}


def to_rows(records: Results, *, roles: Iterable[str] = ()) -> list[Row]:
    """Return a row for each frame except auxiliaries, as `sgsrl predict` writes to a CSV file.

    `records` is the result for one input, or a list of such results. An input without frames keeps
    one row of `None`. There is a column for each role that occurs, and for each of `roles`; give
    `labeller.settings.roles` to have the same columns whatever the text.
    """
    return FRAMES.table(records, roles)


def role_cells(frame: Frame, wording: Wording, mentions: MentionIndex) -> Row:
    """Join a `C-X` to its `X` with a space, and two arguments of one role with a semicolon."""
    cells: Row = {}

    def add(column: str, text: str, separator: str = "; ") -> None:
        cells[column] = f"{cells[column]}{separator}{text}" if column in cells else text

    for span in sorted(frame.get("spans") or [], key=lambda span: span["start"]):
        if not _has_column(span["role"]):
            continue
        role, separator = plain_role(span["role"]), " " if is_continuation(span["role"]) else "; "
        for column in {role, base_role(span["role"])}:
            add(column, wording.of(span), separator)
        if is_core_role(role):
            numbered = f"ARG{core_number(role)}"
            if span.get("head") is not None:
                cells.setdefault(f"{numbered}_head", wording.words[span["head"]])
            for party in span.get("parties") or []:
                name = mention_name(mentions, mentions.find(party["start"], party["end"]))
                add(f"{numbered}_parties", without_article(name) if name else wording.of(party))
    return cells


def _events(record: Record) -> Iterator[Row]:
    frames = {frame["predicate"]: frame for frame in record.get("frames") or []}
    wording, offset = Wording(record), record.get("char_start")
    mentions = MentionIndex(ParsedSentence(record))
    for position, frame in sorted(frames.items()):
        if is_auxiliary(frame):
            continue
        parent = frames.get(frame.get("parent"))  # type: ignore[arg-type]
        event = {
            "sentence": wording.text,
            "predicate": wording.words[position],
            **{
                key: frame.get(key)
                for key in ("lemma", "pos", "sense", "negated", "happened", "status")
            },
            "source": named_source(record, frame),
            "parent": parent and frame_lemma(record, parent),
            "score": least_score(frame),
        }
        if argument_kind(record) == "heads":  # Only a table of head words has this column.
            event["argument_kind"] = "heads"
        if wording.bounds and isinstance(offset, int):
            start, end = (offset + bound for bound in wording.bounds[position])
            event |= {"char_start": start, "char_end": end, "sentence_start": offset}
        yield role_cells(frame, wording, mentions) | event


def _columns(found: set[str]) -> dict[str, type]:
    roles = {base_role(role) for role in found - {*_FIRST, *_LAST} if _has_column(role)}
    if all(role in _CORE_ROLES for role in filter(is_core_role, roles)):
        roles |= {*_CORE_ROLES}
    ordered = sorted(roles, key=lambda role: (not is_core_role(role), role))
    return _FIRST | dict.fromkeys(ordered, str) | _LAST


def _has_column(role: str) -> bool:
    """Tell whether the table shows the role. It leaves out the predicate and `R-X` references."""
    return not is_predicate_role(role) and (role == base_role(role) or is_continuation(role))


FRAMES = Layout(by_sentence(_events), _columns, keeps_empty=True)
