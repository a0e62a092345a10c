"""The English pronouns, which name nobody by themselves, and other small classes of words."""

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
FIRST_SINGULAR = {"i", "me", "my", "mine", "myself"}
FIRST_PLURAL = {"we", "us", "our", "ours", "ourselves"}
FIRST_PERSON_FORMS = FIRST_SINGULAR | FIRST_PLURAL
SECOND_PERSON = {"you", "your", "yours", "yourself", "yourselves"}
_PLURAL = re.compile(r".*[^siu']s|.*men|people|police|children|they|we|you|these|those|both|many")
# Without tags, only these words are known to be no names when they begin a sentence.
_FUNCTION_WORD = re.compile(
    r"(An?|The|Th[eo]se|This|That|There|He|She|It|We|They|You|His|Her|Its|Our|Their|My|Your|Some"
    r"|Many|Most|Several|All|Both|Each|Every\w*|Nobody|Nothing|No|More|Other|One|Two|Three|People"
    r"|To|In|On|At|By|If|When|After|Before|As|For|From|During|Under|With|While|Since|Although|What)"
    r"(?=[ ,'\u2019]|$)"
)


def is_pronoun(name: str) -> bool:
    is_abbreviation = len(name) > 1 and name.isupper()  # US, WHO
    return not is_abbreviation and bool(_PRONOUN.fullmatch(name.lower()))


def is_relative(word: str) -> bool:
    """Tell a word that only ties its clause to something outside, as in `when Mia arrived`."""
    return word.lower() in _RELATIVES and not word.isupper()


def is_indefinite(name: str) -> bool:
    return name.lower() in ("someone", "somebody", "something")


def is_plural(word: str) -> bool:
    """Guess from its spelling whether a noun or a pronoun is plural."""
    return bool(_PLURAL.fullmatch(word.lower()))


def uncapitalised(text: str) -> str:
    """Undo the capital of a phrase that began a sentence, if it is surely no name."""
    return text[0].lower() + text[1:] if _FUNCTION_WORD.match(text) else text
