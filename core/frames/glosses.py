"""Adds what the lexicon says of a frame's roles: their meanings, and which comes first."""

from ..features.lexicon import Lexicon, Roleset
from ..languages.english.definitions import tidy_description
from ..syntax import ParsedSentence
from ..tags import core_number, is_predicate_role
from .role_meanings import general_meaning


def readable_definition(sense: str, roleset: Roleset) -> str:
    """Return the definition as users see it. The sense's lemma stands in for an empty one."""
    return tidy_description(roleset.definition) or sense.rpartition(".")[0].replace("_", " ")


def readable_roleset(lexicon: Lexicon, sense: str) -> Roleset | None:
    """Return the whole roleset as users see it."""
    if (roleset := lexicon.roleset(sense)) is None:
        return None
    roles = {number: (tag, tidy_description(text)) for number, (tag, text) in roleset.roles.items()}
    return Roleset(readable_definition(sense, roleset), roles)


def add_glosses(sentence: ParsedSentence, lexicon: Lexicon) -> None:
    """Gloss a core role from its sense's roleset, and a modifier by its general meaning."""
    for frame in sentence.frames.values():
        roleset = lexicon.roleset(frame.get("sense") or "")
        for span in frame["spans"]:
            if (number := core_number(span["role"])) is not None:
                role = roleset.roles.get(number) if roleset else None
                gloss = tidy_description(role[1]) if role else None
            else:
                gloss = None if is_predicate_role(span["role"]) else general_meaning(span["role"])
            if gloss:
                span["gloss"] = gloss.lower()  # The frame files have `Buyer` beside `buyer`.


def add_first_roles(sentence: ParsedSentence, lexicon: Lexicon) -> None:
    """Give each frame the lowest core role that its sense has, which is usually its subject."""
    for frame in sentence.frames.values():
        if (roleset := lexicon.roleset(frame.get("sense") or "")) and roleset.roles:
            frame["first_role"] = f"ARG{min(roleset.roles)}"
