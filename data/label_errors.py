"""Finds the slips of editing labels that would otherwise convert, score or train in silence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..core.errors import InputError
from ..core.frames.role_meanings import MEANINGS
from ..core.schema import Located, Record, Span
from ..core.tags import is_core_role
from ..core.text.spelling import spelling
from ..words_sgsrl import locate_words


def checked_labels(sentences: Iterable[Located], known: Sequence[str] = ()) -> Iterator[Located]:
    """Pass sentences on. Refuse a moved span's stale text and, at the end, a misspelt role.

    The `known` roles are a model's, or the gold data's.
    """
    counts: Counter[str] = Counter()
    first: dict[str, str] = {}
    for location, record in sentences:
        for span in (s for frame in record.get("frames") or [] for s in frame.get("spans") or []):
            counts[span["role"]] += 1
            first.setdefault(span["role"], location)
            if isinstance(text := span.get("text"), str) and not _reads(record, span, text):
                words = " ".join(record["words"][span["start"] : span["end"]])
                raise InputError(
                    f"{location}: {span['role']} has the text {text!r:.80}, but its start and end "
                    f"[{span['start']}, {span['end']}) cover {words!r:.80}. "
                    "Correct the bounds, and correct or delete the text"
                )
        yield location, record
    # Beside `ARG0`, PropBank's other roles are known too, even those that have not occurred.
    usual = [*_standard_roles([*known, *dict(counts.most_common())]), *known]
    spellings = {_role_key(role): role for role in usual}
    for role, count in counts.most_common():
        if (right := spellings.setdefault(_role_key(role), role)) != role and role not in known:
            raise InputError(
                f"{first[role]}: the role {role!r} is another spelling of {right!r}: "
                f"rename it ({count:,} in all)"
            )


def _standard_roles(roles: Sequence[str]) -> list[str]:
    """List PropBank's roles as the first of these to be one of them spells it: `ARG0` or `A0`."""
    long = [prefix + role for role in MEANINGS for prefix in ("", "C-", "R-")]
    short = [role.replace("ARG", "A") for role in long]
    styles = (own for role in roles if is_core_role(role) for own in (long, short) if role in own)
    return next(styles, [])


def _reads(record: Record, span: Span, text: str) -> bool:
    words = record["words"][span["start"] : span["end"]]
    if "".join(text.split()) in (
        "".join("".join(w).split()) for w in (words, map(spelling, words))
    ):
        return True
    # In raw text a word may be broken over two lines, or hold a ligature.
    return locate_words(text, words) is not None


def _role_key(role: str) -> str:
    """Give `Arg0`, `ARG-0` and `A0` one key, and so `argm_tmp` and `AM-TMP`."""
    return re.sub(r"^([CR]?)ARG(?=[\dAM])", r"\1A", re.sub(r"[\s_-]", "", role).upper())
