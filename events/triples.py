"""Records as triples: who did what to whom, a row for each pair of parties."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ..core.frames.display import frame_lemma, least_score, sense_lemma
from ..core.languages.english.implicit_arguments import implicit_object, implicit_subject
from ..core.languages.english.senses import is_auxiliary, is_light
from ..core.schema import Frame, Record, Span
from ..core.syntax import ParsedSentence
from ..core.tags import core_number, is_core_role, plain_role
from .frame_rows import role_cells
from .rows import Layout, Results, Row, by_sentence
from .wording import Wording

_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("subject", "action", "object", "sense"), str),
    **{"negated": bool, "happened": float, "source": str, "time": str, "place": str},
    **{"score": float, "sentence": str},
}
_CIRCUMSTANCES = {"time": ("ARGM-TMP", "AM-TMP"), "place": ("ARGM-LOC", "AM-LOC")}


class Term(NamedTuple):
    """A triple's subject or object."""

    text: str
    is_clause: bool = False  # This is also true of anything else that names nobody.


class Triple(NamedTuple):
    subject: Term | None
    object: Term | None
    cells: Row  # The other columns.


def to_triples(records: Results) -> list[Row]:
    """Give the rows of `--format triples`, for one input's result or for a list of them."""
    return TRIPLES.table(records)


def find_triples(record: Record) -> Iterator[Triple]:
    sentence = _TripleFinder(record)
    for frame in sentence.frames.values():
        if frame["predicate"] not in sentence.nouns and not is_auxiliary(frame):
            yield from sentence.triples(frame)


class _TripleFinder(ParsedSentence):
    def __init__(self, record: Record) -> None:
        super().__init__(record)
        self.wording = Wording(record)
        spans = (span for frame in self.frames.values() for span in frame.get("spans") or [])
        self.has_tree = bool(self.heads) and any("parties" in span for span in spans)
        self.verbs = dict(self._light_verbs())  # By the position of its noun.
        self.nouns = {verb["predicate"]: self.frames[noun] for noun, verb in self.verbs.items()}

    def triples(self, frame: Frame) -> Iterator[Triple]:
        position = frame["predicate"]
        verb = self.verbs.get(position, frame)
        subjects, objects = map(self._terms, ends := self._completed(frame, verb))
        if objects and frame.get("lemma") == "be":
            objects = self._with_preposition(objects, ends[1][0])
        if verb.get("pos") == "NOUN":  # It is an event in its own right only with both parties.
            is_name = position > 0 and self.record["words"][position].istitle()
            is_event = bool(subjects and objects) and not is_name
        else:  # The copula's triple holds an adjective, and `including` is a preposition.
            is_event = verb.get("pos") != "ADJ" and self.relations[position] != "case"
        if not (is_event and (subjects or objects)):
            return
        roles = role_cells(verb, self.wording) | role_cells(frame, self.wording)
        source = verb.get("source")
        cells = {
            "action": self._action(frame),
            "sense": frame.get("sense"),
            "negated": frame.get("negated") or verb.get("negated"),
            "happened": verb.get("happened"),
            "source": source and self.wording.of(source),
            **{key: roles.get(long) or roles.get(a) for key, (long, a) in _CIRCUMSTANCES.items()},
            "score": least_score(frame),
            "sentence": self.wording.text,
        }
        absent: Sequence[Term | None] = [None]
        for subject, object_ in product(subjects or absent, objects or absent):
            yield Triple(subject, object_, cells)

    def _light_verbs(self) -> Iterator[tuple[int, Frame]]:
        """Pair each noun's position with its light verb. Either frame may point to the other."""
        for position, frame in self.frames.items():
            for span in frame.get("spans") or []:
                inside = (self.frames.get(at) for at in range(span["start"], span["end"]))
                if span["role"] == "ARGM-LVB":
                    yield from ((position, verb) for verb in inside if verb)
                elif span["role"] == "ARGM-PRR" and is_light(frame):
                    yield from ((noun["predicate"], frame) for noun in inside if noun)

    def _completed(self, frame: Frame, verb: Frame) -> tuple[list[Span], list[Span]]:
        """Fill an empty end from the tree, with a word that has no role in the frame."""
        ends = self._ends(frame)
        if all(ends) or verb.get("pos") not in ("VERB", "AUX") or not self.has_tree:
            return ends
        finders = (implicit_subject, implicit_object) if verb is frame else (implicit_subject,)
        for end, find in zip(ends, finders, strict=False):
            span = None if end else find(self, verb["predicate"])
            if span and not any(
                s["start"] <= span["head"] < s["end"] for s in frame.get("spans") or []
            ):
                end.append(span)
        return ends

    def _ends(self, frame: Frame) -> tuple[list[Span], list[Span]]:
        """Give the pieces of the subject, and those of the object."""
        pieces: dict[int, list[Span]] = {}
        for span in frame.get("spans") or []:
            if is_core_role(role := plain_role(span["role"])):
                pieces.setdefault(core_number(role) or 0, []).append(span)
        first = core_number(frame.get("first_role") or "")
        if first is None:  # Without a roleset, the tree tells `arrived` from `was sold`.
            lowest = min(pieces, default=0)
            words = (
                at for span in pieces.get(lowest, []) for at in range(span["start"], span["end"])
            )
            first = lowest if any(self.relations[at] == "nsubj" for at in words) else 0
        first = 0 if 0 in pieces else first
        later = min((number for number in pieces if number > first), default=-1)
        return pieces.get(first, []), pieces.get(later, [])

    def _terms(self, pieces: list[Span]) -> list[Term]:
        if not pieces:
            return []
        if pieces[0].get("parties") is None:  # A corpus, or a model without relations, has none.
            return [Term(" ".join(map(self.wording.of, pieces)))]
        for span in pieces:
            if not span.get("parties") and (inner := self._main_frame(span)):
                return [Term(self._action(self.nouns.get(inner["predicate"], inner)), True)]
        parties = pieces[0]["parties"]
        return [Term(self.wording.of(party), not parties) for party in parties or pieces[:1]]

    def _with_preposition(self, terms: list[Term], span: Span) -> list[Term]:
        """Keep the preposition after `be`: someone who is `against the plan` is not the plan."""
        if not span.get("parties") or self.relations[span["start"]] != "case":
            return terms
        return [Term(f"{self.record['words'][span['start']]} {term.text}", True) for term in terms]

    def _main_frame(self, clause: Span) -> Frame | None:
        """Find a clause's predicate: its head, or else the copula that hangs on it."""
        head, heads = clause.get("head"), self.record.get("heads") or []
        if head is None or head in self.frames:
            return self.frames.get(head)  # type: ignore[arg-type]
        copulas = (
            self.frames.get(at)
            for at, above in enumerate(heads[clause["start"] : clause["end"]], clause["start"])
            if above == head + 1 and self.relations[at] == "cop"
        )
        return next(copulas, None)

    def _action(self, frame: Frame) -> str:
        """Return the frame's lemma or, for a noun, its sense's verb: `decide` for `decision`."""
        is_noun = frame.get("pos") == "NOUN"
        return (is_noun and sense_lemma(frame)) or frame_lemma(self.record, frame)


def _events(record: Record) -> Iterator[Row]:
    for subject, object_, cells in find_triples(record):
        yield cells | {"subject": subject and subject.text, "object": object_ and object_.text}


TRIPLES = Layout(by_sentence(_events), lambda _: _COLUMNS, keeps_empty=False)
