"""How text is split in a language that has no rules of its own. A subclass adds such rules."""

import re
from bisect import bisect_left
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from ..errors import InputError
from .spelling import LETTER, SPACE, STRAIGHT_QUOTES, Bounds

_WORD = re.compile(rf"\d{{1,20}}(?:[.,:]\d+)+|{LETTER}+|[^{SPACE}]")
_OPENING_MARKS = re.compile(r"""(?<= )["'(\[<]+""")
_QUOTE_OR_BRACKET = re.compile(r"""["()\[\]<>]|(?<!\w)'|'(?!\w)""")


@dataclass(frozen=True)
class Language:
    code: str  # As in ISO 639, such as "en".

    # Words that need something after them, so that a sentence seldom ends on one.
    linking_words: ClassVar[frozenset[str]] = frozenset()
    # Titles before a name, with the gender that each tells, and the words inside and after a name.
    titles: ClassVar[Mapping[str, str]] = {}
    pronoun_genders: ClassVar[Mapping[str, str]] = {}
    name_joiners: ClassVar[frozenset[str]] = frozenset("&-")
    name_endings: ClassVar[frozenset[str]] = frozenset()
    # The end of a sentence, with the citation marks that follow it as group 1: `1920.[12][13]`.
    citation_marks: ClassVar[re.Pattern[str]] = re.compile(
        r"""[.!?]["'”’)]?((?:\[[\d,–-]{1,12}\])++)(?=\s|\Z)"""
    )

    def split_words(self, text: str) -> list[Bounds]:
        """Return the bounds of each word. Only white space lies outside the words."""
        return [match.span() for match in _WORD.finditer(text)]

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
