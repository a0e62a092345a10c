"""Finds who or what a span names: for each conjunct, its head with the rest of its name."""

from ..schema import Phrase, Span
from ..tags import core_number
from .syntax import Syntax

_NAME_PARTS = {"compound", "flat", "goeswith"}
_FUNCTION_WORDS = {"advmod", "aux", "aux:pass", "cc", "cop", "discourse", "mark", "punct"}
# `Hundreds of workers` names the workers.
_QUANTITIES = {
    *("all", "any", "both", "each", "either", "few", "half", "many", "more", "most", "much"),
    *("neither", "none", "several", "some", "lot", "lots", "number", "couple", "majority"),
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "third"),
    *("dozens", "hundreds", "thousands", "millions", "billions", "tens", "percent", "cent", "%"),
}


def find_parties(syntax: Syntax, span: Span) -> list[Phrase]:
    """A clause names no one, nor does `who`, nor a modifier such as `not` or `however`."""
    head, within = span["head"], range(span["start"], span["end"])
    if span["role"].startswith("R-") or syntax.is_clause(head, within):
        return []
    if syntax.relations[head] in _FUNCTION_WORDS and core_number(span["role"]) is None:
        return []
    if len(within) == 1:
        return [syntax.phrase(head, head + 1)]
    names, waiting = [], [head]
    for word in waiting:
        waiting += [
            at
            for at in syntax.below(word, ("conj",), within)
            if not (syntax.is_clause(at, within) or _is_ruled_out(syntax, at))
        ]
        if (meant := _meant(syntax, word, within)) is None:
            names.append(_name(syntax, word, within))
        else:
            waiting.append(meant)
    return [syntax.phrase(*bounds) for bounds in sorted(set(names))]


def _is_ruled_out(syntax: Syntax, conjunct: int) -> bool:
    """`The baker, not the butcher` names only the baker."""
    return any(syntax.words[at] == "not" for at in syntax.children[conjunct])


def _meant(syntax: Syntax, head: int, within: range) -> int | None:
    """Find what a quantity is of, or the name that follows a description: `the mayor, Jo Li`."""
    word = syntax.words[head]
    if word.lower() in _QUANTITIES or word.isdigit():
        return next(iter(_after_of(syntax, head, within)), None)
    if _is_capital(word):
        return None
    beside = syntax.below(head, ("appos",), within)
    return next((at for at in beside if syntax.words[at].istitle()), None)


def _name(syntax: Syntax, head: int, within: range) -> tuple[int, int]:
    words, found = syntax.words, [head]
    for word in found:
        is_proper = _is_capital(words[word])
        for at in syntax.children[word]:
            relation = syntax.relations[at]
            if (
                at in within
                and (
                    relation in _NAME_PARTS
                    # UD has `New Zealand` and `Apollo 11` as it has any other modifier.
                    or (relation == "amod" and is_proper and _is_capital(words[at]))
                    or (relation == "nummod" and (at > word or not words[word][:1].isalpha()))
                )
            ):
                found.append(at)
        if is_proper:
            found += [at for at in _after_of(syntax, word, within) if _is_capital(words[at])]
    start = min(found)
    while start - 2 in within and words[start - 1] == "-":  # `left-wing coalition`
        start -= 2
    return start, max(found) + 1


def _after_of(syntax: Syntax, head: int, within: range) -> list[int]:
    return [
        at
        for at in syntax.below(head, ("nmod",), within)
        if any(syntax.words[case] == "of" for case in syntax.below(at, ("case",), within))
    ]


def _is_capital(word: str) -> bool:
    return word[:1].isupper()
