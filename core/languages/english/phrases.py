"""Cuts an argument into what rows show of it: its preposition, its conjuncts, their names."""

import re
from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

from ...syntax import ParsedSentence
from .parties import conjuncts_of, is_name_after, is_ruled_out
from .words import QUOTATION_MARKS

ARTICLES = {"a", "an", "the"}
_ASIDE_MARKS = {",", "(", "[", "-", "--", "\u2013", "\u2014"}
_BINDING = {"or", "nor", "and/or", "but", "between"}
_CLAUSES = ("acl", "acl:relcl", "advcl:relcl", "parataxis")
_DESCRIPTIONS = ("acl", "acl:relcl", "advcl:relcl", "appos")
_LINKS = ("case", "mark", "fixed")
_LOOSE_MARKS = {*",;:.?!-\u2013\u2014\u2026", "--", "..."}
_SINGLING_OUT = re.compile("only|first|second|third|last|same|most|.*est|worst")
_PAIRED_MARKS = (QUOTATION_MARKS, {"(", ")"}, {"[", "]"})


class Argument(NamedTuple):
    """A span with its continuations. Its words are positions in the sentence."""

    role: str
    head: int
    words: list[int]
    is_clause: bool = False


def as_argument(sentence: ParsedSentence, role: str, head: int, words: list[int]) -> Argument:
    """A clause is whole. Any other phrase loses its asides, and whoever it rules out."""
    if sentence.is_clause(head, words) and not sentence.relations[head].startswith("nsubj"):
        return Argument(role, head, trimmed(sentence, words) or words, is_clause=True)
    conjuncts = sentence.dependents(head, "conj", within=words)
    ruled_out = [conjunct for conjunct in conjuncts if is_ruled_out(sentence, conjunct)]
    kept = without_asides(sentence, words, head) or words
    return Argument(role, head, _without(sentence, kept, ruled_out))


def names_circumstance(sentence: ParsedSentence, argument: Argument) -> bool:
    """Tell `on Monday` and `after he left` from `slowly`, `instead of Carl` and `if it rains`."""
    has_link = sentence.relations[argument.words[0]] in ("case", "mark")
    is_named = sentence.relations[argument.head].startswith(("obl", "nmod")) or (
        has_link and argument.role.endswith(("M-TMP", "M-LOC", "M-CAU", "M-MNR"))
    )
    return is_named and not is_ruled_out(sentence, argument.head)


def is_respective(sentence: ParsedSentence, top: int) -> bool:
    """Tell whether a clause pairs the items of its lists in their order."""
    return any(sentence.words[word] == "respectively" for word in sentence.subtree(top))


def trimmed(sentence: ParsedSentence, words: Collection[int]) -> list[int]:
    """Leave out quotation marks and brackets that lack a partner, and punctuation at the ends."""
    kept = list(words)
    texts = [sentence.words[word] for word in kept]
    for pair in _PAIRED_MARKS:
        if sum(map(pair.__contains__, texts)) % 2:
            kept = [word for word in kept if sentence.words[word] not in pair]
    solid = [at for at, word in enumerate(kept) if sentence.words[word] not in _LOOSE_MARKS]
    return kept[solid[0] : solid[-1] + 1] if solid else []


def without_asides(sentence: ParsedSentence, words: Collection[int], needed: int) -> list[int]:
    """Leave out the descriptions that commas set off, except one that holds the needed word."""
    dropped: set[int] = set()
    for word in words:
        is_description = sentence.relations[word] in _DESCRIPTIONS and sentence.heads[word] in words
        if is_description and word > sentence.heads[word] and not is_name_after(sentence, word):
            aside = sentence.extent(word)
            marks = _ASIDE_MARKS.intersection(
                sentence.words[max(aside.start - 1, 0) : aside.start + 1]
            )
            if marks and needed not in aside:
                around = (aside.start - 1, min(aside.stop, len(sentence.words) - 1))
                dropped.update(aside, (at for at in around if sentence.words[at] in marks))
    return [word for word in words if word not in dropped]


def split_preposition(sentence: ParsedSentence, argument: Argument) -> tuple[list[int], Argument]:
    """Part `because of` from `the rain`, and `after` from `he left`."""

    def is_link(word: int) -> bool:
        # `If` is no link in `said if it rains he leaves`, nor is `at` in `at least ten`.
        is_deeper = argument.is_clause and sentence.heads[word] not in (argument.head, word - 1)
        is_quantity = "least" in sentence.words[word : word + 2]
        return sentence.relations[word] in _LINKS and not (is_deeper or is_quantity)

    words = list(takewhile(is_link, argument.words[:-1] if sentence.heads else []))
    return words, argument._replace(words=argument.words[len(words) :])


def split_conjuncts(sentence: ParsedSentence, argument: Argument) -> list[Argument]:
    """Return each one who takes part.

    `Ann or Bob` stays whole, as the text lays the deed on neither. So do `not Ann but Bob` and
    `between Ann and Bob`.
    """
    within = set(argument.words)
    others = conjuncts_of(sentence, argument.head, within)
    joiners = {argument.words[0], *(word for other in others for word in sentence.children[other])}
    is_both = [sentence.words[word].lower() for word in argument.words[:2]] == ["not", "only"]
    is_bound = any(sentence.words[word].lower() in _BINDING for word in joiners) and not is_both
    if argument.is_clause or is_bound or not others:
        return [argument]
    preposition, first = split_preposition(sentence, argument)
    conjuncts = []
    for noun in (argument.head, *others):
        words = [word for word in sentence.subtree(noun) if word in within]
        markers = sentence.dependents(noun, "cc", "cc:preconj", *["advmod"] * is_both)
        words = (
            _without(sentence, first.words, others + markers)
            if noun == first.head
            else _without(sentence, words, markers)
        )
        is_shared = noun == first.head or not sentence.dependents(noun, "case")
        conjuncts.append(argument._replace(head=noun, words=preposition * is_shared + words))
    return conjuncts


def by_name(sentence: ParsedSentence, argument: Argument) -> Argument:
    """Let a name stand for the description before it: `Jo Li` for `the mayor, Jo Li`."""
    names = sentence.dependents(argument.head, "appos", within=argument.words)
    is_alone = not sentence.dependents(argument.head, "conj", within=argument.words)
    if argument.is_clause or not (names and is_alone and is_name_after(sentence, names[0])):
        return argument
    name = sentence.extent(names[0])
    words = trimmed(sentence, [word for word in argument.words if word in name])
    return argument._replace(head=names[0], words=words or argument.words)


def name_words(sentence: ParsedSentence, argument: Argument) -> list[int]:
    """Return the words to count it by: `Israeli police` for `by the Israeli police who came`."""
    _, head, words, is_clause = argument
    if not is_clause:
        _, head, words, _ = by_name(sentence, split_preposition(sentence, argument)[1])
        extras = [word for word in words if sentence.relations[word] in _CLAUSES and word > head]
        extras += sentence.dependents(head, "case", within=words[-1:])  # As in `Acme's`.
        if sentence.dependents(head, "flat"):  # Only a full name can do without its title.
            extras += sentence.dependents(head, "nmod:desc", within=range(head))
        words = _without(sentence, words, extras)
    idle, relation = ({"that"}, "mark") if is_clause else (ARTICLES, "det")
    is_idle = sentence.words[words[0]].lower() in idle and sentence.relations[words[0]] == relation
    return words[1:] if is_idle and len(words) > 1 else words


def without_descriptions(sentence: ParsedSentence, argument: Argument) -> Argument:
    """Cut `a pioneer who built planes` to `a pioneer`, but leave `people who smoke` whole."""
    extras = []
    for noun in [] if argument.is_clause else argument.words:
        before = [sentence.words[word].lower() for word in sentence.children[noun] if word < noun]
        if not ARTICLES.isdisjoint(before) and not any(map(_SINGLING_OUT.fullmatch, before)):
            extras += sentence.dependents(noun, "acl:relcl")
            clauses = sentence.dependents(noun, "acl")
            extras += [top for top in clauses if not sentence.dependents(top, "mark", "nsubj")]
    return argument._replace(words=_without(sentence, argument.words, extras))


def _without(sentence: ParsedSentence, words: list[int], heads: list[int]) -> list[int]:
    """Leave out the heads with all that is below them, unless that would leave nothing."""
    dropped = {word for head in heads for word in sentence.subtree(head)}
    return trimmed(sentence, [word for word in words if word not in dropped]) or words
