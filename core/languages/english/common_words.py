"""Tells from its commonest words whether a corpus can be English."""

from collections.abc import Sequence

from ...schema import Record

# These are a fifth of English prose, and few of them are common in another language.
_COMMON_WORDS = frozenset(
    {"the", "and", "of", "that", "with", "it", "you", "she", "they", "this", "from", "have"}
    | {"his", "were", "are", "not", "what", "my", "your", "would", "be", "been", "their", "which"}
)
_MIN_SHARE = 0.03
_MIN_WORDS = 100  # Fewer words than this may lack them by chance.


def may_be_english(records: Sequence[Record]) -> bool:
    words = [word.lower() for record in records for word in record["words"]]
    common = sum(word in _COMMON_WORDS for word in words)
    return len(words) < _MIN_WORDS or common >= _MIN_SHARE * len(words)
