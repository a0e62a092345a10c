"""A labelled sentence with its dependency tree, as the linguistic rules ask about it."""

from collections.abc import Container

from .schema import Phrase, Record, Span

# A word that has one of these dependents heads a clause, even if it is not a verb.
_CLAUSE_RELATIONS = ("nsubj", "nsubj:pass", "csubj", "cop", "mark", "aux", "aux:pass", "expl")


class ParsedSentence:
    """A view of a record. Positions count from 0, heads too, so the root's head is -1.

    Without a tree, `heads` is empty and no word has dependents. Without relations, each is "".
    """

    def __init__(self, record: Record) -> None:
        self.record, self.words = record, record["words"]
        self.heads = [head - 1 for head in record.get("heads") or []]
        self.relations = record.get("relations") or [""] * len(self.words)
        frames = sorted(record.get("frames") or [], key=lambda frame: frame["predicate"])
        self.frames = {frame["predicate"]: frame for frame in frames}
        # The extra list at the end, which is `children[-1]`, holds the roots.
        self.children: list[list[int]] = [[] for _ in range(len(self.words) + 1)]
        for word, head in enumerate(self.heads):
            self.children[head].append(word)

    def dependents(
        self, word: int, *relations: str, within: Container[int] | None = None
    ) -> list[int]:
        """Return the word's direct dependents that have one of the relations, in order."""
        found = []
        for child in self.children[word]:  # Over so few words, a comprehension is twice as slow.
            if self.relations[child] in relations and (within is None or child in within):
                found.append(child)
        return found

    def subtree(self, word: int) -> list[int]:
        """Return the word and all the words below it, in order."""
        words = [word]
        for parent in words:  # The list grows as we go.
            words += self.children[parent]
        return sorted(words)

    def extent(self, word: int) -> range:
        """Return the stretch from the first to the last word of the word's subtree."""
        words = self.subtree(word)
        return range(words[0], words[-1] + 1)

    def is_clause(self, head: int, within: Container[int] | None = None) -> bool:
        is_verb = head in self.frames and self.frames[head].get("pos") in ("VERB", "AUX")
        return is_verb or bool(self.dependents(head, *_CLAUSE_RELATIONS, within=within))

    def phrase(self, start: int, end: int) -> Phrase:
        return {"start": start, "end": end, "text": " ".join(self.words[start:end])}


def positions_of(span: Span | Phrase) -> range:
    return range(span["start"], span["end"])
