"""Gives a run's sentences one kind of argument, and no more roles on a word than tags can hold."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from ...core.errors import InputError
from ...core.frames.headwords import with_head_arguments
from ...core.schema import Frame, Located, Span
from ...core.tags import is_core_role, is_predicate_role
from ...data.label_errors import spelt_like
from ...evaluation.matching import has_head_words, has_spans
from ..settings.arguments import DataArguments, SgsrlTrainingArguments
from .label_checks import frames_in

logger = logging.getLogger(__name__)

_NAMED_OVERLAPS = 5


def uses_head_words(
    train: Sequence[Located],
    data: DataArguments,
    training: SgsrlTrainingArguments,
    start: Mapping[str, Any],
) -> bool:
    """Tell whether the run's roles are on head words. Refuse what does not suit its kind."""
    heads = next((place for place, record in train if has_head_words([record])), None)
    spans = next((place for place, record in train if has_spans([record])), None)
    if heads and data.argument_kind == "spans":
        raise InputError(f"{heads} has its roles on head words, which cannot teach spans")
    if start.get("argument_kind") == "heads":
        heads = heads or "the starting model"
    if heads and spans and not data.argument_kind:
        raise InputError(
            f"{heads} has its roles on head words, and {spans} on spans: "
            "pass --argument_kind heads to turn the spans into head words by their trees"
        )
    on_heads = data.argument_kind == "heads" if data.argument_kind else bool(heads)
    need_spans = {
        "rewrites": data.rewrites,
        "semantic_weight": training.semantic_weight,
        "syntactic_weight": training.syntactic_weight,
    }
    for name, value in need_spans.items():
        if value and on_heads and train:
            raise InputError(f"{name} needs spans, and this run has head words: pass --{name} 0")
    return on_heads


def on_head_words(sentences: Sequence[Located]) -> list[Located]:
    return [(place, with_head_arguments(record, place)) for place, record in sentences]


def unify_spelling(parts: Sequence[Sequence[Located]], known: Sequence[str]) -> None:
    """Respell the roles of head-word corpora in place, as the model or else the first part does.

    CoNLL-2009 has `A0` where the other corpora have `ARG0`.
    """
    frames = frames_in(record for _, record in parts[0])
    roles = known or sorted({span["role"] for frame in frames for span in frame.get("spans") or []})
    for part in parts:
        if has_head_words(record for _, record in part):
            spelt_like(part, roles)


def without_overlaps(sentences: Sequence[Located]) -> list[Located]:
    """Leave each word of a frame one role, and warn of the arguments that this leaves out."""
    result: list[Located] = []
    left_out = []
    for place, record in sentences:
        frames = []
        for frame in record.get("frames") or []:
            kept, extra = _split_overlapping(frame)
            predicate = record["words"][frame["predicate"]]
            left_out += [f"{span['role']} of {predicate!r:.40} in {place}" for span in extra]
            frames.append(frame | {"spans": kept} if extra else frame)
        result.append((place, record | {"frames": frames} if frames else record))
    if left_out:
        logger.warning(
            "%s argument(s) overlap another of their frame, and are not learnt, since a model "
            "gives a word one role. The first are: %s.",
            f"{len(left_out):,}",
            "; ".join(left_out[:_NAMED_OVERLAPS]),
        )
    return result


def _split_overlapping(frame: Frame) -> tuple[list[Span], list[Span]]:
    """Return the spans that stay and those that give way. `V` has priority, and then core roles."""

    def rank(span: Span) -> tuple[bool, bool]:
        return not is_predicate_role(span["role"]), not is_core_role(span["role"])

    taken: set[int] = set()
    kept, extra = [], []
    for span in sorted(frame.get("spans") or [], key=rank):
        if taken.isdisjoint(words := range(span["start"], span["end"])):
            taken.update(words)
            kept.append(span)
        else:
            extra.append(span)
    return kept, extra
