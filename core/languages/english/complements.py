"""Links each clause to the word that governs it, and says what that word implies of the clause.

The tree gives most links. The frames correct it where a clause is an argument of a predicate that
the tree does not put above it, as in `He fled, police said`.
"""

from ...features.lexicon import Lexicon
from ...syntax import ParsedSentence, positions_of
from ...tags import core_number, plain_role
from .implications import (
    IMPLICATIONS,
    IMPLICATIVE,
    REPORTING,
    UNCOMMITTED,
    UNDECIDED,
    Effect,
    Form,
    Implication,
)
from .senses import is_auxiliary, is_light
from .words import QUOTATION_MARKS

SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl")
_COMPLEMENTS = ("ccomp", "xcomp", "csubj", "csubj:pass")
# After these prepositions a gerund or a noun may be a complement: `accused of`, `charged with`.
GOVERNED = {"of", "for", "with", "from", "in", "into", "at", "to", "about", "over", "on"}
# These leave an infinitive open, whatever governs it: `learnt how to pay`, `has yet to pay`.
_STILL_TO_DO = {"how", "what", "when", "where", "which", "who", "whom", "yet"}
_DEGREES = {"so", "such"}


class Complements:
    """`governors` has the word above each word, or -1. It is a tree, like the sentence's heads."""

    def __init__(self, sentence: ParsedSentence, lexicon: Lexicon) -> None:
        self.sentence, self.lexicon = sentence, lexicon
        self.governors = list(sentence.heads)
        self.arguments: set[int] = set()  # The clauses that a frame has as a numbered argument.
        self.light_verbs: dict[int, int] = {}  # The verb of each noun as in `made a decision`.
        for predicate in sentence.frames:
            self._link_arguments(predicate)
        for clause in sorted(self.arguments):
            self._release_conjuncts(clause)

    def words_under(self, word: int, *relations: str) -> set[str]:
        """Return the word's dependents that have these relations, in lower case."""
        words, names = self.sentence.words, self.sentence.relations
        children = self.sentence.children[word]
        return {words[child].lower() for child in children if names[child] in relations}

    def is_conjunct(self, word: int) -> bool:
        is_linked_by_tree = self.governors[word] == self.sentence.heads[word]
        return (
            is_linked_by_tree
            and word not in self.arguments
            and self.sentence.relations[word] == "conj"
        )

    def implication(self, word: int) -> Implication | None:
        """Return what the word's governor implies of it, or None if it is no complement."""
        governor = self.governors[word]
        if governor < 0:
            return None
        if self.light_verbs.get(word) == governor:
            return IMPLICATIVE
        if (form := self.form(word)) is None:
            return None
        if form == "to":
            return self._of_infinitive(word, governor)
        if form == "that" and self.words_under(governor, "advmod", "amod", "det:predet") & _DEGREES:
            return None  # In `so cold that it froze`, the clause is a result.
        if listed := self._listed(governor, form):
            return listed
        if form == "that":  # Any other verb reports its finite clause.
            is_report = self.is_verb(governor) or self._is_speech(governor)
            return REPORTING if is_report else UNCOMMITTED
        return UNDECIDED if form in ("ing", "from") else None

    def form(self, word: int) -> Form | None:
        """Return the form of the complement that the word heads, or None if it heads none."""
        sentence, relation = self.sentence, self.sentence.relations[word]
        marks = self.words_under(word, "mark", "case")
        if word not in self.arguments and not sentence.is_clause(word):
            return "to" if relation == "xcomp" else self._noun_form(word, marks)
        if "as" in marks and marks & {"if", "though"}:
            return None
        is_argument = word in self.arguments or relation in _COMPLEMENTS
        first_verb = min(sentence.dependents(word, "aux", "aux:pass", "cop"), default=word)
        has_subject = bool(sentence.dependents(word, *SUBJECTS))
        if sentence.words[first_verb].lower().endswith("ing") and (
            marks - {"that"} or not has_subject
        ):
            is_governed = relation in ("acl", "advcl") and marks and marks <= GOVERNED
            return (
                None if not (is_argument or is_governed) else "from" if "from" in marks else "ing"
            )
        if "to" in marks or relation == "xcomp":
            return "to" if is_argument or relation in ("acl", "advcl") else None
        return "that" if is_argument or (relation == "acl" and "that" in marks) else None

    def names(self, word: int) -> list[str]:
        """Return the names under which the table may list a word, the most exact first."""
        frame = self.sentence.frames.get(word) or {"predicate": word}
        form = self.sentence.words[word].lower()
        sense = frame.get("sense") or ""
        lemma = (frame.get("lemma") or form.removesuffix("s")).replace(" ", "_")
        return [sense, lemma, form, sense.rpartition(".")[0]]

    def _noun_form(self, word: int, marks: set[str]) -> Form | None:
        """A noun of saying is no complement: to `deny the claim` is not to deny the claiming."""
        sentence, relation = self.sentence, self.sentence.relations[word]
        if word not in sentence.frames or self._is_speech(word):
            return None
        if relation in ("obj", "nsubj:pass"):
            # In `denied him entry`, nothing is said to be untrue.
            return None if sentence.dependents(sentence.heads[word], "iobj") else "object"
        return "oblique" if marks and marks <= {"of", "with", "for"} else None

    def _is_speech(self, word: int) -> bool:
        return bool(self._listed(word, "that")) or self.names(word)[0] in self.lexicon.reports

    def _listed(self, governor: int, form: Form) -> Implication | None:
        keys = ((name, form) for name in self.names(governor))
        return next((IMPLICATIONS[key] for key in keys if key in IMPLICATIONS), None)

    def _of_infinitive(self, word: int, governor: int) -> Implication:
        sentence, relation = self.sentence, self.sentence.relations[word]
        listed = self._listed(governor, "to")
        if "to" not in self.words_under(word, "mark"):  # As in `made him pay` and `remained calm`.
            return listed if listed and listed.if_true is not Effect.FAILS else UNDECIDED
        is_purpose = (
            relation == "advcl"
            and word not in self.arguments
            and sentence.extent(word).start != governor + 1
        )
        modifiers = self.words_under(word, "advmod", "obj", "obl")
        modifiers |= self.words_under(governor, "advmod") & {"yet"}
        if is_purpose or modifiers & _STILL_TO_DO:
            return UNCOMMITTED
        if listed and not (relation == "acl" and listed.if_true is Effect.HOLDS):
            return listed  # A noun does not imply all that its verb does: `the sights to see`.
        return UNCOMMITTED if self.is_verb(governor) else UNDECIDED

    def is_verb(self, word: int) -> bool:
        return word in self.sentence.frames and self.sentence.frames[word].get("pos") == "VERB"

    def _link_arguments(self, predicate: int) -> None:
        sentence, frame = self.sentence, self.sentence.frames[predicate]
        if is_auxiliary(frame) or sentence.relations[predicate] == "cop":
            return
        for span in frame["spans"]:
            role, head, within = plain_role(span["role"]), span["head"], positions_of(span)
            if role == "ARGM-LVB":
                self.light_verbs[predicate] = head
            elif role == "ARGM-PRR" and is_light(frame):
                self.light_verbs[head] = predicate
            elif core_number(role) and role[:2] != "R-" and sentence.is_clause(head, within):
                # A span that is not one subtree has several top words.
                for top in (word for word in within if sentence.heads[word] not in within):
                    if sentence.is_clause(top, within):
                        self._link(top, predicate)
        # The model may have left out the span of what is said, where the tree still shows it.
        is_aside = sentence.relations[predicate] == "parataxis" and predicate not in self.governors
        if is_aside and frame.get("sense") in self.lexicon.reports:
            self._link(sentence.heads[predicate], predicate)

    def _link(self, clause: int, predicate: int) -> None:
        governor, relations = self.governors[clause], self.sentence.relations
        if self._is_below(
            predicate, clause
        ):  # As in `He fled, police said`: the two change places.
            if not self._is_speech(predicate) and relations[predicate] != "parataxis":
                return
            self.governors[predicate] = governor
        elif governor != predicate and relations[clause] in _COMPLEMENTS:
            return  # The tree already has it as the complement of another word.
        self.governors[clause] = predicate
        self.arguments.add(clause)

    def _release_conjuncts(self, clause: int) -> None:
        """In `"It rained," Jo said, but Al left`, the last clause is no part of what Jo said."""
        words, verb = self.sentence.words, self.governors[clause]
        is_quoted = not QUOTATION_MARKS.isdisjoint(words[clause:verb])
        for conjunct in self.sentence.dependents(clause, "conj") if is_quoted else ():
            if conjunct > verb and QUOTATION_MARKS.isdisjoint(words[verb:conjunct]):
                self.governors[conjunct] = verb
                self.arguments.discard(conjunct)

    def _is_below(self, word: int, ancestor: int) -> bool:
        while word not in (ancestor, -1):
            word = self.governors[word]
        return word == ancestor
