"""English lemmas, inflections and spellings, from the lemminflect library."""

import gzip
import re
from functools import cache
from importlib.resources import files
from itertools import chain

from ...features.lexicon import form_of
from ...schema import ADJECTIVE, NOUN, VERB
from .lemmas import guess_lemma

PART_NAMES = {VERB: "VERB", NOUN: "NOUN", ADJECTIVE: "ADJ"}
# American endings, each with its British form. The first rule holds for any word. The others hold
# only if the library knows the result.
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
    """Return a form's lemma for each part of speech that it can be."""
    import lemminflect

    lemmas = lemminflect.getAllLemmas(form)
    return {part: form_of(lemmas[tag][0]) for part, tag in PART_NAMES.items() if tag in lemmas}


@cache
def inflect(lemma: str, part: int) -> frozenset[str]:
    """Return all of a lemma's forms. They are guessed for an unknown verb or noun."""
    import lemminflect

    if not part or not lemma[-1:].isalpha():
        return frozenset({lemma})
    by_tag = lemminflect.getAllInflections(lemma, PART_NAMES[part])
    if part != ADJECTIVE and {lemma}.issuperset(chain(*by_tag.values())):
        by_tag = lemminflect.getAllInflectionsOOV(lemma, PART_NAMES[part])
    forms = {lemma, *map(form_of, chain(*by_tag.values()))}
    if part == VERB and re.search("[^aeiou][aeiou]l$", lemma):  # British: `modelled`
        forms |= {f"{lemma}led", f"{lemma}ling"}
    return frozenset(forms)


def forms_for_tag(lemma: str, tag: str) -> tuple[str, ...]:
    """Return a lemma's forms for a Penn Treebank tag such as `VBG`, the usual form first."""
    import lemminflect

    return tuple(lemminflect.getInflection(lemma, tag)) or (lemma,)


def british_spellings(lemma: str) -> list[str]:
    spellings = [re.sub(american, british, lemma) for american, british in _BRITISH]
    return [
        spelling
        for rule, spelling in enumerate(spellings)
        if spelling != lemma and (rule == 0 or lemmas_of(spelling))
    ]


def is_typo(form: str, lemma: str) -> bool:
    """Tell whether the form is really another word, as `preceded` is when given as `proceed`."""
    known = lemmas_of(form).values()
    fits_lemma = lemma in known or any(form in inflect(lemma, part) for part in PART_NAMES)
    return bool(known) and not fits_lemma and form.isalpha() and len(form) > 2


@cache
def packed_dictionary() -> dict[str, str]:
    """Return the library's nouns and verbs for `Lexicon`: base forms, and irregular forms."""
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
