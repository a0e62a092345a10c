"""Finds who or what a span names: for each conjunct, its head with the rest of its name."""

from ...features.lexicon import Lexicon
from ...schema import Phrase, Span
from ...syntax import ParsedSentence
from ...tags import core_number, is_predicate_role

_NAME_PARTS = {"compound", "flat", "goeswith"}
_FUNCTION_WORDS = {"advmod", "aux", "aux:pass", "cc", "cop", "discourse", "mark", "punct"}
# `Hundreds of workers` names the workers.
_QUANTITIES = {
    *("all", "any", "both", "each", "either", "few", "half", "many", "more", "most", "much"),
    *("neither", "none", "several", "some", "lot", "lots", "number", "couple", "majority"),
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "third"),
    *("dozens", "hundreds", "thousands", "millions", "billions", "tens", "percent", "cent", "%"),
}


def mark_parties(sentence: ParsedSentence, _: Lexicon) -> None:
    for frame in sentence.frames.values():
        for span in frame["spans"]:
            if not is_predicate_role(span["role"]):
                span["parties"] = find_parties(sentence, span)


def find_parties(sentence: ParsedSentence, span: Span) -> list[Phrase]:
    """A clause names no one, nor does `who`, nor a modifier such as `not` or `however`."""
    head, within = span["head"], range(span["start"], span["end"])
    if span["role"].startswith("R-") or sentence.is_clause(head, within):
        return []
    if sentence.relations[head] in _FUNCTION_WORDS and core_number(span["role"]) is None:
        return []
    if len(within) == 1:
        return [sentence.phrase(head, head + 1)]
    names, waiting = [], [head]
    for word in waiting:
        waiting += [
            at
            for at in sentence.dependents(word, "conj", within=within)
            if not (sentence.is_clause(at, within) or _is_ruled_out(sentence, at))
        ]
        if (meant := _meant(sentence, word, within)) is None:
            names.append(_name(sentence, word, within))
        else:
            waiting.append(meant)
    return [sentence.phrase(*bounds) for bounds in sorted(set(names))]


def _is_ruled_out(sentence: ParsedSentence, conjunct: int) -> bool:
    """`The baker, not the butcher` names only the baker."""
    return any(sentence.words[at] == "not" for at in sentence.children[conjunct])


def _meant(sentence: ParsedSentence, head: int, within: range) -> int | None:
    """Find what a quantity is of, or the name that follows a description: `the mayor, Jo Li`."""
    word = sentence.words[head]
    if word.lower() in _QUANTITIES or word.isdigit():
        return next(iter(_after_of(sentence, head, within)), None)
    if _is_capital(word):
        return None
    beside = sentence.dependents(head, "appos", within=within)
    return next((at for at in beside if sentence.words[at].istitle()), None)


def _name(sentence: ParsedSentence, head: int, within: range) -> tuple[int, int]:
    words, found = sentence.words, [head]
    for word in found:
        is_proper = _is_capital(words[word])
        for at in sentence.children[word]:
            relation = sentence.relations[at]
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
            found += [at for at in _after_of(sentence, word, within) if _is_capital(words[at])]
    start = min(found)
    while start - 2 in within and words[start - 1] == "-":  # `left-wing coalition`
        start -= 2
    return start, max(found) + 1


def _after_of(sentence: ParsedSentence, head: int, within: range) -> list[int]:
    return [
        at
        for at in sentence.dependents(head, "nmod", within=within)
        if any(
            sentence.words[case] == "of" for case in sentence.dependents(at, "case", within=within)
        )
    ]


def _is_capital(word: str) -> bool:
    return word[:1].isupper()
