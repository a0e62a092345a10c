"""Moves a modifier, or a second verb, in front of the subject."""

from collections.abc import Sequence

from ....features.rearranging import Added, Item, rearranged, with_spans, without_happened
from ....schema import Record
from ....syntax import ParsedSentence, positions_of
from ..word_forms import forms_for_tag
from .corpus import Corpus
from .grammar import head_of, subject_of

# These mean something else at the front of a sentence, or cannot stand there.
_NEVER_FRONTED = ("well", "too", "so", "as", "though", "either", "better")


def front_modifier(
    sentence: ParsedSentence, corpus: Corpus, *, roles: Sequence[str]
) -> Record | None:
    """Turn `She left after eating.` into `After eating, she left.`"""
    words, root = sentence.words, sentence.heads.index(-1)
    if root not in sentence.frames or 0 not in subject_of(sentence, root) or words[-1] == "?":
        return None
    spans = sentence.frames[root]["spans"]
    if not (
        modifiers := [span for span in spans if span["role"] in roles and span["start"] > root]
    ):
        return None
    moved = positions_of(modifiers[-1])
    head = head_of(sentence, moved)
    if sentence.heads[head] != root or words[moved.start].lower() in _NEVER_FRONTED:
        return None
    gap = moved.start - 1 if words[moved.start - 1] == "," else moved.start
    comma = [Added(",", head, "punct")] if len(moved) > 3 or corpus.random.random() < 0.6 else []
    return rearranged(
        sentence.record,
        [*moved, *comma, *range(gap), *range(moved.stop, len(words))],
        words={0: corpus.mid_sentence_form(sentence, 0)},
        capitalise=True,
    )


def front_participle(sentence: ParsedSentence, corpus: Corpus) -> Record | None:
    """Turn `She paid and left.` into `Before leaving, she paid.`"""
    words, root = sentence.words, sentence.heads.index(-1)
    subject = subject_of(sentence, root)
    verbs = [verb for verb in sentence.dependents(root, "conj") if verb in sentence.frames]
    if not (subject and verbs) or root not in sentence.frames or words[-1] == "?":
        return None
    verb, clause = verbs[-1], sentence.subtree(verbs[-1])
    frame, moved = sentence.frames[verb], clause[clause.index(verb) :]
    subject_spans = [span for span in frame["spans"] if list(positions_of(span)) == subject]
    dropped_relations = {sentence.relations[word] for word in clause if word < verb}
    if not (
        subject_spans
        and frame.get("pos") == "VERB"
        and frame.get("lemma")
        and dropped_relations <= {"cc", "punct", "advmod"}
        and not sentence.dependents(root, "nsubj:pass", "cop")
    ):
        return None
    opener = Added(corpus.random.choice(("before", "after", "while", "on")), verb, "mark")
    spans = subject_spans + [span for span in frame["spans"] if span["start"] in moved]
    main_clause = [word for word in range(subject[0], len(words)) if word not in clause]
    order: list[Item] = [
        *range(subject[0]),
        opener,
        *moved,
        Added(",", verb, "punct"),
        *main_clause,
    ]
    return rearranged(
        without_happened(with_spans(sentence.record, verb, spans)),
        order,
        words={
            verb: forms_for_tag(frame["lemma"].split()[0], "VBG")[0],
            0: corpus.mid_sentence_form(sentence, 0),
        },
        relations={verb: "advcl"},
        arguments={root: [("ARGM-TMP", [opener, *moved])]},
        capitalise=True,
    )
