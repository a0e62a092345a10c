"""The English pronouns, which name nobody by themselves."""

import re

_PRONOUN = re.compile(
    "i|me|you|he|him|she|her|it|we|us|they|them|'s|mine|yours?|his|hers|its|ours?|theirs?|my|one"
    "|(my|your|him|her|it|one)self|(our|your|them)selves|this|that|these|those|there|each|others?"
    "|another|both|all|some|many|most|none|(who|which|what)(ever)?|whom|whose"
    "|(some|any|every|no)(one|body|thing)"
)
_RELATIVES = {
    "who",
    "whom",
    "whose",
    "which",
    "that",
    "when",
    "whenever",
    "where",
    "whereby",
    "why",
}


def is_pronoun(name: str) -> bool:
    is_abbreviation = len(name) > 1 and name.isupper()  # US, WHO
    return not is_abbreviation and bool(_PRONOUN.fullmatch(name.lower()))


def is_relative(word: str) -> bool:
    """Tell a word that only ties its clause to something outside, as in `when Mia arrived`."""
    return word.lower() in _RELATIVES and not word.isupper()


def is_indefinite(name: str) -> bool:
    return name.lower() in ("someone", "somebody", "something")
