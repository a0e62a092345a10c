"""Finds errors in edited labels that would otherwise be converted, scored or learnt unnoticed."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

from ..core.errors import InputError
from ..core.frames.role_meanings import MEANINGS
from ..core.schema import Frame, Located, Record, Span, argument_kind
from ..core.tags import is_core_role, is_predicate_role
from ..core.text.spelling import spelling
from ..words_sgsrl import locate_words

logger = logging.getLogger(__name__)


def checked_labels(
    sentences: Iterable[Located], known: Sequence[str] = (), *, as_conll2009: bool = False
) -> Iterator[Located]:
    """Pass the sentences on, and refuse two kinds of label error.

    One is a span whose `text` is not the words that it covers. The other, which shows only after
    the last sentence, is a role spelt in two ways. `known` are a model's or the gold data's roles.
    With `as_conll2009`, two spellings on head words only get a warning, since the official scorer
    takes them for two roles.
    """
    on_heads = as_conll2009
    counts: Counter[str] = Counter()
    first_location: dict[str, str] = {}
    for location, record in sentences:
        on_heads &= argument_kind(record) == "heads"
        frames = record.get("frames") or []
        for span in (span for frame in frames for span in frame.get("spans") or []):
            counts[span["role"]] += 1
            first_location.setdefault(span["role"], location)
            if isinstance(text := span.get("text"), str) and not _matches_words(record, span, text):
                words = " ".join(record["words"][span["start"] : span["end"]])
                raise InputError(
                    f"{location}: {span['role']} has the text {text!r:.80}, but its start and end "
                    f"[{span['start']}, {span['end']}) cover {words!r:.80}. "
                    "Correct the bounds, and correct or delete the text"
                )
        yield location, record
    # If one role is PropBank's, all of PropBank's count as known, even those that never occurred.
    usual = [*_standard_roles([*known, *dict(counts.most_common())]), *known]
    spellings = {_role_key(role): role for role in usual}
    for role, count in counts.most_common():
        if (right := spellings.setdefault(_role_key(role), role)) != role and role not in known:
            fault = f"{first_location[role]}: the role {role!r} is another spelling of {right!r}"
            if not on_heads:
                raise InputError(f"{fault}: rename it ({count:,} in all)")
            logger.warning(f"{fault}, but counts as a different role ({count:,} in all)")


def spelt_like(sentences: Iterable[Located], known: Sequence[str]) -> list[Located]:
    """Respell the roles as `known` does, unless some core role already has that spelling."""
    sentences = list(sentences)
    frames = (frame for _, record in sentences for frame in record.get("frames") or [])
    spans = [span for frame in frames for span in frame.get("spans") or []]
    usual = _standard_roles(known)
    if not any(is_core_role(span["role"]) and span["role"] in usual for span in spans):
        spellings = {_role_key(role): role for role in (*usual, *known)}
        for span in spans:
            span["role"] = spellings.get(_role_key(span["role"]), span["role"])
    return sentences


def refuse_overlaps(location: str, record: Record) -> None:
    """Refuse a frame with two roles on one word, for a format that has room for only one."""
    for frame in record.get("frames") or []:
        for left, right in pairwise(sorted(frame.get("spans") or [], key=itemgetter("start"))):
            if right["start"] < left["end"]:
                raise InputError(
                    f"{location}: spans {left['role']} [{left['start']}, {left['end']}) and "
                    f"{right['role']} [{right['start']}, {right['end']}) overlap, "
                    "which this format cannot hold; use .jsonl"
                )


def has_arguments(frame: Frame) -> bool:
    return any(not is_predicate_role(span["role"]) for span in frame.get("spans") or [])


def _standard_roles(roles: Sequence[str]) -> list[str]:
    """List PropBank's roles in the style, `ARG0` or `A0`, of the first core role among `roles`."""
    long = [prefix + role for role in MEANINGS for prefix in ("", "C-", "R-")]
    short = [role.replace("ARG", "A") for role in long]
    styles = (
        style for role in filter(is_core_role, roles) for style in (long, short) if role in style
    )
    return next(styles, [])


def _matches_words(record: Record, span: Span, text: str) -> bool:
    if record.get("multiword_tokens"):
        from ..events.wording import Wording  # It loads numpy, which scoring does not need.

        if " ".join(text.split()) == Wording(record).of(span):
            return True
    words = record["words"][span["start"] : span["end"]]
    spellings = ("".join("".join(forms).split()) for forms in (words, map(spelling, words)))
    # In raw text a word may be broken over two lines, or hold a ligature.
    return "".join(text.split()) in spellings or locate_words(text, words) is not None


def _role_key(role: str) -> str:
    """Return a key that a role's spellings share, such as `Arg0`, `ARG-0` and `A0`."""
    return re.sub(r"^([CR]?)ARG(?=[\dAM])", r"\1A", re.sub(r"[\s_-]", "", role).upper())
