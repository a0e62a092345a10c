"""What the lemma library knows of English words, and the spellings that follow from it."""

import gzip
import re
from functools import cache
from importlib.resources import files

from ...features.lexicon import form_of
from ...schema import ADJECTIVE, NOUN, VERB
from .lemmas import guess_lemma

PART_NAMES = {VERB: "VERB", NOUN: "NOUN", ADJECTIVE: "ADJ"}
# American endings and their British ones. The first holds for any word; others need the dictionary.
_BRITISH = [
    (r"(?<=..)([iy])z(?=e[dr]?$|ation$|ing$)", r"\1s"),
    (r"(?<=...)or(?=$|ed$|able$|ite$|al$|ful$)", "our"),
    (r"(?<=..[tbv])er$", "re"),
    (r"ense$", "ence"),
    (r"(?<=...)ll(?=$|ment$)", "l"),
    (r"og$", "ogue"),
    (r"^maneuver$", "manoeuvre"),
    (r"(?<=^m)o(?=l[dt])|(?<=^sm)o(?=ld)", "ou"),
    (r"(?<=^pract)ice$", "ise"),
    (r"(?<=^program)$", "me"),
]


@cache
def lemmas_of(form: str) -> dict[int, str]:
    """Give a form's lemma for each part of speech that it can be."""
    import lemminflect

    found = lemminflect.getAllLemmas(form)
    return {part: form_of(found[tag][0]) for part, tag in PART_NAMES.items() if tag in found}


@cache
def inflect(lemma: str, part: int) -> frozenset[str]:
    """List a lemma's forms. The library guesses those of verbs and nouns that it does not list."""
    import lemminflect

    if not part or not lemma[-1:].isalpha():
        return frozenset({lemma})
    found = lemminflect.getAllInflections(lemma, PART_NAMES[part])
    if part != ADJECTIVE and {lemma}.issuperset(f for forms in found.values() for f in forms):
        found = lemminflect.getAllInflectionsOOV(lemma, PART_NAMES[part])
    own = {lemma, *(form_of(form) for forms in found.values() for form in forms)}
    if part == VERB and re.search("[^aeiou][aeiou]l$", lemma):  # British: `modelled`
        own |= {f"{lemma}led", f"{lemma}ling"}
    return frozenset(own)


def british_spellings(lemma: str) -> list[str]:
    spellings = [re.sub(american, british, lemma) for american, british in _BRITISH]
    return [
        spelt
        for rule, spelt in enumerate(spellings)
        if spelt != lemma and (rule == 0 or lemmas_of(spelt))
    ]


def is_typo(form: str, lemma: str) -> bool:
    """Tell a form that is another word in its own right, as `preceded` is under `proceed`."""
    known = lemmas_of(form).values()
    is_own = lemma in known or any(form in inflect(lemma, part) for part in PART_NAMES)
    return bool(known) and not is_own and form.isalpha() and len(form) > 2


@cache
def packed_dictionary() -> dict[str, str]:
    """Give the library's nouns and verbs as `Lexicon` keeps them: only what no rule tells."""
    table = (files("lemminflect") / "resources" / "lemma_lu.csv.gz").read_bytes()
    rows = [line.split(",") for line in gzip.decompress(table).decode().splitlines()]
    packed = {}
    for part in (VERB, NOUN):
        lemmas = {
            form: listed.split("/")[0]
            for form, kind, listed in rows
            if kind == PART_NAMES[part].lower() and re.fullmatch("[a-z]+", form)
        }
        bases = set(lemmas.values())
        irregular = [
            f"{form}:{lemma}"
            for form, lemma in lemmas.items()
            if form not in bases and guess_lemma(form, part, bases, {}) != lemma
        ]
        packed[str(part)] = " ".join([*sorted(bases), *irregular])
    return packed
