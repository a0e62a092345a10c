"""Turns words into subword ids, using only the `tokenizers` library."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any

from tokenizers import Tokenizer

from ..text.spelling import CACHED_WORDS, spelling

_MAX_WORD_SUBWORDS = 16


class Subwords:
    """One model's tokenizer, from the text of its tokenizer.json.

    `max_subwords` bounds the encoder's input, special tokens and the predicate's copy included.
    SentencePiece often splits a word, such as a Chinese one, into a bare `▁` and the rest. The
    network reads a word at its first subword, so `drops_word_marks` leaves that mark out.
    """

    def __init__(
        self,
        definition: str,
        *,
        unknown: str | None,
        padding: str | None,
        max_subwords: int,
        drops_word_marks: bool = False,
    ) -> None:
        self._arguments: dict[str, Any] = {
            "definition": definition,
            "unknown": unknown,
            "padding": padding,
            "max_subwords": max_subwords,
            "drops_word_marks": drops_word_marks,
        }
        tokenizer = Tokenizer.from_str(definition)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a sentence is text.
        word_mark = tokenizer.token_to_id("▁") if drops_word_marks else None
        self._of_word = lru_cache(CACHED_WORDS)(partial(_encode, tokenizer, word_mark))
        self.unknown_id: int = (unknown and tokenizer.token_to_id(unknown)) or 0
        self.padding_id: int = (padding and tokenizer.token_to_id(padding)) or 0

        single = tokenizer.encode("a")
        ids, parts = single.ids, single.sequence_ids
        self.prefix: list[int] = ids[: parts.index(0)]
        self.suffix: list[int] = ids[parts.index(0) + parts.count(0) :]
        self._word_limit = max(1, min(_MAX_WORD_SUBWORDS, max_subwords // 8))
        # How many subwords are left for a sentence, beside the special tokens and the predicate.
        self.room: int = max_subwords - tokenizer.num_special_tokens_to_add(True) - self._word_limit

    def __reduce__(self) -> tuple[Any, ...]:
        # It is built anew, because a pickled tokenizer forgets `encode_special_tokens`.
        return partial(type(self), **self._arguments), ()

    def of_words(self, words: Iterable[str]) -> dict[str, list[int]]:
        """Give each distinct word its first few subwords, and at least one."""
        return {
            word: self._of_word(spelling(word))[: self._word_limit] or [self.unknown_id]
            for word in set(words)
        }

    def of_text(self, text: str) -> list[int]:
        return [subword for word in text.split(" ") for subword in self._of_word(word)]


def _encode(tokenizer: Tokenizer, word_mark: int | None, word: str) -> list[int]:
    # With the space in front, every tokenizer treats the text as the start of a word.
    ids = tokenizer.encode(f" {word}", add_special_tokens=False).ids
    return [subword for subword in ids if subword != word_mark]
