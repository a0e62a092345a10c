"""Says what is new or shared in a run's data, and leaves out the trees that are no gold."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ...core.schema import Located, Record, Span, without

logger = logging.getLogger(__name__)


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


def _listed(counts: Counter[str], *, leave: Sequence[str]) -> str:
    return ", ".join(f"{role} {n:,}" for role, n in counts.most_common() if role not in leave)
