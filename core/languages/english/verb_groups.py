"""Finds the words that belong with a verb, such as `did not try to` before `pay`."""

from ...syntax import ParsedSentence
from .complements import SUBJECTS

AUXILIARIES = ("aux", "aux:pass", "cop")


def verb_group(sentence: ParsedSentence, top: int, subject: int | None) -> set[int]:
    """Return a clause's auxiliaries and particles, and the verbs between it and its subject."""
    words: set[int] = set()
    while True:
        words.update(sentence.dependents(top, *AUXILIARIES, "compound:prt"))
        marks = sentence.dependents(top, "mark")
        words.update(mark for mark in marks if sentence.words[mark] in ("to", "without"))
        if subject is None or sentence.relations[top] != "xcomp":
            return words
        above = sentence.heads[top]
        if not subject < above < top or sentence.dependents(above, "obj", "iobj"):
            return words
        words.update([above], sentence.dependents(above, "advmod", within=range(subject, top)))
        top = above


def shared_auxiliaries(sentence: ParsedSentence, top: int, *, is_passive: bool) -> list[int]:
    """Return the `was` that `charged` shares in `was arrested and charged`."""
    if sentence.relations[top] != "conj" or sentence.dependents(top, *SUBJECTS, *AUXILIARIES):
        return []
    first = sentence.heads[top]
    if sentence.dependents(first, "aux:pass"):
        return sentence.dependents(first, "aux", "aux:pass") if is_passive else []
    return (
        sentence.dependents(first, "aux") if _form(sentence, first) == _form(sentence, top) else []
    )


def is_past_participle(sentence: ParsedSentence, top: int) -> bool:
    """Tell `founded` in `a firm founded in 1990`, for a verb whose subject does not act."""
    if sentence.dependents(top, *SUBJECTS) or sentence.words[top].endswith("ing"):
        return False
    if sentence.relations[top] == "conj":  # It is like the first verb, if that has the subject.
        return not sentence.dependents(sentence.heads[top], "nsubj")
    return sentence.relations[top] != "xcomp"


def _form(sentence: ParsedSentence, verb: int) -> tuple[bool, bool]:
    """Tell whether a verb is in its base form, and whether it ends in `ing`."""
    lemma = sentence.frames[verb].get("lemma") or "" if verb in sentence.frames else ""
    return sentence.words[verb] == lemma.partition(" ")[0], sentence.words[verb].endswith("ing")
