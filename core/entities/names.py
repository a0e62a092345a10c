"""Finds the name in a mention, and tells whether two names can stand for one thing."""

from collections.abc import Iterable
from typing import NamedTuple

from ..syntax import ParsedSentence
from ..text.language import Language

_NAME_PARTS = ("flat", "compound", "nmod:desc")


class Name(NamedTuple):
    text: str
    words: tuple[str, ...]  # By `name_key`, without titles, joining words and endings such as Inc.
    initials: str
    gender: str  # "m" or "f" where a title tells it, and otherwise empty.

    def fits(self, other: "Name") -> bool:
        """Tell whether one is short for the other, as `Ms Berg` is for `Anna Berg`."""
        if self.gender and other.gender and self.gender != other.gender:
            return False
        short, long = sorted((self, other), key=lambda name: len(name.words))
        return short.words == (long.initials,) or all(
            any(word in (full, full[0]) or full == word[0] for full in long.words)
            for word in short.words
        )


def name_key(word: str) -> str:
    """Fold a word, so that `U.S.` equals `US`."""
    return word.lower().replace(".", "") or word


def initials_of(words: Iterable[str]) -> str:
    """Return `who` for `the World Health Organization (WHO)`, or nothing for a single word."""
    letters = "".join(word[0] for word in words if word.istitle() and word != "The").lower()
    return letters if len(letters) > 1 else ""


def name_span(
    sentence: ParsedSentence, head: int, mention: range, language: Language, *, is_person: bool
) -> range:
    """Return the words of the name around a mention's head: capitals, and what joins them."""
    words = sentence.words
    parts = [head]
    for part in parts:  # The list grows as we go.
        parts += sentence.dependents(part, *_NAME_PARTS)

    def is_capital(word: int) -> bool:
        is_opening_word = word == 0 and sentence.relations[0] in ("det", "case", "advmod")
        is_part = word in parts or not is_person
        return (
            is_part and not is_opening_word and not words[word][:1].islower() and has_letter(word)
        )

    def has_letter(word: int) -> bool:
        return words[word][:1].isalnum()

    def furthest(positions: Iterable[int]) -> int:
        last = head
        for word in positions:
            if is_capital(word):
                last = word
            elif words[word] not in language.name_joiners:
                break
        return last

    start = furthest(range(head - 1, mention.start - 1, -1))
    end = furthest(range(head + 1, mention.stop)) + 1
    if is_person:
        # A title goes where a first name follows it. `Mrs Berg` keeps it, to differ from `Mr Berg`.
        titles = [word for word in range(start, end - 1) if _is_title(sentence, word, language)]
        if titles:
            after = [word for word in range(titles[-1] + 1, end) if words[word] != "."]
            start = after[0] if len(after) > 1 else titles[-1]
    return range(start, end)


def is_bare_title(sentence: ParsedSentence, head: int, language: Language) -> bool:
    """Tell `the Minister`, which names nobody, from `Minister Li` and from the surname `King`."""
    return (
        name_key(sentence.words[head]) in language.titles
        and bool(sentence.dependents(head, "det", "nmod:poss"))
        and not sentence.dependents(head, "flat", "nmod:desc")
    )


def description_span(sentence: ParsedSentence, head: int, mention: range) -> range:
    """Return a mention without the clauses after its head: `a nurse` in `a nurse who left`."""
    clauses = sentence.dependents(head, "acl", "acl:relcl")
    starts = (sentence.extent(clause).start for clause in clauses)
    end = min((start for start in starts if start > head), default=mention.stop)
    while end - 1 > head and sentence.relations[end - 1] == "punct":
        end -= 1
    return range(mention.start, end)


def read_name(text: str, words: list[str], language: Language) -> Name:
    keys = [name_key(word) for word in words if word not in language.name_joiners] or [text]
    telling = [
        key for key in keys if key not in language.titles and key not in language.name_endings
    ]
    gender = language.titles.get(keys[0], "")
    return Name(text, tuple(telling or keys), initials_of(words), gender)


def _is_title(sentence: ParsedSentence, word: int, language: Language) -> bool:
    is_known = name_key(sentence.words[word]) in language.titles
    return is_known or sentence.relations[word] == "nmod:desc"
