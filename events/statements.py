"""Records as statements: a row for each clause, with a sentence that stands alone."""

from collections.abc import Iterator

from ..core.languages.english.appositions import find_appositions
from ..core.languages.english.clauses import Clause
from ..core.languages.english.naming import put_names, without_article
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
from .wording import named_source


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
    def conjuncts(argument: Argument | None) -> list[Argument]:
        return split_conjuncts(writer.sentence, argument) if argument else []

    return {
        "statement": write_statement(writer.sentence, clause, writer.spell),
        **writer.parties("subject", conjuncts(clause.subject), clause),
        **writer.parties("object", conjuncts(clause.object), clause),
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
    source, status = frame.get("source"), frame.get("status")
    # It is the writer who describes the speaker in `according to Jo Li, the mayor`.
    if (source or {}).get("start") in name.words + description.words:
        source, status = None, "fact"
    is_claim = bool(source) or status in ("claimed", "denied")
    if not is_claim and status != "fact" and sentence.relations[top] in ("ccomp", "csubj"):
        return  # It may hold only in a dream or a falsehood.
    head, tail = writer.spell(name.words), writer.spell(description.words)
    verb = form_of_be(sentence, name, is_past=False)
    names = put_names(sentence.mentions, name.words + description.words)
    named, described = writer.spell(name.words, names), writer.spell(description.words, names)
    yield {
        "statement": write_apposition(named, verb, described, source, is_claim),
        **writer.parties("subject", [name]),
        **writer.parties("object", [description]),
        "object": without_article(writer.spell(name_words(sentence, description), names)),
        **{"action": "be", "head": head, "relation": verb, "tail": tail, "negated": False},
        "status": status and ("claimed" if is_claim else "fact"),
        "source": source and named_source(writer.record, frame),
        **writer.of_word(description.head),
    }


_FIRST = ("statement", "subject", "action", "object", "head", "relation", "tail", "details")
_COLUMNS = dict.fromkeys(_FIRST, str) | COLUMNS
STATEMENTS = Layout(by_sentence(_rows), lambda _: _COLUMNS, keeps_empty=False)
