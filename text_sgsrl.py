"""Raw text to sentences."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from .records_sgsrl import InputError, Record
from .words_sgsrl import SPACE, STRAIGHT_QUOTES, TITLES, Bounds, skip_spaces, split_words
from .words_sgsrl import locate_spans as locate_spans
from .words_sgsrl import locate_words as locate_words

# Text is read through a window of this size, which bounds memory and the size of a record.
MAX_SENTENCE_CHARACTERS = 10_000

_UP_TO_LAST_SPACE = re.compile(f".*[^{SPACE}](?=[{SPACE}])", re.DOTALL)
_BLANK_LINE = re.compile(r"(?:\n|\r(?!\n))[^\S\r\n]*[\r\n]|\u2029")


# The sentence splitter sometimes ends a sentence after a title or a list item's number.
_TITLE = re.compile(rf"(?:{TITLES}|e\.g|i\.e)\.", re.IGNORECASE)
_ITEM_NUMBER = re.compile(r"\d\d?\. ")
_ENCLOSING_MARKS = "\"'()[]"
_ENCLOSING_MARK = re.compile(r"""["()\[\]]|(?<!\w)'|'(?!\w)""")
_CLOSING_MARKS = re.compile(r"""["')\]]+""")


def split_sentences(document: str | Iterable[str]) -> Iterator[Record]:
    """Yield a record with `words`, `text`, `char_start` and `char_end` for each sentence.

    The document may come in chunks, cut anywhere. A stretch with no sentence end within
    `MAX_SENTENCE_CHARACTERS` is cut between words, and its pieces have `"fragment": true`.
    """
    chunks = iter([document] if isinstance(document, str) else document)
    buffer, offset, position = "", 0, 0  # buffer[0] is the document's character `offset`
    after_cut = False
    while True:
        position = skip_spaces(buffer, position)
        limit = position + MAX_SENTENCE_CHARACTERS
        if len(buffer) <= limit and (chunk := next(chunks, None)) is not None:
            buffer, offset, position = buffer[position:] + chunk, offset + position, 0
            continue
        if position == len(buffer):
            return

        if blank_line := _BLANK_LINE.search(buffer, position, limit):
            end, finished = blank_line.start(), True
        elif len(buffer) <= limit:
            end, finished = len(buffer), True
        else:
            whole_words = _UP_TO_LAST_SPACE.match(buffer, position, limit + 1)
            end, finished = whole_words.end() if whole_words else limit, False
        passage = buffer[position:end]
        sentences = _group_words(passage)
        cut = not finished and len(sentences) == 1
        if not finished and not cut:
            end = position + sentences.pop()[0][0]  # It may go on past the window: read it again.

        for words in sentences:
            record = _make_record(passage, words, offset + position)
            if cut or after_cut:
                record["fragment"] = True
            after_cut = cut
            yield record
        position = end


def _group_words(passage: str) -> list[list[Bounds]]:
    """Split a passage without blank lines into sentences, each a list of word bounds."""
    # The splitter reads one space between words and straight quotes, so that line wrapping and
    # typography change nothing. Its offsets count code points, as Python's do.
    plain = re.sub(f"[{SPACE}]+", " ", passage).translate(STRAIGHT_QUOTES)
    starts = _sentence_starts(plain)

    words: list[Bounds] = []
    firsts = [0]
    sentence_start = 0
    shift = 0  # How many characters of the passage `plain` has left out so far.
    for index, (start, end) in enumerate(split_words(plain)):
        if (
            start in starts
            and words
            and (plain[start - 1] == " " or plain[start].isalpha())
            and not _TITLE.fullmatch(passage, *words[-1])
            and not _ITEM_NUMBER.fullmatch(plain, sentence_start, start)
        ):
            firsts.append(index)
            sentence_start = start
        shift = skip_spaces(passage, start + shift) - start if len(plain) < len(passage) else 0
        words.append((start + shift, end + shift))
    sentences = [words[first:last] for first, last in pairwise([*firsts, len(words)])]

    for sentence in sentences:
        start, end = sentence[-1]
        if end - start > 1 and passage[end - 1] == "." and passage[end - 2].isalpha():
            sentence[-1:] = [(start, end - 1), (end - 1, end)]  # "etc." also ends the sentence.
    return sentences


def _sentence_starts(plain: str) -> set[int]:
    # The splitter never splits between two quotation marks or brackets, so one stray mark would
    # join pages into a sentence. It is not shown them.
    try:
        found = get_sentence_boundaries("en", _ENCLOSING_MARK.sub(" ", plain))
    except UnicodeEncodeError:
        raise InputError("the text holds half of a surrogate pair, which is not Unicode") from None
    starts = set()
    for boundary in found:
        start = boundary["start_index"]
        while start and plain[start - 1] in _ENCLOSING_MARKS + " ":
            start -= 1
        # Marks that touch the last sentence close it, and those after a space open the next.
        closing = _CLOSING_MARKS.match(plain, start)
        following = skip_spaces(plain, closing.end() if closing else start)
        goes_on = closing and plain[following : following + 1].islower()  # "Why?" she asked.
        if start and not goes_on:
            starts.add(following)
    return starts


def _make_record(passage: str, words: list[Bounds], offset: int) -> Record:
    start, end = words[0][0], words[-1][1]
    return {
        "text": passage[start:end],
        "char_start": offset + start,
        "char_end": offset + end,
        "words": [passage[first:last] for first, last in words],
    }
