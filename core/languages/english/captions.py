"""Tells a line of chat or of a to-do list from a piece of a caption, where neither has capitals."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .sentence_ends import LINKING_WORDS

# A subject, a question, a greeting or a common order begins a clause.
_OPENING = re.compile(
    r"""(?:(?:and|but|so|then|now|just|also)\ )?
    (?:i|you|s?he|it|we|they|there|this|that(?='|’|s\b|\ is|\ was)|u|im|ive|its(?=\ a\ |\ not)|thats
    |(?:some|any|every|no)(?:one|body)|what|why|how|where|lets?|do|did|does|don['’]?t|please|pls
    |(?:is|are|was|can|could|will|would|have)(?=\ (?:i|you|u|s?he|it|we|they|there|anyone)\b)
    |hi|hey|hello|bye|ok|okay|yes|yeah|no|oh|lol|thanks?|sorry|good|great|very
    |add|ask|book|bring|buy|call|check|clean|come|email|feed|find|finish|fix|get|go|keep|look|make
    |meet|pay|pick|put|read|remove|see|send|stop|take|tell|try|update|use|walk|wash|write)\b""",
    re.VERBOSE,
)
_FINITE_VERB = re.compile(
    r"""\w{2,}[^e]ed|\w+n['’]t|is|are|was|were|ha[sd]|have|will|would|can|could|should|did|does
    |(?:com|go|lik|lov|mak|tak)es|(?:get|know|look|need|run|say|seem|want|work)s|ate|began|bought
    |broke|brought|came|drove|fell|felt|found|gave|got|kept|knew|left|lost|made|met|paid|ran|said
    |sat|saw|sent|sold|spoke|stole|told|took|went|won|wrote""",
    re.VERBOSE,
)
_PRESENT_VERB = re.compile(r"\w+[^\Wsui]s")  # Or a plural noun.
_DETERMINERS = frozenset({"a", "an", "the", "my", "your", "our", "their", "its", "every"})
# Even in a chat, hardly any line ends with one of these.
_NEVER_LAST = _DETERMINERS | {"and", "or", "but", "of", "than", "because", "if", "whose"}
_MAX_SUBJECT_WORDS = 4
_MIN_CLAUSE_SHARE = 0.6  # In a chat, at least this share of the lines read as whole clauses.


def reads_as_captions(lines: Sequence[str]) -> bool:
    """Tell whether neighbouring lines were cut anywhere, and not at the ends of sentences."""
    rows = [line.lower().split() for line in lines]
    if any(words[-1] in _NEVER_LAST for words in rows):
        return True
    # The items of a list are alike: `fixed the page⏎added a test`, `jo sells vans⏎al buys cars`.
    if all(_FINITE_VERB.fullmatch(words[0]) for words in rows) or all(
        len(words) > 2 and _PRESENT_VERB.fullmatch(words[1]) for words in rows
    ):
        return False
    cuts = sum(words[-1] in LINKING_WORDS for words in rows)
    return sum(map(reads_as_clause, lines)) - cuts < _MIN_CLAUSE_SHARE * len(lines)


def reads_as_clause(line: str) -> bool:
    """Tell whether a line begins as a sentence does."""
    words = line.lower().split()[: _MAX_SUBJECT_WORDS + 1]
    if _OPENING.match(" ".join(words)):
        return True
    return (words[0] in _DETERMINERS or words[0] not in LINKING_WORDS) and any(
        _FINITE_VERB.fullmatch(word) and before not in LINKING_WORDS
        for before, word in pairwise(words)
    )
