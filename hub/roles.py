"""What PropBank's roles mean, in a line each."""

import re

_MEANINGS = {
    "V": "the predicate itself",
    "ARG0": "who or what acts, causes or experiences",
    "ARG1": "who or what is affected, moved or described",
    "ARG2": "depends on the sense: often a recipient, an instrument or an attribute",
    "ARG3": "depends on the sense: often a starting point or a price",
    "ARG4": "depends on the sense: often an end point",
    "ARG5": "depends on the sense: often a direction",
    "ARGA": "who makes another act",
    "ARG1-DSP": "quoted speech that surrounds its verb of saying",
    "ARGM-ADJ": "a modifier of a noun predicate",
    "ARGM-ADV": "any other modifier of the clause",
    "ARGM-CAU": "the cause",
    "ARGM-COM": "with whom",
    "ARGM-CXN": "part of a construction, such as a comparison",
    "ARGM-DIR": "in which direction",
    "ARGM-DIS": "a discourse link or a form of address",
    "ARGM-DSP": "quoted speech",
    "ARGM-EXT": "how much",
    "ARGM-GOL": "to or for whom or what",
    "ARGM-LOC": "where",
    "ARGM-LVB": "the light verb of a noun predicate",
    "ARGM-MNR": "how",
    "ARGM-MOD": "a modal verb",
    "ARGM-NEG": "negation",
    "ARGM-PNC": "the purpose",
    "ARGM-PRD": "a second description of an argument",
    "ARGM-PRP": "the purpose",
    "ARGM-PRR": "the noun that carries a light verb's meaning",
    "ARGM-REC": "a reflexive or reciprocal word",
    "ARGM-TMP": "when, how long or how often",
}
_PREFIXES = {
    "C-": "continues an earlier span of role X",
    "R-": "a word such as “who” that refers to the span of role X",
}


def explain_roles(roles: list[str]) -> dict[str, str]:
    """Give each role its meaning. All `C-` roles share one line, as do all `R-` roles."""
    meanings = {
        # CoNLL-2005 spells ARG0 as A0, and ARGM-TMP as AM-TMP.
        role: _MEANINGS.get(
            re.sub(r"^A(?=[0-5A]$|M-)", "ARG", role), "as the training data uses it"
        )
        for role in roles
        if not role.startswith(tuple(_PREFIXES))
    }
    for prefix, meaning in _PREFIXES.items():
        if any(role.startswith(prefix) for role in roles):
            meanings[f"{prefix}X"] = meaning
    return meanings
