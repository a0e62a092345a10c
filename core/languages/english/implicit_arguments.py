"""Finds in the tree a verb's subject or object for which its frame has no span.

A span is left out if its bounds are unsure, or if it lies outside the clause. A triple needs only
its head.
"""

from ...schema import Span
from ...syntax import ParsedSentence
from .parties import find_parties

_SUBJECTS = ("nsubj", "nsubj:pass")


def tree_object(syntax: ParsedSentence, verb: int) -> Span | None:
    return _span(syntax, _child(syntax, verb, "obj", "xcomp", "ccomp"))


def tree_subject(syntax: ParsedSentence, verb: int) -> Span | None:
    """`They` in `They left without paying`, and `us` in `They asked us to pay`."""
    word = syntax.heads[verb] if syntax.relations[verb] == "cop" else verb
    form, has_to = syntax.words[verb], _child(syntax, word, "mark") is not None
    is_active = form.endswith("ing") or has_to or _child(syntax, word, "nsubj") is not None
    if not is_active or _child(syntax, word, "aux:pass", "nsubj:pass") is not None:
        return None
    wanted: tuple[str, ...] = ("nsubj",)
    for _ in syntax.words:  # A given tree may have a cycle.
        if _child(syntax, word, *_SUBJECTS, "expl", "csubj") is not None:
            return _span(syntax, _child(syntax, word, *wanted))
        relation, word = syntax.relations[word], syntax.heads[word]
        if word < 0 or relation not in ("xcomp", "advcl", "conj"):
            break
        if relation == "xcomp":
            if (controller := _child(syntax, word, "iobj", "obj")) is not None:
                return _span(syntax, controller)
            wanted = _SUBJECTS
    return None


def _child(syntax: ParsedSentence, word: int, *relations: str) -> int | None:
    return next((at for at in syntax.children[word] if syntax.relations[at] in relations), None)


def _span(syntax: ParsedSentence, head: int | None) -> Span | None:
    if head is None or syntax.words[head].lower() in ("who", "which", "that"):
        return None
    words = syntax.extent(head)
    span: Span = {"role": "ARG1", "start": words.start, "end": words.stop, "head": head}
    span["parties"] = find_parties(syntax, span)
    return span
