"""Checks a run's data for new roles and overlapping splits, and removes predicted trees."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence

from ...core.errors import InputError
from ...core.schema import Frame, Located, Record, without
from ...core.text.spelling import spelling
from ...data.corpora.public import is_public

logger = logging.getLogger(__name__)


def announce_roles(
    train: Sequence[Located], scored: Sequence[Located], known: Sequence[str]
) -> None:
    """Log the roles that are new to the model, and warn of those that only scored data has."""
    learnt = _count_roles(train)
    if new := _format_counts(learnt, without_roles=known):
        logger.info("%s, with their spans: %s.", "New roles" if known else "Roles", new)
    if unknown := _format_counts(_count_roles(scored), without_roles=[*known, *learnt]):
        logger.warning("Roles that the model does not learn, and so will miss: %s.", unknown)


def without_scored(train: list[Located], scored: Sequence[Located]) -> list[Located]:
    """Leave out the training sentences that are also scored, since they would flatter the figures.

    The public corpora keep their published splits, so that figures compare with other people's.
    """
    places = {sentence_key(record): place for place, record in scored if record.get("frames")}
    kept, pairs = [], []
    for location, record in train:
        place = places.get(sentence_key(record))
        if place is None or (is_public(location) and is_public(place)):
            kept.append((location, record))
        else:
            pairs.append(f"{location} is {place}")
    if pairs and not kept:
        raise InputError(
            f"every training sentence is also scored: {pairs[0]}. "
            "Score on other sentences, or pass --train_on_scored"
        )
    if pairs:
        logger.info("%s scored sentence(s) are not trained on: %s.", f"{len(pairs):,}", pairs[0])
    return kept


def refuse_held_out(train: Sequence[Located], held_out: Sequence[Located]) -> None:
    """Refuse to learn from a sentence that is held out for scoring, however it is typed."""
    dev = {sentence_key(record): where for where, record in held_out}
    leaks = [
        f"{where} is {dev[key]}"
        for where, record in (train if dev else [])
        if (key := sentence_key(record)) in dev
    ]
    if leaks:
        heading = f"{len(leaks):,} training sentence(s) are also held out. Keep each in one part:"
        raise InputError("\n".join([heading, *leaks]))


def sentence_key(record: Record) -> str:
    """Return a sentence's letters and digits, which do not depend on how its words were split."""
    text = "".join(map(spelling, record["words"])).casefold()
    return "".join(filter(str.isalnum, text)) or text


def announce_overlap(train: Sequence[Located], scored: Sequence[Located], name: str) -> None:
    """Warn if sentences of the split `name` are also in the training data.

    Published splits share a few short sentences, and must stay as they are to be comparable.
    """
    seen = {tuple(record["words"]): location for location, record in train}
    shared = [
        (location, seen[words])
        for location, record in scored
        if record.get("frames") and (words := tuple(record["words"])) in seen
    ]
    if shared:
        logger.warning(
            "%s of the %s sentences of %s are also trained on, which flatters its figures: "
            "%s is %s.",
            *(f"{len(shared):,}", f"{len(scored):,}", name, *shared[0]),
        )


def without_predicted_heads(record: Record) -> Record:
    """Remove the heads and relations that a model predicted, since they are not gold labels."""
    predicted = record.get("predicted") or []
    if "heads" in predicted:
        return without(record, "heads", "relations")
    return without(record, "relations") if "relations" in predicted else record


def frames_in(records: Iterable[Record]) -> list[Frame]:
    return [frame for record in records for frame in record.get("frames") or []]


def _count_roles(sentences: Sequence[Located]) -> Counter[str]:
    frames = frames_in(record for _, record in sentences)
    return Counter(span["role"] for frame in frames for span in frame.get("spans") or [])


def _format_counts(counts: Counter[str], *, without_roles: Sequence[str]) -> str:
    return ", ".join(
        f"{role} {count:,}" for role, count in counts.most_common() if role not in without_roles
    )
