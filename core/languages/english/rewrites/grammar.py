"""What several rewrites ask about a sentence's UD tree. A phrase is a list of word positions."""

from collections.abc import Iterator, Sequence

from ....syntax import ParsedSentence
from ....tags import is_core_role

OBJECT_PRONOUNS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}


def subject_of(sentence: ParsedSentence, verb: int) -> list[int]:
    """Return the verb's subject. It is empty unless there is exactly one, before the verb."""
    subjects = sentence.dependents(verb, "nsubj")
    return sentence.subtree(subjects[0]) if len(subjects) == 1 and subjects[0] < verb else []


def head_of(sentence: ParsedSentence, phrase: Sequence[int]) -> int:
    """Return the phrase's first word that depends on a word outside it."""
    return next(word for word in phrase if sentence.heads[word] not in phrase)


def complements_of(sentence: ParsedSentence, verb: int) -> Iterator[tuple[list[int], list[int]]]:
    """Yield the objects after the verb, and the obliques after it that have a core role.

    Each comes in two parts: its preposition, which may be empty, and its noun phrase.
    """
    spans = sentence.frames[verb]["spans"]
    core_starts = [span["start"] for span in spans if is_core_role(span["role"])]
    for noun in sentence.dependents(verb, "obj", "obl"):
        phrase = sentence.subtree(noun)
        if noun > verb and (phrase[0] in core_starts or sentence.relations[noun] == "obj"):
            has_preposition = phrase[0] in sentence.dependents(noun, "case")
            yield (phrase[:1], phrase[1:]) if has_preposition else ([], phrase)


def is_simple_active(sentence: ParsedSentence, verb: int) -> bool:
    """Tell whether this is an active verb with a subject that it shares with no other verb."""
    return bool(
        (frame := sentence.frames.get(verb))
        and frame.get("pos") == "VERB"
        and frame.get("lemma")
        and subject_of(sentence, verb)
        and not sentence.dependents(verb, "conj", "parataxis")
    )
