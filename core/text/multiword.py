"""Turns a text's tokens into a corpus's words, where one token is several: `no` is `em o`.

The table of such tokens is learnt from the training data. Its keys are in lower case, and are:

- a whole token, as in `{"no": ["em", "o"]}`;
- an ending after a hyphen, as in `{"-lhe": ["lhe"]}`, which leaves its token and drops the hyphen;
- `KEEPS_HYPHENS`, if the corpus has `segunda-feira` as one word.
"""

import re
from collections.abc import Iterable

from ..schema import Phrase, Record

TokenTable = dict[str, list[str]]
KEEPS_HYPHENS = "-"

_INNER_HYPHEN = re.compile(r"(?<=[^-])(-)(?=[^-])")


def expand_tokens(tokens: Iterable[str], table: TokenTable) -> Record:
    """Return the `words`, and the `multiword_tokens` if the words do not spell all the tokens."""
    words: list[str] = []
    multiword: list[Phrase] = []
    for token in tokens:
        parts = words_of_token(token, table)
        if "".join(parts) != token:
            multiword.append({"start": len(words), "end": len(words) + len(parts), "text": token})
        words += parts
    return {"words": words, "multiword_tokens": multiword} if multiword else {"words": words}


def words_of_token(token: str, table: TokenTable) -> list[str]:
    if not token.startswith("-") and token.lower() in table:
        first, *rest = words = table[token.lower()]
        if token.isupper() and len(token) > 1:
            return [word.upper() for word in words]
        return [first.capitalize() if token[0].isupper() else first, *rest]
    stem, hyphen, ending = token.rpartition("-")
    if stem and ending and (hyphen + ending).lower() in table:
        return [stem, ending]
    return [token] if KEEPS_HYPHENS in table else _INNER_HYPHEN.split(token)
