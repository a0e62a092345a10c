"""Takes each clause apart into a verb and its arguments, for statements and for triples alike.

The rules read the tree. Without one, the arguments are the spans as they are, in their order.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...schema import Frame, Record, without
from ...syntax import ParsedSentence, positions_of
from ...tags import core_number, is_predicate_role
from .arguments import (
    corrected_agents,
    find_head,
    is_participant,
    labelled_arguments,
    unlabelled_arguments,
)
from .mention_index import MentionIndex
from .phrases import Argument
from .senses import is_auxiliary, is_light
from .verb_groups import is_past_participle, shared_auxiliaries, verb_group

# The role of `a decision` in `made a decision`, where nothing follows it.
EVENT_NOUN = "ARGM-PRR"
# A verb in one of these places is an adjective or a preposition: `a stolen car`, `including Ann`.
_NO_CLAUSE = ("amod", "case", "compound", "fixed", "mark")
_OF_THE_VERB = ("M-MOD", "M-NEG", "M-LVB")
_QUANTIFIER = re.compile("all|each|most|few|none|(every|any|no)(one|body|thing)?")


class Clause(NamedTuple):
    event: Frame  # The noun in `made a decision`. In all other clauses it is the verb.
    verb: Frame
    top: int  # Its head in the tree, which for `is a nurse` is the noun.
    head: Argument | None  # What stands before the verb: the grammatical subject.
    relation: list[int]  # The verb, with its auxiliaries and any verbs that lead up to it.
    others: list[Argument]  # Participants come first, and then circumstances.
    subject: Argument | None  # The one who acts. In a passive it is one of `others`.
    object: Argument | None  # The chief participant besides the subject.


class Clauses(ParsedSentence):
    """A sentence with its clauses and its mentions."""

    def __init__(self, record: Record) -> None:
        super().__init__(record)
        spans = (span for frame in self.frames.values() for span in frame.get("spans") or [])
        # Only an English model gives parties. A tree that the caller gave may have a cycle.
        is_english = any("parties" in span for span in spans)
        if not is_english or len(self.subtree(-1)) <= len(self.words):
            super().__init__(without(record, "heads", "relations"))
            self.record = record
        self.mentions = MentionIndex(self)
        nouns = dict(self._light_verbs())
        taken = {noun["predicate"] for noun in nouns.values()}
        self.clauses = [
            self._clause(nouns.get(position, frame), frame)
            for position, frame in self.frames.items()
            if position not in taken and self._has_clause(frame)
        ]
        self.by_top = {each.top: each for each in self.clauses if each.verb.get("pos") != "NOUN"}
        # Each verb that leads up to another, as `began` does in `began to sell`, with that clause.
        self.leading = {
            word: clause
            for clause in self.by_top.values()
            for word in clause.relation
            if word < clause.verb["predicate"]
        }

    def _light_verbs(self) -> Iterator[tuple[int, Frame]]:
        """Pair each light verb's position with its noun. Either frame may point to the other."""
        for position, frame in self.frames.items():
            for span in frame.get("spans") or []:
                inside = [at for at in positions_of(span) if at in self.frames]
                if span["role"] == "ARGM-LVB":
                    yield from ((verb, frame) for verb in inside)
                elif span["role"] == "ARGM-PRR" and is_light(frame):
                    yield from ((position, self.frames[noun]) for noun in inside)

    def _has_clause(self, frame: Frame) -> bool:
        """An adjective is in its copula's clause. `Every pupil who failed` says nothing of each."""
        top = self._top(frame)
        if self.relations[top] == "acl:relcl":
            noun = [self.heads[top], *self.children[self.heads[top]]]
            if any(_QUANTIFIER.fullmatch(self.words[word].lower()) for word in noun):
                return False
        if frame.get("pos") == "NOUN" and len(frame.get("spans") or []) < 2:
            return False  # Most nouns have no arguments, and this saves their time.
        is_modifier = frame.get("pos") == "ADJ" or self.relations[frame["predicate"]] in _NO_CLAUSE
        return not (is_modifier or is_auxiliary(frame))

    def _top(self, verb: Frame) -> int:
        position = verb["predicate"]
        return max(self.heads[position], 0) if self.relations[position] == "cop" else position

    def _clause(self, event: Frame, verb: Frame) -> Clause:
        position, top, spans = verb["predicate"], self._top(verb), list(event.get("spans") or [])
        noun: list[int] = []
        if event is not verb:
            taken = {word for span in spans for word in positions_of(span)}
            spans += [span for span in verb.get("spans") or [] if span["start"] not in taken]
            noun = [at for at in self.subtree(event["predicate"]) if at <= event["predicate"]]
        relation = {position, *noun} | {
            word
            for span in spans
            if is_predicate_role(span["role"]) or span["role"].endswith(_OF_THE_VERB)
            for word in positions_of(span)
        }
        arguments = labelled_arguments(self, spans, relation | verb_group(self, top, None))
        arguments = corrected_agents(self, arguments, top)
        head = find_head(self, arguments, verb, top)
        is_passive = head is not None and self._is_passive(event, head, top)
        relation |= verb_group(self, top, head and head.head)
        relation.update(shared_auxiliaries(self, top, is_passive=is_passive))
        others = [argument for argument in arguments if argument is not head]
        if verb.get("pos") != "NOUN":
            taken = relation.union(*(each.words for each in (head, *others) if each))
            others += unlabelled_arguments(self, position, top, taken)
        relation.update(*(each.words for each in others if self._is_of_verb(each, head, position)))
        others = [other for other in others if other.head not in relation]
        others.sort(key=lambda other: self._rank(other, position))
        if noun and position < noun[0] and not (others and is_participant(others[0].role)):
            relation.difference_update(noun)
            others.insert(0, Argument(EVENT_NOUN, noun[-1], noun))
        parties = [each for each in (head, *others) if each and is_participant(each.role)]
        agents = self.dependents(top, "obl:agent")
        doers = [each for each in parties if core_number(each.role) == 0 or each.head in agents]
        if head and not doers and not is_passive:  # `There` and `it` may stand for a later subject.
            doers = [head] if head.role else sorted(parties, key=lambda party: party.role)
        subject = next(iter(doers), None)
        # A name goes before a clause, and then the lowest role goes first.
        object_ = min(
            (party for party in parties if party is not subject),
            key=lambda party: (party.is_clause, core_number(party.role) or 6),
            default=None,
        )
        return Clause(event, verb, top, head, sorted(relation), others, subject, object_)

    def _is_of_verb(self, argument: Argument, head: Argument | None, verb: int) -> bool:
        """Tell an adverb that stays with the verb: `allegedly stole`, `went up`."""
        is_before = (head.head if head else -1) < argument.head < verb
        is_particle = argument.role.endswith("M-DIR") and argument.words == [verb + 1]
        is_adverb = self.relations[argument.head] == "advmod"
        return is_adverb and (is_particle or (is_before and not is_participant(argument.role)))

    def _rank(self, argument: Argument, verb: int) -> tuple[bool, ...]:
        """Order arguments as a plain sentence has them: `sold it to Ann on Monday`."""
        is_late = argument.is_clause or self.relations[argument.words[0]] == "case"
        takes_part = is_participant(argument.role)
        return not takes_part, takes_part and is_late, argument.head < verb

    def _is_passive(self, event: Frame, head: Argument, top: int) -> bool:
        """Tell whether something is done to the head: `was sold`, but not `arrived`."""
        # Even a tree that no other rule may read shows this.
        relations = self.record.get("relations") or self.relations
        relation = {relations[word] for word in ([head.head] if self.heads else head.words)}
        if self.dependents(top, "aux:pass", "obl:agent") or (
            not self.heads and "nsubj:pass" in relation
        ):
            return core_number(head.role) != 0
        if core_number(head.role) in (0, None) or head.role == event.get("first_role"):
            return False
        if event.get("pos") == "NOUN" or not self.heads:
            return "nsubj" not in relation
        return is_past_participle(self, top)
