"""Finds the slips in labelled data that would train or score in silence, and says what is new."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...core.errors import InputError
from ...core.schema import Located, Record, Span, without
from ...core.text.tokenizing import spelling
from ...words_sgsrl import locate_words

logger = logging.getLogger(__name__)


def check_span_texts(sentences: Iterable[Located]) -> None:
    """Refuse a span whose `text` and bounds disagree, as one of the two was edited alone."""
    for location, record, span in _spans(sentences):
        if isinstance(text := span.get("text"), str) and not _reads(record, span, text):
            words = " ".join(record["words"][span["start"] : span["end"]])
            raise InputError(
                f"{location}: {span['role']} has the text {text!r:.80}, but its start and end "
                f"[{span['start']}, {span['end']}) cover {words!r:.80}. "
                "Correct the bounds, and correct or delete the text"
            )


def check_role_spellings(sentences: Iterable[Located], known: Sequence[str]) -> None:
    """Refuse a role that respells one that the model knows, or a commoner one in the data."""
    places = defaultdict(list)
    for location, _, span in _spans(sentences):
        places[span["role"]].append(location)
    spellings = {_role_key(role): role for role in known}
    for role in sorted(places, key=lambda role: -len(places[role])):
        usual = spellings.setdefault(_role_key(role), role)
        if usual != role and role not in known:
            whose = "the model's" if usual in known else f"{len(places[usual]):,} spans'"
            raise InputError(
                f"{places[role][0]}: the role {role!r} is another spelling of {whose} {usual!r}: "
                f"rename it ({len(places[role]):,} in all)"
            )


def announce_roles(
    train: Sequence[Located], scored: Sequence[Located], known: Sequence[str]
) -> None:
    learnt, wanted = (Counter(s["role"] for _, _, s in _spans(part)) for part in (train, scored))
    if new := _listed(learnt, leave=known):
        logger.info("%s, with their spans: %s.", "New roles" if known else "Roles", new)
    if unknown := _listed(wanted, leave=[*known, *learnt]):
        logger.warning("Roles that the model does not learn, and so will miss: %s.", unknown)


def announce_overlap(train: Sequence[Located], scored: Sequence[Located], name: str) -> None:
    seen = {tuple(record["words"]): location for location, record in train}
    both = [
        (location, seen[words])
        for location, record in scored
        if record.get("frames") and (words := tuple(record["words"])) in seen
    ]
    if both:
        logger.warning(
            "%s of the %s sentences of %s are also trained on, which flatters its figures: "
            "%s is %s.",
            *(f"{len(both):,}", f"{len(scored):,}", name, *both[0]),
        )


def without_predicted_heads(record: Record) -> Record:
    """Leave out a tree that a model gave, which is no gold to learn from or to score against."""
    predicted = record.get("predicted") or []
    if "heads" in predicted:
        return without(record, "heads", "relations")
    return without(record, "relations") if "relations" in predicted else record


def _spans(sentences: Iterable[Located]) -> Iterator[tuple[str, Record, Span]]:
    for location, record in sentences:
        for frame in record.get("frames") or []:
            for span in frame.get("spans") or []:
                yield location, record, span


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


def _listed(counts: Counter[str], *, leave: Sequence[str]) -> str:
    return ", ".join(f"{role} {n:,}" for role, n in counts.most_common() if role not in leave)
