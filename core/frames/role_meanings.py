"""What PropBank's roles mean in general, in a few words each."""

import re
from functools import lru_cache

from ..tags import base_role

MEANINGS = {
    "V": "predicate",
    "ARG0": "doer or cause",
    "ARG1": "thing affected or described",
    "ARG2": "recipient, instrument or attribute",
    "ARG3": "starting point or price",
    "ARG4": "end point",
    "ARG5": "direction",
    "ARGA": "who makes another act",
    "ARG1-DSP": "quoted speech",
    "ARGM-ADJ": "modifier of a noun",
    "ARGM-ADV": "other circumstance",
    "ARGM-CAU": "why",
    "ARGM-COM": "with whom",
    "ARGM-CXN": "part of a construction",
    "ARGM-DIR": "which way",
    "ARGM-DIS": "link or address",
    "ARGM-DSP": "quoted speech",
    "ARGM-EXT": "how much",
    "ARGM-GOL": "to or for whom",
    "ARGM-LOC": "where",
    "ARGM-LVB": "light verb",
    "ARGM-MNR": "how",
    "ARGM-MOD": "modal",
    "ARGM-NEG": "negation",
    "ARGM-PNC": "purpose",
    "ARGM-PRD": "further description",
    "ARGM-PRP": "purpose",
    "ARGM-PRR": "true predicate",
    "ARGM-REC": "self or each other",
    "ARGM-TMP": "when",
}


@lru_cache(1024)
def general_meaning(role: str) -> str | None:
    """Return a role's meaning in any sense, or None for a role that is not PropBank's.

    `C-X` and `R-X` mean what `X` does. ARG2 to ARG5 vary by sense, so they get their usual meaning.
    """
    # CoNLL-2005 spells ARG0 as A0, and ARGM-TMP as AM-TMP.
    return MEANINGS.get(re.sub(r"^A(?=[0-5A]$|M-)", "ARG", base_role(role)))
