"""Refuses a sense that a person typed wrongly, before it can enter a model's lexicon."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ...core.errors import InputError
from ...core.features.lexicon import Lexicon, form_of
from ...core.language_codes import is_english
from ...core.languages.english.word_forms import lemmas_of
from ...core.schema import Record
from ...core.text.spelling import spelling

_PROPBANK_STYLE = re.compile(r"[^\sA-Z]+\.([0-9]{2}|LV)")
_NUMBERED = re.compile(r"(\W[0-9]|[0-9]{2}|LV)$")
_MIN_SIMILARITY = 0.6  # This lets `titration` and the typo `titraed` take titrate.01.


def check_senses(train: Sequence[Record], known: Lexicon) -> None:
    """List all the senses that are misspelt, or that belong to another word than their predicate.

    Only labels that a person may have edited are checked: a corrected prediction, and a frame
    without a lemma, as a table gives. They are checked only if most of them are PropBank's.
    """
    edited = [
        (record["words"], frame["predicate"], sense)
        for record in filter(is_english, train)
        for frame in record.get("frames") or []
        if (sense := frame.get("sense")) and (record.get("predicted") or not frame.get("lemma"))
    ]
    numbered = sum(bool(_NUMBERED.search(sense)) for _, _, sense in edited)
    if not known.has_rolesets or 2 * numbered < len(edited):
        return
    faults = [
        f"{words[position]!r:.40} in {' '.join(words)!r:.80}: {fault}"
        for words, position, sense in edited
        if (fault := _fault(spelling(words[position]), sense, known))
    ]
    if faults:
        raise InputError("\n".join([f"correct or delete these {len(faults):,} sense(s):", *faults]))


def _fault(word: str, sense: str, known: Lexicon) -> str | None:
    if known.index(sense) is None and not _PROPBANK_STYLE.fullmatch(sense):
        return f"{sense!r:.40} is not spelt as a sense is, such as sell.01"
    listed = known.senses_of(word)
    form, stem = form_of(word), _stem(sense)
    if stem in {form, *map(_stem, listed), *lemmas_of(form).values()}:
        return None
    # A word that the lexicon lacks has only its spelling to go by.
    similarity = max(SequenceMatcher(a=part, b=stem).ratio() for part in (form, *form.split("-")))
    if not listed and (similarity >= _MIN_SIMILARITY or form.startswith(stem)):
        return None
    return f"{sense!r:.40} is not a sense of this word"


def _stem(sense: str) -> str:
    return re.split(r"[._]", sense)[0]
