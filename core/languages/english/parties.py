"""Finds the parties that a span names: the head of each conjunct, with the rest of its name."""

from collections.abc import Container

from ...features.lexicon import Lexicon
from ...schema import Phrase, Span
from ...syntax import ParsedSentence, positions_of
from ...tags import core_number, is_predicate_role
from .names import TITLES

_NAME_PARTS = {"compound", "flat", "goeswith"}
_FUNCTION_WORDS = {"advmod", "aux", "aux:pass", "cc", "cop", "discourse", "mark", "punct"}
# `Hundreds of workers` names the workers.
_QUANTITIES = {
    *("all", "any", "both", "each", "either", "few", "half", "many", "more", "most", "much"),
    *("neither", "none", "several", "some", "lot", "lots", "number", "couple", "majority"),
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "third"),
    *("dozens", "hundreds", "thousands", "millions", "billions", "tens", "percent", "cent", "%"),
}
_EXCLUDING = {"rather", "instead", "without", "except", "unlike", "according"}
_JOINED_PLACES = {
    *(("Antigua", "Barbuda"), ("Bosnia", "Herzegovina"), ("Trinidad", "Tobago")),
    *(("Kitts", "Nevis"), ("Turks", "Caicos"), ("Jammu", "Kashmir")),
}


def mark_parties(sentence: ParsedSentence, _: Lexicon) -> None:
    for frame in sentence.frames.values():
        for span in frame["spans"]:
            if not is_predicate_role(span["role"]):
                span["parties"] = find_parties(sentence, span)


def find_parties(sentence: ParsedSentence, span: Span) -> list[Phrase]:
    """Return a phrase for each one that the span names.

    A clause names nobody. Nor does `who`, or a modifier such as `not` or `however`.
    """
    head, within = span["head"], positions_of(span)
    if span["role"].startswith("R-") or sentence.is_clause(head, within):
        return []
    if sentence.relations[head] in _FUNCTION_WORDS and core_number(span["role"]) is None:
        return []
    if len(within) == 1:
        return [sentence.phrase(head, head + 1)]
    names, nouns = [], [head]
    for noun in nouns:  # The list grows as we go.
        nouns += [
            conjunct
            for conjunct in conjuncts_of(sentence, noun, within)
            if not (sentence.is_clause(conjunct, within) or is_ruled_out(sentence, conjunct))
        ]
        if (referent := _referent(sentence, noun, within)) is None:
            names.append(_name_bounds(sentence, noun, within))
        else:
            nouns.append(referent)
    return [sentence.phrase(*bounds) for bounds in sorted(set(names))]


def conjuncts_of(sentence: ParsedSentence, noun: int, within: Container[int]) -> list[int]:
    """Return the heads of the phrases that are joined to the noun, but are no part of its name."""
    conjuncts = sentence.dependents(noun, "conj", within=within)
    return [other for other in conjuncts if not _continues_name(sentence, noun, other)]


def is_ruled_out(sentence: ParsedSentence, head: int) -> bool:
    """Tell who takes no part: `but no gun`, `not the butcher`, `rather than Carl`."""
    before = {sentence.words[child].lower() for child in sentence.children[head] if child < head}
    is_joined = sentence.relations[head] == "conj"
    if is_joined and sentence.dependents(sentence.heads[head], "cc:preconj"):
        return False  # Both take part in `not only Ann but also Bob`.
    return bool(before & _EXCLUDING or (is_joined and before & {"no", "not"}))


def is_name_after(sentence: ParsedSentence, word: int) -> bool:
    """Tell the name that follows a description: `the mayor, Jo Li` or `the President, Jo Li`."""
    if sentence.relations[word] != "appos" or not sentence.words[word].istitle():
        return False
    noun = sentence.heads[word]
    is_title = sentence.words[noun].lower() in TITLES and not sentence.dependents(noun, "flat")
    return sentence.words[noun].islower() or (
        is_title and bool(sentence.dependents(noun, "det", "nmod:poss"))
    )


def _continues_name(sentence: ParsedSentence, noun: int, conjunct: int) -> bool:
    """Tell `Johnson & Johnson` and `Department of Health and Human Services` from two names."""
    words, above = sentence.words, sentence.heads[noun]
    if not (_is_capitalised(words[noun]) and _is_capitalised(words[conjunct])):
        return False
    if (words[noun], words[conjunct]) in _JOINED_PLACES:
        return True
    is_inside = sentence.relations[noun] in ("nmod", "compound") and _is_capitalised(words[above])
    joiners = [words[word] for word in sentence.dependents(conjunct, "cc")]
    return "&" in joiners or (is_inside and not sentence.dependents(conjunct, "det"))


def _referent(sentence: ParsedSentence, head: int, within: range) -> int | None:
    """Find what a quantity is of, or the name that follows a description: `the mayor, Jo Li`."""
    word = sentence.words[head]
    if word.lower() in _QUANTITIES or word.isdigit():
        return next(iter(_nouns_after_of(sentence, head, within)), None)
    appositions = sentence.dependents(head, "appos", within=within)
    return next((noun for noun in appositions if is_name_after(sentence, noun)), None)


def _name_bounds(sentence: ParsedSentence, head: int, within: range) -> tuple[int, int]:
    words, parts = sentence.words, [head]
    for part in parts:  # The list grows as we go.
        is_proper = _is_capitalised(words[part])
        for child in sentence.children[part]:
            relation = sentence.relations[child]
            if (
                child in within
                and (
                    relation in _NAME_PARTS
                    # In UD, `New` in `New Zealand` and `11` in `Apollo 11` are ordinary modifiers.
                    or (relation == "amod" and is_proper and _is_capitalised(words[child]))
                    # In `high profile church leader`, `high` belongs to `profile`.
                    or (relation == "amod" and part != head)
                    or (relation == "conj" and _continues_name(sentence, part, child))
                    or (relation == "nummod" and (child > part or not words[part][:1].isalpha()))
                )
            ):
                parts.append(child)
        if is_proper:
            after_of = _nouns_after_of(sentence, part, within)
            parts += [noun for noun in after_of if _is_capitalised(words[noun])]
    start = min(parts)
    while start - 2 in within and words[start - 1] == "-":  # As in `left-wing coalition`.
        start -= 2
    return start, max(parts) + 1


def _nouns_after_of(sentence: ParsedSentence, head: int, within: range) -> list[int]:
    return [
        noun
        for noun in sentence.dependents(head, "nmod", within=within)
        if "of"
        in (sentence.words[word] for word in sentence.dependents(noun, "case", within=within))
    ]


def _is_capitalised(word: str) -> bool:
    return word[:1].isupper()
