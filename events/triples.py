"""Records as triples: who did what to whom, with a row for each pair that takes part."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from ..core.languages.english.arguments import is_participant
from ..core.languages.english.clauses import EVENT_NOUN, Clause, Clauses
from ..core.languages.english.parties import is_ruled_out
from ..core.languages.english.phrases import (
    Argument,
    is_respective,
    names_circumstance,
    split_conjuncts,
    without_descriptions,
)
from ..core.tags import core_number
from .clause_cells import COLUMNS, ClauseCells
from .rows import Layout, Results, Row, by_sentence


class Triple(NamedTuple):
    clause: Clause
    subject: Argument | None
    object: Argument | None
    cells: Row


def to_triples(records: Results) -> list[Row]:
    """Give the rows of `--format triples`, for one input's result or for a list of them."""
    return TRIPLES.table(records)


def find_triples(writer: ClauseCells) -> Iterator[Triple]:
    sentence = writer.sentence
    for clause in (clause for clause in sentence.clauses if _is_event(sentence, clause)):
        shared = writer.of_event(clause)
        for party, relation, end in _pairings(sentence, clause):
            for subject, object_, head, tail in _choices(sentence, clause, party, end):
                # One who did not find `a man who smokes` may well have found a man.
                shown = tail if shared["negated"] else tail and without_descriptions(sentence, tail)
                words = writer.as_written(head, relation, shown)
                names = {
                    **writer.parties("subject", [subject] if subject else [], clause),
                    **writer.parties("object", [object_] if object_ else [], clause),
                    "role": object_ and object_.role,
                }
                yield Triple(clause, subject, object_, shared | names | words)


def _is_event(sentence: Clauses, clause: Clause) -> bool:
    position, subject, object_ = clause.verb["predicate"], clause.subject, clause.object
    if clause.verb.get("pos") == "NOUN":  # It needs both parties: `Acme's purchase of the plant`.
        is_name = position > 0 and sentence.words[position].istitle()
        return bool(subject and object_ and object_.head > position) and not is_name
    if led := sentence.leading.get(position):
        # `Refused to pay` is a deed of its own. `Began to pay` and `is able to pay` are not.
        has_doer = subject is not None and core_number(subject.role) == 0
        return has_doer and led.verb.get("status") != "fact"
    return bool(subject or object_)


def _pairings(
    sentence: Clauses, clause: Clause
) -> Iterator[tuple[Argument | None, list[int], Argument | None]]:
    """Yield each row's object, with the relation and the tail in which the text has it."""
    tails = [
        other
        for other in clause.others
        if is_participant(other.role)
        or other.role == EVENT_NOUN
        or names_circumstance(sentence, other)
    ]
    first = next(iter(tails), None)
    takes_part = first is not None and is_participant(first.role)
    # In a passive, something is done to the head. Its row has the agent's words, if there is one.
    patient = (
        clause.head
        if clause.head and clause.head.role and clause.head is not clause.subject
        else None
    )
    if not takes_part or (patient and clause.subject is None):
        others = (other for other in clause.others if not is_ruled_out(sentence, other.head))
        yield patient, clause.relation, first or next(others, None)
        if first and (first.is_clause or not takes_part):
            tails = tails[1:]
    # The relation of a later row holds the first tail: `offered a loan to`.
    is_held = first and (takes_part or first.role == EVENT_NOUN) and not first.is_clause
    held = without_descriptions(sentence, first).words if first and is_held else []
    for tail in tails:
        follows = tail is not first and held[:1] > clause.relation[:1]
        yield (patient if tail is clause.subject else tail), clause.relation + held * follows, tail


def _choices(
    sentence: Clauses, clause: Clause, object_: Argument | None, tail: Argument | None
) -> Iterator[list[Argument | None]]:
    """Yield the subject, the object, the head and the tail, once for each choice of conjuncts."""
    slots = clause.subject, object_, clause.head, tail
    conjuncts = {id(slot): split_conjuncts(sentence, slot) for slot in slots if slot}
    lengths = {len(each) for each in conjuncts.values()} - {1}
    choices: Iterable[tuple[Argument, ...]] = product(*conjuncts.values())
    if len(lengths) == 1 and is_respective(sentence, clause.top):
        repeated = (each * (max(lengths) // len(each)) for each in conjuncts.values())
        choices = zip(*repeated, strict=True)
    for choice in choices:
        chosen = dict(zip(conjuncts, choice, strict=True))
        yield [slot and chosen[id(slot)] for slot in slots]


_COLUMNS = dict.fromkeys(("subject", "action", "object", "role"), str) | COLUMNS
TRIPLES = Layout(
    by_sentence(lambda record: (triple.cells for triple in find_triples(ClauseCells(record)))),
    lambda _: _COLUMNS,
    keeps_empty=False,
)
