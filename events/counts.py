"""Counts who did what to whom, with facts and claims apart: as a ranked list, or as a graph."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import BinaryIO, NamedTuple

from ..core.documents import document_name
from ..core.frames.display import frame_status, is_negated, one_line, sense_lemma
from ..core.languages.english.arguments import is_participant
from ..core.languages.english.clauses import Clause
from ..core.languages.english.naming import is_defining, is_proper, without_article
from ..core.languages.english.phrases import Argument
from ..core.languages.english.pronouns import is_indefinite, is_pronoun
from ..core.languages.english.saying import is_saying
from ..core.schema import Record
from .clause_cells import ClauseCells
from .graph_files import write_gexf, write_graphml
from .triples import find_triples

GRAPHS = ("gexf", "graphml")
RANKING_COLUMNS = ("count", "subject", "action", "objects", "status", "sentence")

_NOBODY = "(nobody named)"  # The graph's node for a missing subject.
_SHOWN_OBJECTS = 3
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


class _Event(NamedTuple):
    subject: str  # A name in lower case, or "" for nobody named. So is `object`.
    action: str
    status: str
    object: str


class EventCounts:
    """Holds the facts and the claims. Names that differ only in letter case are one.

    Memory grows with the distinct events, each of which keeps one sentence.
    """

    def __init__(self, records: Iterable[Record]) -> None:
        self._counts: Counter[_Event] = Counter()
        self._totals: Counter[tuple[str, str, str]] = Counter()  # By subject, action and status.
        self._examples: dict[_Event, tuple[float, str]] = {}
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._types: dict[str, Counter[str]] = defaultdict(Counter)
        for _, document in groupby(records, document_name):
            self._entity_names: dict[tuple[int, str], str] = {}
            for record in document:
                self._add(ClauseCells(record))

    def _add(self, writer: ClauseCells) -> None:
        for clause, subject, object_, cells in find_triples(writer):
            status = _counted_status(clause)
            if status is None or (object_ and not is_participant(object_.role)):
                continue
            who = self._key(writer, subject, cells["subject"])
            whom = self._key(writer, object_, cells["object"])
            # `Offered a loan to Ann` is one offer, although it has two objects.
            is_chief = cells["role"] == (clause.object and clause.object.role)
            # `He` stands for someone who is named elsewhere, and `someone` for nobody named.
            is_agentless = subject is None or is_indefinite(cells["subject"])
            if who or (whom and is_chief and is_agentless):
                event = _Event(who, cells["action"], status, whom)
                self._counts[event] += 1
                self._totals[event[:3]] += is_chief
                example = cells["score"] or 0, cells["sentence"]
                self._examples[event] = max(example, self._examples.get(event, example))

    def ranking(self) -> Iterator[tuple[int, str, str, str, str, str]]:
        """Yield a row for each subject, action and status, the commonest first."""
        groups: dict[tuple[str, str, str], list[_Event]] = defaultdict(list)
        for event, _ in self._counts.most_common():
            groups[event[:3]].append(event)
        for (who, action, status), total in self._totals.most_common():
            events = groups[who, action, status]
            objects = [self._name(event.object) for event in events if event.object]
            _, sentence = self._examples[events[0]]
            shown = "; ".join(objects[:_SHOWN_OBJECTS])
            yield (
                max(total, self._counts[events[0]]),
                self._name(who),
                action,
                shown,
                status,
                sentence,
            )

    def write_graph(self, file: BinaryIO, kind: str) -> None:
        """Write an edge from subject to object for each action and status."""
        import networkx  # It is slow to import.

        graph = networkx.MultiDiGraph()
        for number, (event, count) in enumerate(self._counts.most_common()):
            if event.object:
                ends = [
                    _xml_text(self._name(key) or _NOBODY) for key in (event.subject, event.object)
                ]
                for name, key in zip(ends, (event.subject, event.object), strict=True):
                    types = self._types[key].most_common(1)
                    graph.add_node(name, label=name, type=types[0][0] if types else "")
                action, sentence = _xml_text(event.action), _xml_text(self._examples[event][1])
                label = action if event.status == "fact" else f"{action} ({event.status})"
                data = {
                    "action": action,
                    "status": event.status,
                    "count": count,
                    "sentence": sentence,
                }
                graph.add_edge(*ends, number, **data, label=label, weight=float(count), kind=label)
        (write_gexf if kind == "gexf" else write_graphml)(graph, file)

    def _key(self, writer: ClauseCells, argument: Argument | None, name: str) -> str:
        """Return what a phrase is counted under. A clause names nobody, nor does a bare pronoun.

        An entity's sure mentions all count under its proper name, or else as the first of them.
        """
        if argument is None or argument.is_clause:
            return ""
        _, mention = writer.find(argument)
        full_name = mention and mention.get("name")
        if mention and full_name and not is_defining(writer.sentence.mentions, mention):
            entity = mention["entity"], full_name
            name = without_article(full_name) if is_proper(full_name) else name
            name = self._entity_names.get(entity, name)
            if not is_pronoun(name):
                self._entity_names[entity] = name
        elif mention and mention.get("form") == "pronoun":
            return ""
        if is_pronoun(name):
            return ""
        self._spellings[name.casefold()][name] += 1
        self._types[name.casefold()].update([mention.get("type") or ""] if mention else [])
        return name.casefold()

    def _name(self, key: str) -> str:
        return key and self._spellings[key].most_common(1)[0][0]


def _counted_status(clause: Clause) -> str | None:
    """Return `fact` or `claimed`, or None for a clause that is not counted."""
    frame = clause.verb
    if (frame.get("lemma") or sense_lemma(frame)) == "be" or is_saying(clause):
        return None
    # Without a `status`, the negation in `made no decision` shows only on the noun.
    status = None if is_negated(clause.event) and "status" not in frame else frame_status(frame)
    return status if status in ("fact", "claimed") else None


def _xml_text(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", one_line(text))
