"""Reads what a clause's own words say of it: whether it is negated, hearsay or left open."""

from ...schema import Frame
from .complements import SUBJECTS, Complements

_NEGATIONS = {"not", "n't", "n’t", "never", "no"}
_ABILITY = {"can", "ca", "could", "cannot"}
_MODALS = {
    *_ABILITY,
    *("will", "wo", "'ll", "’ll", "shall", "would", "may", "might", "must", "should", "ought"),
}
HEARSAY = {
    *("allegedly", "apparently", "evidently", "ostensibly", "purportedly", "reportedly"),
    *("reputedly", "seemingly", "supposedly"),
    *(
        "alleged",
        "apparent",
        "purported",
        "reported",
        "rumored",
        "rumoured",
        "supposed",
        "suspected",
    ),
}
HEDGES = {
    *("conceivably", "hopefully", "likely", "maybe", "perhaps", "possibly", "potentially"),
    *("presumably", "probably", "possible", "potential"),
}
_NEAR_MISSES = {"almost", "nearly"}
CONDITIONS = {"if", "unless", "provided", "providing", "assuming", "supposing"}


class Clause:
    """The clause or phrase that a word heads. Its frames are the word's and its copula's."""

    def __init__(self, links: Complements, head: int) -> None:
        self.links, self.sentence, self.head = links, links.sentence, head
        predicates = (*self.sentence.dependents(head, "cop"), head)
        frames = map(self.sentence.frames.get, predicates)
        self.frames: list[Frame] = [frame for frame in frames if frame]
        self.auxiliaries = links.words_under(head, "aux")
        # Either the tree or a frame may miss an adverb, so both are asked.
        self.modifiers = links.words_under(head, "advmod", "amod", "det") | {
            self.sentence.words[span["start"]].lower()
            for frame in self.frames
            for span in frame["spans"]
            if span["end"] - span["start"] == 1 and span["role"].startswith(("ARGM-", "AM-"))
        }

    @property
    def happened(self) -> float | None:
        """Return the network's judgment. It was not trained to judge nouns."""
        return next(
            (frame.get("happened") for frame in self.frames if frame.get("pos") != "NOUN"), None
        )

    @property
    def has_modal(self) -> bool:
        return not _MODALS.isdisjoint(self.auxiliaries)

    def is_negated(self, *, is_ruled_out: bool) -> bool:
        """Tell whether the clause has a negation of its own.

        In `Nobody managed to pay`, both frames are `negated`. But there is one negation, and it
        has already ruled the paying out.
        """
        light_verbs = self.links.light_verbs
        if self.head in light_verbs:
            return False  # The noun's negation counts for its light verb.
        if not self.frames:
            return not _NEGATIONS.isdisjoint(self.modifiers)
        nouns = [
            self.sentence.frames.get(noun)
            for noun, verb in light_verbs.items()
            if verb == self.head
        ]
        if not any(frame and frame.get("negated") for frame in (*self.frames, *nouns)):
            return False
        if is_ruled_out and self.links.form(self.head) in ("to", "ing", "from"):
            return not _NEGATIONS.isdisjoint(self.links.words_under(self.head, "advmod"))
        return True

    def is_open(self, *, is_negated: bool) -> bool:
        """Tell whether it is only possible, to come, asked, ordered, or true on some condition."""
        links, head = self.links, self.head
        is_unable = is_negated and self.auxiliaries & _ABILITY  # `Could not pay` denies the paying.
        if (self.has_modal and not is_unable) or self.modifiers & HEDGES:
            return True
        if not self.sentence.is_clause(head):
            return False
        is_order = (
            is_negated
            and "do" in self.auxiliaries
            and not self.sentence.dependents(head, *SUBJECTS)
        )
        conjuncts = (head, *self.sentence.dependents(head, "conj"))
        return bool(
            is_order
            or (links.is_verb(head) and self.modifiers & _NEAR_MISSES)
            or self._is_question()
            or self._is_conditional()
            or (not is_negated and any("or" in links.words_under(word, "cc") for word in conjuncts))
        )

    def _is_conditional(self) -> bool:
        """Tell whether the clause depends on a condition. `As if` and `even if` set none."""
        clauses = self.sentence.dependents(self.head, "advcl")
        openings = (self.links.words_under(clause, "mark", "advmod") for clause in clauses)
        return any(words & CONDITIONS and not words & {"as", "even"} for words in openings)

    def _is_question(self) -> bool:
        """In `I have a van, can I park it?`, the question mark belongs to the later clause."""
        links, head = self.links, self.head
        if not any("?" in mark for mark in links.words_under(head, "punct")):
            return False
        first_verb = min([head, *self.sentence.dependents(head, "aux", "aux:pass", "cop")])
        is_inverted = any(
            first_verb < subject for subject in self.sentence.dependents(head, *SUBJECTS)
        )
        later = [
            clause
            for clause in self.sentence.dependents(head, "parataxis", "conj")
            if clause > head
        ]
        return is_inverted or not any(
            self.sentence.dependents(clause, *SUBJECTS) for clause in later
        )
