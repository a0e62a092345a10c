"""How text is split in a language that has no rules of its own. A subclass adds such rules."""

import re
from bisect import bisect_left
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import ClassVar

from ..errors import InputError
from ..schema import Record
from .multiword import TokenTable, expand_tokens
from .spelling import LETTER, SPACE, STRAIGHT_QUOTES, Bounds

_NOT_SPACE = re.compile(f"[^{SPACE}]+")
# These languages, and the letters below, are written with no space between words.
UNSPACED_LANGUAGES = frozenset({"zh", "cmn", "yue", "lzh", "ja", "th", "lo", "km", "my", "bo"})
_UNSPACED_LETTER = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U000323af]"
)
_MAX_QUOTED_LETTERS = 8  # So many may be a name, as in a list or a caption.
# A token goes on before and after a hyphen inside a word, and through `--` or `...`.
_TOKEN_GOES_ON = re.compile(rf"(?<={LETTER})-(?=\w)|(?<={LETTER}-)\w|(?<=-)-|(?<=\.)\.")
_OPENING_MARKS = re.compile(r"""(?<= )["'(\[<]+""")
_QUOTE_OR_BRACKET = re.compile(r"""["()\[\]<>]|(?<!\w)'|'(?!\w)""")


@dataclass(frozen=True)
class Language:
    code: str  # As in ISO 639, such as "en".
    multiword_tokens: TokenTable = field(default_factory=dict, hash=False)

    # Words that need something after them, so that a sentence seldom ends on one.
    linking_words: ClassVar[frozenset[str]] = frozenset()
    # Titles before a name, with the gender that each tells, and the words inside and after a name.
    titles: ClassVar[Mapping[str, str]] = {}
    pronoun_genders: ClassVar[Mapping[str, str]] = {}
    # Objects that stand for their own subject, such as `herself`.
    reflexives: ClassVar[frozenset[str]] = frozenset()
    name_joiners: ClassVar[frozenset[str]] = frozenset("&-")
    name_endings: ClassVar[frozenset[str]] = frozenset()
    # The end of a sentence, with the citation marks that follow it as group 1: `1920.[12][13]`.
    citation_marks: ClassVar[re.Pattern[str]] = re.compile(
        r"""[.!?]["'”’)]?((?:\[[\d,–-]{1,12}\])++)(?=\s|\Z)"""
    )

    def split_words(self, text: str) -> list[Bounds]:
        """Return the bounds of each token. Only white space lies outside the tokens."""
        unspaced = len(_UNSPACED_LETTER.findall(text))
        is_quoted = unspaced <= max(_MAX_QUOTED_LETTERS, len(text) / 2)
        if unspaced and (self.code in UNSPACED_LANGUAGES or not is_quoted):
            raise InputError(
                f"words cannot be found in {text.strip()[:20]!r}, as its script has no spaces. "
                'Give the words: records such as {"words": [...]}, or a CoNLL-U file'
            )
        return split_tokens(text)

    def sentence_of(self, tokens: list[str]) -> Record:
        """Return a record with the words that a sentence's tokens stand for."""
        return expand_tokens(tokens, self.multiword_tokens)

    def sentence_starts(self, text: str, words: list[Bounds]) -> list[int]:
        """Return the index of each sentence's first word. The text has one space between words."""
        text = text.translate(STRAIGHT_QUOTES)
        # sentencex is not shown these marks, so it begins a sentence only after them.
        before_marks = {marks.end(): marks.start() for marks in _OPENING_MARKS.finditer(text)}
        offsets = [before_marks.get(start, start) for start in sentencex_starts(text, self.code)]
        return sorted({0, *(bisect_left(words, (offset, 0)) for offset in offsets)} - {len(words)})

    def is_compound(self, left: str, right: str) -> bool:
        """Tell whether a hyphen at a line's end, between these two parts, belongs to the word."""
        return (
            len(left) == 1
            or not (left + right).isalpha()  # It has a number, or more hyphens.
            or not (left[1:].islower() and right.islower())
        )

    def is_suspended_hyphen(self, left: str, following_text: str) -> bool:
        """Tell whether a hyphen at a line's end waits for a later word: `pre- and post-war`."""
        return False

    def begins_in_lower_case(self, line: str) -> bool:
        """Tell whether a line's first word is in lower case. A name such as `iPod` is not."""
        letters = line.lstrip("\"'“‘„«»¿¡([*_> ")
        return letters[:1].islower() and not letters[1:2].isupper()

    def reads_as_opening(self, line: str) -> bool:
        """Tell from its first words alone whether a line begins a sentence."""
        return False

    def reads_as_captions(self, lines: Sequence[str]) -> bool:
        """Tell from their wording whether lines in lower case were cut in mid-phrase."""
        return False

    def reads_as_clause(self, line: str) -> bool:
        """Tell from its wording whether a line in lower case begins as a sentence does."""
        return False

    def reads_as_headline(self, line: str) -> bool:
        """Tell from its wording alone whether a line without a full stop is a headline."""
        return False

    def guess_lemma(
        self, form: str, part: int, bases: Container[str], irregular: Mapping[str, str]
    ) -> str:
        """Return a lower-case form's lemma, given the base forms of its part of speech."""
        return irregular.get(form, form)


def split_tokens(text: str) -> list[Bounds]:
    """Split at Unicode's word boundaries (UAX 29), but keep hyphenated words whole."""
    # It is imported here, so that English text and given words do not need the library.
    from regex import split

    pieces = split(r"(?V1w)\b", text)
    tokens: list[Bounds] = []
    for piece, offset in zip(pieces, accumulate(map(len, pieces), initial=0), strict=False):
        for match in _NOT_SPACE.finditer(piece):
            start, end = offset + match.start(), offset + match.end()
            if tokens and _TOKEN_GOES_ON.match(text, start):
                start = tokens.pop()[0]
            tokens.append((start, end))
    return tokens


def sentencex_starts(text: str, language_code: str) -> set[int]:
    """Return the character offsets at which the sentencex library begins a sentence."""
    # It is imported here, so that a saved model can label given words without the library.
    from sentencex import get_sentence_boundaries

    # The library never splits between two quotation marks or brackets, so one stray mark would
    # join whole pages into a sentence. We therefore hide those marks from it.
    try:
        boundaries = get_sentence_boundaries(language_code, _QUOTE_OR_BRACKET.sub(" ", text))
    except UnicodeEncodeError:
        raise InputError("the text holds half of a surrogate pair, which is not Unicode") from None
    return {boundary["start_index"] for boundary in boundaries}
