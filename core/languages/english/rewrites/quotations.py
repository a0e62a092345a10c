"""Turns a sentence into reported speech, or puts quotation marks around what it reports."""

from collections.abc import Sequence

from ....features.rearranging import Added, Item, rearranged, without_happened
from ....schema import Frame, Record
from ....syntax import ParsedSentence
from ..words import QUOTATION_MARKS
from .corpus import Corpus
from .grammar import OBJECT_PRONOUNS

# In each of these senses, ARG0 is the speaker and ARG1 is what is said. `said` is the commonest.
_REPORTING_VERBS = [("said", "say.01")] * 8 + [
    ("added", "add.01"),
    ("explained", "explain.01"),
    ("wrote", "write.01"),
    ("noted", "note.01"),
    ("argued", "argue.01"),
    ("claimed", "claim.01"),
]
# A role and its words, which follow the reporting verb. Six times in ten, nothing follows it.
_CIRCUMSTANCES = [
    *[None] * 6,
    ("ARGM-TMP", "on", "Monday"),
    ("ARGM-TMP", "on", "Friday"),
    ("ARGM-LOC", "in", "a", "letter"),
    ("ARGM-LOC", "in", "a", "blog"),
]


def split_by_speaker(
    sentence: ParsedSentence, corpus: Corpus, *, quoted: bool = True
) -> Record | None:
    """Turn `The ferry is late.` into `"The ferry," he said, "is late."`"""
    words, root = sentence.words, sentence.heads.index(-1)
    if not corpus.speakers or words[-1] != "." or QUOTATION_MARKS.intersection(words):
        return None
    cuts = _places_to_cut(sentence, root)
    if not cuts or (cut := corpus.random.choice(cuts)) == len(words):
        return None
    # A comma on either side of the cut is dropped, since the reporting clause brings two.
    before = range(cut - 1 if words[cut - 1] == "," else cut)
    after = range(cut + 1 if words[cut] == "," else cut, len(words))
    if not before or len(after) < 2:
        return None
    verb, clause = _reporting_clause(corpus, root, [("ARG1", before), ("C-ARG1", after[:-1])])

    def in_quotes(*items: Item) -> Sequence[Item]:
        return [Added('"', root, "punct"), *items, Added('"', root, "punct")] if quoted else items

    opening = in_quotes(*before, Added(",", verb, "punct"))
    order = [*opening, *clause, Added(",", verb, "punct"), *in_quotes(*after)]
    return rearranged(without_happened(sentence.record), order)


def quote_clause(sentence: ParsedSentence, _: Corpus) -> Record | None:
    """Turn `She said it was late.` into `She said "it was late".`"""
    heads = [
        head
        for verb, frame in sentence.frames.items()
        for head in sentence.dependents(verb, "ccomp")
        if frame.get("sense") in ("say.01", "tell.01") and head > verb
    ]
    if (
        not heads
        or QUOTATION_MARKS.intersection(sentence.words)
        or sentence.dependents(heads[0], "mark")
    ):
        return None
    clause = sentence.subtree(heads[0])
    opening, closing = (Added('"', heads[0], "punct", (clause[0] - 1, heads[0])) for _ in range(2))
    before, after = range(clause[0]), range(clause[-1] + 1, len(sentence.words))
    return rearranged(sentence.record, [*before, opening, *clause, closing, *after])


def _places_to_cut(sentence: ParsedSentence, root: int) -> list[int]:
    """Return the words before which a speaker could be named."""
    subjects = sentence.dependents(root, "nsubj", "nsubj:pass", within=range(root))
    if not subjects:
        return []
    subject = sentence.subtree(subjects[0])
    after_subject = [subject[-1] + 1] if len(subject) > 1 else []
    after_comma = [subject[0]] if sentence.words[subject[0] - 1] == "," else []
    conjunctions = [
        conjunction
        for conjunct in sentence.dependents(root, "conj")
        for conjunction in sentence.dependents(conjunct, "cc")
    ]
    return after_subject + after_comma + conjunctions


def _reporting_clause(
    corpus: Corpus, root: int, speech: list[tuple[str, Sequence[Item]]]
) -> tuple[Added, list[Added]]:
    """Return the verb of a clause such as `he said on Monday`, and all the clause's words."""
    word, sense = corpus.random.choice(_REPORTING_VERBS)
    frame: Frame = {"predicate": 0, "sense": sense, "lemma": sense[:-3], "pos": "VERB"}
    verb = Added(word, root, "parataxis", frame=frame)
    source, subject = corpus.random.choice(corpus.speakers)
    copies = {
        position: Added(
            corpus.mid_sentence_form(source, position), verb, source.relations[position]
        )
        for position in subject
    }
    for position, copy in copies.items():
        copy.head = copies.get(source.heads[position], verb)
    speaker = list(copies.values())
    verb.arguments = [*speech, ("ARG0", speaker)]
    is_pronoun = speaker[0].word.lower() in (*OBJECT_PRONOUNS, "you")
    clause = [*speaker, verb] if is_pronoun or corpus.random.random() < 0.6 else [verb, *speaker]
    if circumstance := corpus.random.choice(_CIRCUMSTANCES):
        role, *function_words, last_word = circumstance
        noun = Added(last_word, verb, "obl")
        phrase = [*map(Added, function_words, (noun, noun), ("case", "det")), noun]
        verb.arguments, clause = [*verb.arguments, (role, phrase)], clause + phrase
    return verb, clause
