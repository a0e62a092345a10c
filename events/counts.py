"""Counts who did what to whom, by the writer's account: as a ranked list, or as a graph."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from ..core.frames.display import LIKELY, one_line
from ..core.languages.english.pronouns import is_pronoun
from ..core.schema import Record
from .triples import Term, find_triples

GRAPHS = ("gexf", "graphml")
RANKING_COLUMNS = ("count", "subject", "action", "objects", "sentence")

_SHOWN_OBJECTS = 3
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


class EventCounts:
    """Holds what happened and is not negated. Names that differ only in letter case are one.

    Memory grows with the distinct events, each of which keeps one sentence.
    """

    def __init__(self, records: Iterable[Record]) -> None:
        self._counts: Counter[tuple[str, str, str | None]] = Counter()
        self._examples: dict[tuple[str, str, str | None], tuple[float, str]] = {}
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for record in records:
            for subject, object_, cells in find_triples(record):
                happened = cells["happened"] is None or cells["happened"] >= LIKELY
                if happened and not cells["negated"] and (who := self._party(subject)):
                    event = who, cells["action"], self._party(object_)
                    self._counts[event] += 1
                    example = cells["score"] or 0, cells["sentence"]
                    self._examples[event] = max(example, self._examples.get(event, example))

    def ranking(self) -> Iterator[tuple[int, str, str, str, str]]:
        """Yield a row for each subject and action, the commonest first."""
        objects: dict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
        for (who, action, whom), count in self._counts.items():
            objects[who, action][whom] = count
        for (who, action), counts in sorted(objects.items(), key=lambda item: -item[1].total()):
            ranked = [whom for whom, _ in counts.most_common()]
            shown = "; ".join([self._name(whom) for whom in ranked if whom][:_SHOWN_OBJECTS])
            _, sentence = self._examples[who, action, ranked[0]]
            yield counts.total(), self._name(who), action, shown, sentence

    def write_graph(self, file: BinaryIO, kind: str) -> None:
        """Write an edge from subject to object for each action."""
        import networkx  # It is slow to import.

        graph = networkx.MultiDiGraph()
        for number, (event, count) in enumerate(self._counts.most_common()):
            if (whom := event[2]) is not None:
                ends = [_xml_text(self._name(name)) for name in (event[0], whom)]
                graph.add_nodes_from((name, {"label": name}) for name in ends)
                action, sentence = _xml_text(event[1]), _xml_text(self._examples[event][1])
                # Gephi shows `label` and `weight`, and merges the edges of a pair unless their
                # kinds differ.
                shown = {"label": action, "weight": float(count), "kind": action}
                graph.add_edge(
                    *ends, number, action=action, count=count, sentence=sentence, **shown
                )
        if kind == "gexf":
            networkx.write_gexf(graph, file)
        else:
            networkx.write_graphml_xml(graph, file, named_key_ids=True)

    def _party(self, term: Term | None) -> str | None:
        if term is None or term.is_clause or is_pronoun(term.text):
            return None
        self._spellings[key := term.text.casefold()][term.text] += 1
        return key

    def _name(self, key: str) -> str:
        return self._spellings[key].most_common(1)[0][0]


def _xml_text(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", one_line(text))
