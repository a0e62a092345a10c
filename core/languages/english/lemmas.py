"""Guesses the lemma of a word that has no sense, from its spelling and a list of base forms."""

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
# `#` stands for the ending `ed` or `ing`.
_ED_OR_ING = [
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
            *((ending.replace("#", "(?:ed|ing)"), base) for ending, base in _ED_OR_ING),
        ],
    }.items()
}
_PREFIX = re.compile("(?:.*-|re|un|de|pre|mis|dis|over|under|out|co|sub|up)?")


def guess_lemma(form: str, part: int, bases: Container[str], irregular: Mapping[str, str]) -> str:
    """Return a lower-case form's lemma. `bases` and `irregular` are for its part of speech."""
    for prefix in ("", match[0] if (match := _PREFIX.match(form)) else ""):
        rest = form.removeprefix(prefix)
        min_length = 3 if prefix else 1  # A shorter base after a prefix is likely to be chance.
        for lemma in (rest, *_guesses(rest, part)):
            if rest in irregular or (lemma in bases and len(lemma) >= min_length):
                return prefix + irregular.get(rest, lemma)
    return next(_guesses(form, part), form)


def _guesses(form: str, part: int) -> Iterator[str]:
    for ending, base in _RULES.get(part, ()):
        if ending.search(form) and len(lemma := ending.sub(base, form, 1)) > 1:
            yield lemma
