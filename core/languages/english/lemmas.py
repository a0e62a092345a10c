"""The lemma of a word that has no sense, from English spelling and a dictionary of base forms."""

import re
from collections.abc import Container, Iterator, Mapping

from ...schema import NOUN, VERB

# Each ending, with what may replace it. The first match is the guess for a word in no dictionary.
_PLURAL = [
    ("([^aeiou])ies", r"\1y"),
    ("(ss|[cs]h|x|zz)es", r"\1"),
    ("([^sui'])s", r"\1"),
    ("es", ""),
]
_BEFORE_A_VOWEL = [
    (r"^([^aeiou]*[aeiou]([bdgmnprt]))\2#", r"\1"),  # Only a stressed syllable doubles.
    ("(tt|[cuvz]|[^s]s|[^aeiou]at|[bcdfgkpt]l|[dlr]g|[^aeiou][aiou][dgk])#", r"\1e"),
    (r"([bdgmnpr])\1#", r"\1"),
    ("#", ""),
    ("#", "e"),
    (r"(.)\1#", r"\1"),
]
_RULES = {
    part: [(re.compile(f"{ending}$"), base) for ending, base in rules]
    for part, rules in {
        NOUN: _PLURAL,
        VERB: [
            *_PLURAL,
            ("([^aeiou])ied", r"\1y"),
            *((ending.replace("#", "(?:ed|ing)"), base) for ending, base in _BEFORE_A_VOWEL),
        ],
    }.items()
}
_PREFIX = re.compile("(?:.*-|re|un|de|pre|mis|dis|over|under|out|co|sub|up)?")


def guess_lemma(form: str, part: int, bases: Container[str], irregular: Mapping[str, str]) -> str:
    """Give a lower-case form's lemma. `bases` and `irregular` are those of its part of speech."""
    prefix = found[0] if (found := _PREFIX.match(form)) else ""
    for start in ("", prefix):
        rest = form.removeprefix(start)
        for lemma in (rest, *_guesses(rest, part)):
            if rest in irregular or (lemma in bases and len(lemma) > 2 * bool(start)):
                return start + irregular.get(rest, lemma)
    return next(_guesses(form, part), form)


def _guesses(form: str, part: int) -> Iterator[str]:
    for ending, base in _RULES.get(part, ()):
        if ending.search(form) and len(lemma := ending.sub(base, form, 1)) > 1:
            yield lemma
