"""Gathers the English rules for splitting text and for guessing lemmas."""

import re

from ...language_codes import ENGLISH_CODE
from ...schema import Record
from ...text.language import Language
from .captions import reads_as_captions, reads_as_clause
from .genders import GENDERS, REFLEXIVES
from .hyphens import is_known_compound, is_suspended_hyphen
from .lemmas import guess_lemma
from .names import NAME_ENDINGS, NAME_JOINERS, TITLES
from .sentence_ends import LINKING_WORDS, OPENING_WORDS, sentence_starts
from .words import split_words

_LOWER_CASE_WORD = re.compile(r"""["'“‘(\[*_> ]*+[a-zß-ÿ\ufb00-\ufb06](?![A-Z])""")
_CAPITAL_THEN_LOWER_CASE = re.compile(r"([A-Z][a-z]+|A)(?:['’]\w\w?)?,? [a-z]")
_SELDOM_IN_HEADLINES = re.compile(
    r"\b(?:the|an?|i|we|s?he|they|it|you|this|that|which|is|are|was|were|ha[sd]|have)\b|[;()]",
    re.IGNORECASE,
)


class English(Language):
    linking_words = LINKING_WORDS
    titles, name_joiners, name_endings = TITLES, NAME_JOINERS, NAME_ENDINGS
    pronoun_genders = GENDERS
    reflexives = REFLEXIVES
    # This also takes `[note 3]` and `[citation needed]`, but no mark after `et al.` or an initial.
    citation_marks = re.compile(
        r"""(?<!\bal)(?<!\b[A-Z])[.!?]["'”’)]?"""
        r"""((?:\[(?:[a-z]+ )?(?:[\d,–-]{1,12}|[a-z]|needed)\])++)(?=\s*+\Z|\s++[^a-z])"""
    )

    split_words = staticmethod(split_words)
    sentence_starts = staticmethod(sentence_starts)
    is_suspended_hyphen = staticmethod(is_suspended_hyphen)
    reads_as_captions = staticmethod(reads_as_captions)
    reads_as_clause = staticmethod(reads_as_clause)
    guess_lemma = staticmethod(guess_lemma)

    def sentence_of(self, tokens: list[str]) -> Record:
        return {"words": tokens}

    def is_compound(self, left: str, right: str) -> bool:
        return super().is_compound(left, right) or is_known_compound(left, right)

    def begins_in_lower_case(self, line: str) -> bool:
        # Only Latin letters count, since an English sentence may begin with `α` or `μ`.
        return _LOWER_CASE_WORD.match(line) is not None

    def reads_as_opening(self, line: str) -> bool:
        return bool((match := _CAPITAL_THEN_LOWER_CASE.match(line)) and match[1] in OPENING_WORDS)

    def reads_as_headline(self, line: str) -> bool:
        words = line.split()
        return len(words) > 3 and words[-1].islower() and not _SELDOM_IN_HEADLINES.search(line)


ENGLISH = English(ENGLISH_CODE)
