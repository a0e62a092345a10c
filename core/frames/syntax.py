"""A labelled sentence's UD tree, as the rules for parties and events ask about it."""

from collections.abc import Container

from ..schema import Phrase, Record

_CLAUSE_MAKERS = {"nsubj", "nsubj:pass", "csubj", "cop", "mark", "aux", "aux:pass", "expl"}


class Syntax:
    """Positions count from 0, heads too. The record must have `heads` and `relations`."""

    def __init__(self, record: Record) -> None:
        self.words, self.relations = record["words"], record["relations"]
        self.heads = [head - 1 for head in record["heads"]]
        self.children: list[list[int]] = [[] for _ in range(len(self.words) + 1)]
        for word, head in enumerate(self.heads):
            self.children[head].append(word)
        frames = record.get("frames") or []
        self.verbs = {frame["predicate"] for frame in frames if frame.get("pos") in ("VERB", "AUX")}

    def below(self, word: int, relations: Container[str], within: range) -> list[int]:
        """Give those of the word's own dependents that have one of the relations."""
        return [
            at for at in self.children[word] if self.relations[at] in relations and at in within
        ]

    def extent(self, word: int) -> range:
        """Give the stretch from the first to the last of the word and all below it."""
        found = [word]
        for at in found:
            found += self.children[at]
        return range(min(found), max(found) + 1)

    def is_clause(self, head: int, within: range) -> bool:
        return head in self.verbs or bool(self.below(head, _CLAUSE_MAKERS, within))

    def phrase(self, start: int, end: int) -> Phrase:
        return {"start": start, "end": end, "text": " ".join(self.words[start:end])}
