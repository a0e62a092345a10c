"""Records as statements: a row for each clause, with a sentence that stands alone."""

from collections.abc import Iterator

from ..core.frames.display import source_name
from ..core.languages.english.appositions import find_appositions
from ..core.languages.english.clauses import Clause
from ..core.languages.english.phrases import Argument, name_words, split_conjuncts
from ..core.languages.english.statements import (
    form_of_be,
    makes_statement,
    write_apposition,
    write_statement,
)
from ..core.schema import Frame, Record
from .clause_cells import COLUMNS, ClauseCells
from .rows import Layout, Results, Row, by_sentence


def to_statements(records: Results) -> list[Row]:
    """Give the rows of `--format statements`, for one input's result or for a list of them."""
    return STATEMENTS.table(records)


def _rows(record: Record) -> Iterator[Row]:
    writer = ClauseCells(record)
    for clause in writer.sentence.by_top.values():
        if makes_statement(writer.sentence, clause):
            yield _clause_row(writer, clause)
    for name, description in find_appositions(writer.sentence):
        yield from _apposition_rows(writer, name, description)


def _clause_row(writer: ClauseCells, clause: Clause) -> Row:
    def names(argument: Argument | None) -> str | None:
        conjuncts = split_conjuncts(writer.sentence, argument) if argument else []
        return "; ".join(writer.name(clause, conjunct) for conjunct in conjuncts) or None

    return {
        "statement": write_statement(writer.sentence, clause, writer.spell),
        "subject": names(clause.subject),
        "object": names(clause.object),
        **writer.as_written(clause.head, clause.relation, next(iter(clause.others), None)),
        "details": "; ".join(writer.spell(other.words) for other in clause.others[1:]) or None,
        **writer.of_event(clause),
    }


def _apposition_rows(writer: ClauseCells, name: Argument, description: Argument) -> Iterator[Row]:
    """Whoever says the clause around an apposition says the apposition too."""
    sentence, top = writer.sentence, name.head
    while top not in sentence.by_top and sentence.heads[top] >= 0:
        top = sentence.heads[top]
    frame: Frame = sentence.by_top[top].verb if top in sentence.by_top else {"predicate": top}
    source, status = source_name(writer.record, frame), frame.get("status")
    # It is the writer who describes the speaker in `according to Jo Li, the mayor`.
    if (frame.get("source") or {}).get("start") in name.words + description.words:
        source, status = "", "fact"
    is_claim = bool(source) or status in ("claimed", "denied")
    if not is_claim and status != "fact" and sentence.relations[top] in ("ccomp", "csubj"):
        return  # It may hold only in a dream or a falsehood.
    head, tail = writer.spell(name.words), writer.spell(description.words)
    verb = form_of_be(sentence, name, is_past=False)
    yield {
        "statement": write_apposition(head, verb, tail, source, is_claim),
        "subject": writer.spell(name_words(sentence, name)),
        "object": writer.spell(name_words(sentence, description)),
        **{"action": "be", "head": head, "relation": verb, "tail": tail, "negated": False},
        "status": status and ("claimed" if is_claim else "fact"),
        "source": source or None,
        **writer.of_word(description.head),
    }


_FIRST = ("statement", "subject", "action", "object", "head", "relation", "tail", "details")
_COLUMNS = dict.fromkeys(_FIRST, str) | COLUMNS
STATEMENTS = Layout(by_sentence(_rows), lambda _: _COLUMNS, keeps_empty=False)
