"""Makes the definitions and role descriptions of PropBank's frame files fit to show.

They were written for annotators, so they hold notes such as `cf buy` and `(if separate from arg0)`.
A model learnt from them as they are, so its lexicon keeps them unchanged.
"""

import re
from functools import lru_cache

from .misspellings import SPELLINGS

_GRAMMAR = (
    r"(?:non[- ]?|quasi-)?(?:phrasal|vpc|completive|idiom(?:atic)?|prepositional|adjectival)"
    r"(?: variant| version|(?:-only)? usage)?"
)
_NOTE = re.compile(
    "|".join([
        # It points to another sense, or to the annotators' guidelines.
        r"\bcf\b|\w\.\d\d\b|\brolesets?\b|\bsense (?:\w+ )?above|^same as|\bsee ex(?:ample)?s?\b",
        r"\b(?:verb|noun|adjective|own|another|different|other|this) (?:frame|sense|arg)\b",
        r"\b(?:amr|annotated|[nv]p|node|concatenation)\b|^(?:typo for|misspelling of)",
        # It says when to use the label, or how often it is seen.
        r"^(?:only )?(?:if|when|where) .*\b(?:separate|addition|present|diff|mention|unclear)",
        r"^(?:animate|agentive|transitive) only|^only!|\band \w+ only$|\buse (?:only|this)\b",
        r"^(?:also )?rare\)?$|^(?:probably )?unlikely(?:\?| to)|^(?-i:REQUIRED)$|\bnot eventive",
        r"\busages\b|^esp of .* usage|^(?:i hope|fyi|though|no|really!)$",
        # It names a construction, or is a German translation.
        rf"^(?:often )?{_GRAMMAR}$|^(?:default|basic transitive|(?:with|no) particle)$",
        r"^usually .*(?:prepositional|\bpp\b|\*)|^prepositional compl|phrasal (?:version|variant)",
        r"^(?:in)?transitive (?:subject|object)$",
        r"^various .*idiom|^nom(?:\b|like)|^(?:kennen|kennenlernen|sterben|erwarten)$",
    ]),
    re.IGNORECASE,
)  # fmt: skip
# These notes have no punctuation to set them apart from the meaning.
_JOINED_NOTE = re.compile(
    rf"^{_GRAMMAR}:? (?!of |for |usage|compl|obj|arg|expression)(?=\w)"
    r"|(?<=[\w?]) (?:only )?(?:if|when|where) (?:\w+ ){0,2}(?:separate|in addition)[^,;()]*"
    r"| only(?:!|$)|\. If .*",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r" ?\(([^()]*)(?:\)|$)")
# In brackets, these too are notes.
_WARNING = re.compile(
    r"[!?]$|^(?:not?|if|when) |\brare|^unlikely$| only$|not (?:seen|occur)|theory possible"
    r"|transitive|\bone (?:constituent|mention)",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"((?:[,;:]| ?--+| -|(?<=\w)-(?= [^&]))(?![^(]*\)) *)")


@lru_cache(4096)
def tidy_description(text: str) -> str:
    """Return the text without its notes, repeats and misspellings. Nothing may be left."""
    text = re.sub("[A-Za-z]+", lambda word: SPELLINGS.get(word[0].lower(), word[0]), text)
    text = _BRACKETS.sub(
        lambda aside: "" if _is_note(aside[1], in_brackets=True) else aside[0], text
    )
    pieces = ["", *_SEPARATOR.split(text)]
    kept: dict[str, str] = {}  # From each part to the punctuation before it.
    for separator, piece in zip(pieces[::2], pieces[1::2], strict=True):
        part = re.sub(r"(?<=[a-z])_(?=[a-z])", " ", _JOINED_NOTE.sub("", piece)).strip(" .!")
        if part and not _is_note(piece.strip(" .")):
            kept.setdefault(part, separator if kept else "")
    return "".join(separator + part for part, separator in kept.items())


def _is_note(text: str, *, in_brackets: bool = False) -> bool:
    return bool(_NOTE.search(text) or (in_brackets and _WARNING.search(text)))
