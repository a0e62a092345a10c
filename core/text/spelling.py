"""The kinds of characters that every language shares, and how the model spells a word."""

import re
import sys
import unicodedata
from functools import lru_cache

Bounds = tuple[int, int]  # The offset of a word's first character, and the offset after its last.

# These three are parts of regular expressions. Python's `\w` leaves out combining accents, soft
# hyphens and joiners, although they belong to their word.
SPACE = r"\s\u200b\ufeff"
ACCENTS = "".join(
    char for char in map(chr, range(0x300, 0xFE30)) if unicodedata.category(char)[0] == "M"
)
LETTER = rf"[\w{ACCENTS}\u00ad\u200c\u200d\u2060]"

LIGATURES = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
STRAIGHT_QUOTES = str.maketrans("‘’`“”", "'''\"\"")

# What is worked out for a word is kept for this many distinct words. They cover most of any text.
CACHED_WORDS = 32768

_SPACES = re.compile(f"[{SPACE}]*")
_MAX_WORD_CHARACTERS = 200
TREEBANK_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_PLAIN_LETTERS = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "\u00ad": None, "\u2060": None} | LIGATURES
)


@lru_cache(CACHED_WORDS)
def spelling(word: str) -> str:
    """Return the word as the encoder and the sense lexicon see it."""
    word = TREEBANK_ESCAPES.get(word) or word[:_MAX_WORD_CHARACTERS]
    return word if word.isascii() else word.translate(_PLAIN_LETTERS)


def skip_spaces(text: str, position: int, limit: int = sys.maxsize) -> int:
    """Return the first position from this one on that holds no white space, at most `limit`."""
    spaces = _SPACES.match(text, position, limit)
    return spaces.end() if spaces else position
