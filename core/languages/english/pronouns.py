"""The English pronouns, which name nobody by themselves."""

import re

_PRONOUN = re.compile(
    "i|me|you|he|him|she|her|it|we|us|they|them|'s|mine|yours?|his|hers|its|ours?|theirs?|my|one"
    "|(my|your|him|her|it|one)self|(our|your|them)selves|this|that|these|those|there|each|others?"
    "|another|both|all|some|many|most|none|(who|which|what)(ever)?|whom|whose"
    "|(some|any|every|no)(one|body|thing)"
)


def is_pronoun(name: str) -> bool:
    is_abbreviation = len(name) > 1 and name.isupper()  # US, WHO
    return not is_abbreviation and bool(_PRONOUN.fullmatch(name.lower()))
