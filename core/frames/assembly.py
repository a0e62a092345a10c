"""Joins a sentence's labelled windows into a record, and says what follows from its frames."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import cast

from ..arrays import UNKNOWN, Example
from ..features.examples import given_frames
from ..features.lexicon import Lexicon
from ..features.windows import join_heads
from ..options import Options
from ..schema import Frame, Record, is_auxiliary, target_of
from ..settings import Settings
from ..tags import NEGATION_ROLES, core_number, is_predicate_role
from .events import mark_parents, mark_sources
from .frame_reader import FrameReader, Labelled
from .headwords import span_head
from .negation import mark_negation
from .parties import find_parties
from .role_meanings import general_meaning
from .syntax import Syntax

# A given frame's keys that are always worked out anew, and those that a bare predicate keeps.
_RESULTS = (
    *("score", "spans", "window", "raw_tags", "sense_score", "definition"),
    *("negated", "happened", "target", "first_role", "parent", "parent_role", "source"),
)
_NAMES = ("sense", "lemma", "pos")


def assemble(
    records: Sequence[Record],
    encoded: Sequence[Sequence[Example]],
    labelled: Iterator[Labelled],
    reader: FrameReader,
    options: Options,
) -> list[Record]:
    """Return labelled copies of the records. `labelled` has an item for each of their examples."""
    results = []
    for record, examples in zip(records, encoded, strict=True):
        given = {frame["predicate"]: frame for frame in given_frames(record, options.predicates)}
        result = _joined(record, given, examples, [next(labelled) for _ in examples])
        if reader.settings.reads_lexicon:
            _explain(result, reader.settings, reader.lexicon)
        if not options.auxiliaries:
            _drop_auxiliaries(result, keep=set(given))
        results.append(result)
    return results


def _joined(
    record: Record, given: dict[int, Frame], examples: Sequence[Example], parts: list[Labelled]
) -> Record:
    result = record.copy()
    # What an earlier prediction supplied, and we took as given, is still not gold.
    predicted = {*(record.get("predicted") or [])} & {"heads", "relations", "predicates"}
    if trees := [part.heads for part in parts if part.heads is not None]:
        result["heads"] = join_heads([part.window for part in parts], trees)
        predicted = predicted - {"relations"} | {"heads"}
        result.pop("relations", None)  # They were another tree's.
    if parts[0].relations is not None and result.get("relations") is None:
        result["relations"] = _joined_relations(parts, result["heads"])
        predicted.add("relations")
    if any(UNKNOWN in example["predicate_marks"] for example in examples):
        result.pop("partial", None)
        predicted.add("predicates")
    result["frames"] = [
        _merged(given.get(frame["predicate"]), frame) for part in parts for frame in part.frames
    ]
    targets = {frame["predicate"]: target_of(frame) for frame in record.get("frames") or []}
    for frame in result["frames"]:
        if targets.get(frame["predicate"]) not in (None, target_of(frame)):
            frame["target"] = targets[frame["predicate"]]
    result["predicted"] = sorted(predicted)
    return result


def _joined_relations(parts: list[Labelled], heads: list[int]) -> list[str]:
    """A window's root that hangs on another word once they are joined has no known relation."""
    owned = (
        (relations or [])[window.own_start - window.start : window.own_end - window.start]
        for window, _, _, relations in parts
    )
    return [
        "root" if not head else "dep" if relation == "root" else relation
        for relation, head in zip(chain.from_iterable(owned), heads, strict=True)
    ]


def _merged(given: Frame | None, labelled: Frame) -> Frame:
    """Keep a given frame's own keys. Old labels go, but a bare predicate keeps its names."""
    if not given:
        return labelled
    dropped = _RESULTS if given.get("spans") is None else _RESULTS + _NAMES
    kept = {key: value for key, value in given.items() if key not in dropped and value is not None}
    frame = cast(Frame, {**labelled, **kept})
    if "sense" in kept and "sense_score" in frame:
        frame["sense_score"] = 1.0
    return frame


def _explain(record: Record, settings: Settings, lexicon: Lexicon) -> None:
    """Add what follows from the lexicon and the tree."""
    # In the thesis's trees a phrase's head is its preposition, which tells a reader nothing.
    heads = record.get("heads") if settings.trees == "ud" else None
    for frame in record["frames"]:
        if heads and settings.relations:
            _add_particle(record, frame)
        roleset = lexicon.roleset(frame.get("sense") or "")
        for span in frame["spans"]:
            if heads:
                span["head"] = span_head(heads, span["start"], span["end"])
            number = core_number(span["role"])
            if number is not None:
                gloss = roleset.roles[number][1] if roleset and number in roleset.roles else None
            else:
                gloss = None if is_predicate_role(span["role"]) else general_meaning(span["role"])
            if gloss:
                span["gloss"] = gloss.lower()  # The frame files have `Buyer` beside `buyer`.
    if NEGATION_ROLES.intersection(settings.roles):
        mark_negation(record | {"heads": heads or []})
    if heads and settings.relations:
        _link_events(record, lexicon)


def _link_events(record: Record, lexicon: Lexicon) -> None:
    syntax, frames = Syntax(record), record["frames"]
    for frame in frames:
        if (roleset := lexicon.roleset(frame.get("sense") or "")) and roleset.roles:
            frame["first_role"] = f"ARG{min(roleset.roles)}"
        for span in frame["spans"]:
            if not is_predicate_role(span["role"]):
                span["parties"] = find_parties(syntax, span)
    mark_parents(frames, syntax)
    if lexicon.reports:
        mark_sources(frames, syntax, lexicon.reports)


def _add_particle(record: Record, frame: Frame) -> None:
    """Name a phrasal verb whole, `tell off`, where no roleset has done so."""
    if frame.get("pos") == "VERB" and " " not in (frame.get("lemma") or " "):
        for word in range(frame["predicate"] + 1, len(record["words"])):
            is_own = record["heads"][word] == frame["predicate"] + 1
            if is_own and record["relations"][word] == "compound:prt":
                frame["lemma"] += f" {record['words'][word].lower()}"
                return


def _drop_auxiliaries(record: Record, keep: set[int]) -> None:
    frames = [
        frame for frame in record["frames"] if frame["predicate"] in keep or not is_auxiliary(frame)
    ]
    if len(frames) < len(record["frames"]):
        # Training on this record must not learn that the words left out are no predicates.
        record.update({"frames": frames, "partial": True})
