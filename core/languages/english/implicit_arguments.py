"""Finds in the tree a verb's subject or object, where the verb's frame has no span for it.

The model leaves a span out if its bounds are unsure, or if it lies outside the clause. The tree
still shows the argument's head word, which is enough for a triple.
"""

from ...schema import Span
from ...syntax import ParsedSentence
from .parties import find_parties

_SUBJECTS = ("nsubj", "nsubj:pass")


def implicit_object(sentence: ParsedSentence, verb: int) -> Span | None:
    return _first_span(sentence, sentence.dependents(verb, "obj", "xcomp", "ccomp"))


def implicit_subject(sentence: ParsedSentence, verb: int) -> Span | None:
    """Find `They` in `They left without paying`, and `us` in `They asked us to pay`."""
    clause = sentence.heads[verb] if sentence.relations[verb] == "cop" else verb
    is_active = sentence.words[verb].endswith("ing") or sentence.dependents(clause, "mark", "nsubj")
    if not is_active or sentence.dependents(clause, "aux:pass", "nsubj:pass"):
        return None
    wanted: tuple[str, ...] = ("nsubj",)
    for (
        _
    ) in sentence.words:  # The climb is bounded, as a tree that the caller gave may have a cycle.
        if sentence.dependents(clause, *_SUBJECTS, "expl", "csubj"):
            return _first_span(sentence, sentence.dependents(clause, *wanted))
        relation, clause = sentence.relations[clause], sentence.heads[clause]
        if clause < 0 or relation not in ("xcomp", "advcl", "conj"):
            break
        if relation == "xcomp":
            if controllers := sentence.dependents(clause, "iobj", "obj"):
                return _first_span(sentence, controllers)
            wanted = _SUBJECTS
    return None


def _first_span(sentence: ParsedSentence, heads: list[int]) -> Span | None:
    if not heads or sentence.words[heads[0]].lower() in ("who", "which", "that"):
        return None
    words = sentence.extent(heads[0])
    span: Span = {"role": "ARG1", "start": words.start, "end": words.stop, "head": heads[0]}
    span["parties"] = find_parties(sentence, span)
    return span
