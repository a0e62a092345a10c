"""Decides a run's language, and learns from its corpus how that language's tokens become words."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from ...core.errors import InputError
from ...core.language_codes import ENGLISH_CODE, language_of
from ...core.languages.english.common_words import may_be_english
from ...core.schema import Record
from ...core.text.language import split_tokens
from ...core.text.multiword import KEEPS_HYPHENS, TokenTable
from ..settings.flags import standard_code

logger = logging.getLogger(__name__)

# Aligning a sentence's tokens with its words takes quadratic time, so longer ones are passed over.
_MAX_WORDS = 200


def choose_language(marked: set[str], unmarked: Sequence[Record], saved: str) -> str:
    """Return the language of a run without `--language`, or raise if the data leaves a doubt.

    `marked` are the languages that training sentences have, and `unmarked` the sentences without
    one. `saved` is the starting model's language.
    """
    if unmarked and saved == ENGLISH_CODE and not may_be_english(unmarked):
        raise InputError(
            "the training data does not read as English, and names no language: give its code, "
            "such as --language de, or --language en if it is English"
        )
    codes = marked | {saved} if unmarked else marked
    if codes <= {ENGLISH_CODE} or (saved != ENGLISH_CODE and saved in codes):
        return saved
    if len(codes) > 1:
        raise InputError(
            f"the training data is in {' and '.join(sorted(codes))}: say with --language "
            "which of them the model's raw text will be in"
        )
    logger.info("The model's language is that of the data: %s.", *codes)
    return standard_code(*codes)


def learn_token_tables(
    train: Sequence[Record], known: Mapping[str, TokenTable]
) -> dict[str, TokenTable]:
    """Return a table of multiword tokens for each language but English, which has rules.

    Each token takes its commonest reading. The `known` readings hold unless the data has others.
    """
    counts: dict[str, dict[str, Counter[tuple[str, ...]]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for code, table in known.items():
        for key, reading in table.items():
            counts[code][key][tuple(reading)] = 1
    for record in train:
        if (code := language_of(record)) != ENGLISH_CODE:
            for key, words in _observations(_aligned(record)):
                counts[code][key][words] += 1
    return {
        code: {
            key: list(words)
            for key, seen in sorted(by_key.items())
            if (words := seen.most_common(1)[0][0])
        }
        for code, by_key in counts.items()
    }


def _aligned(record: Record) -> Iterator[tuple[str, list[str]]]:
    """Yield each token of the record's text with its words, in lower case, where those are sure."""
    text, words = record.get("text"), [word.lower() for word in record["words"]]
    if not isinstance(text, str) or len(words) > _MAX_WORDS:
        return
    tokens = [text[start:end].lower() for start, end in split_tokens(text)]
    for kind, start, end, first, last in SequenceMatcher(None, tokens, words, False).get_opcodes():
        if kind == "equal":
            yield from ((token, [token]) for token in tokens[start:end])
        elif end - start == 1 and last - first > 1:
            yield tokens[start], words[first:last]


def _observations(pairs: Iterable[tuple[str, list[str]]]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield a key of the table with a vote for its words. No words is a vote against the key."""
    for token, words in pairs:
        stem, _, ending = token.rpartition("-")
        is_split = len(words) > 1
        if stem and ending:
            drops_hyphen = is_split and "-" not in words
            yield f"-{ending}", (ending,) if drops_hyphen else ()
            if not drops_hyphen:
                yield KEEPS_HYPHENS, () if is_split else (KEEPS_HYPHENS,)
            if not drops_hyphen or words == [stem, ending]:
                continue  # The two general keys say all there is, so the table stays small.
        if token[0].isalpha():
            yield token, tuple(words) if is_split else ()
