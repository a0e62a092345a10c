"""Raw text to sentences, and to words in the English Web Treebank's conventions."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from .records_sgsrl import InputError, Record

# Text is read through a window of this size, which bounds memory and the size of a record.
MAX_SENTENCE_CHARACTERS = 10_000

Bounds = tuple[int, int]

_SPACE = r"\s\u200b\ufeff"
_SPACES = re.compile(f"[{_SPACE}]*")
_UP_TO_LAST_SPACE = re.compile(f".*[^{_SPACE}](?=[{_SPACE}])", re.DOTALL)
_BLANK_LINE = re.compile(r"(?:\n|\r(?!\n))[^\S\r\n]*[\r\n]|\u2029")
_STRAIGHT_QUOTES = str.maketrans("‘’`“”", "'''\"\"")

# `\w` leaves out combining accents, soft hyphens and joiners, which belong to their word.
_MARKS = "".join(c for c in map(chr, range(0x300, 0xFE30)) if unicodedata.category(c)[0] == "M")
_LETTER = rf"[\w{_MARKS}\u00ad\u200c\u200d\u2060]"
_PREFIXES = (
    "anti|co|counter|cross|de|e|ex|inter|intra|macro|micro|mid|mini|mis|multi|neo|non|over|post|"
    "pre|pro|pseudo|psycho|quasi|re|semi|socio|sub|tri|ultra|un"
)
_TITLES = "mr|mrs|ms|drs?|prof|mt|gen|lt|col|capt|sgt|rev|gov|sen|reps?|pres|vs|cf|attn|vol"
_ABBREVIATIONS = (
    rf"{_TITLES}|jr|sr|st|ft|inc|corp|co|ltd|bros|dept|ave|blvd|rd|etc|v|eg|ie|approx|esp|ext|pp|"
    r"oz|lbs?|ph\.d|jan|feb|apr|aug|sept?|oct|nov|dec|mon|tues?|thur?s?|fri"
)
_ENDINGS = "com|org|net|edu|gov|info|io|uk|ca|docx?|xlsx?|pptx?|pdf|txt|html?|jpe?g|gif|png|zip|exe"
_UNITS = "[ap]m|k|mm?|[ck]m|[km]?g|lbs?|oz|ft|[kmgt]b|mph|mins?|hrs?|yrs?|ml|days?|years?"

# A branch that can fail after a repeat bounds that repeat, so matching takes linear time.
_WORD = re.compile(
    rf"""
      [a-z]{{1,30}}(?=\ )                                      # most words, at once
    | (?:https?://|ftp://|www\.|mailto:)[^{_SPACE}<>"]*[\w/=]   # an address
    | (?:\w[\w.+-]{{0,63}})?@\w+(?:[.-]\w+)*                    # mail, or a handle
    | (?:\w[\w.\#-]{{0,63}}|(?<!\S))\.(?:{_ENDINGS})\b(?:\.[a-z]{{2}}\b)?(?:/[\w/.-]*[\w/])?
    | (?:(?:[a-z]\.){{2,8}}(?!\w)|(?:{_ABBREVIATIONS})\.|(?-i:[A-HJ-Z])\.(?=\ )|no\.(?=\ ?\d))
      (?!\.)
    | [a-z](?:\.[a-z]){{1,8}}\b
    | (?:\d{{3}}[-/]\d{{3}}-\d{{4}}|\d{{3}}-\d{{4}}|\d-\d{{4}}|\d{{5}}-\d{{4}})\b   # a telephone
    | (?:\d{{1,2}}(?:/\d{{1,2}})?/\d{{1,4}}|\d{{1,4}}-\d\d?-\d{{2,4}})\b            # a date
    | \d{{1,20}}(?=(?:{_UNITS})\b)
    | \d{{1,20}}(?:[.,:]\d+)+
    | (?<![\w.])\.\d+
    | (?<!\w)'(?:\d\ds?|em)\b(?!')
    | \d{{1,4}}'s\b
    | (?<=\w)'(?:s|m|d|ll|ve|re)\b
    | (?:[bw]/[co]|n/a)\b | w/ | [a-z]{{1,2}}&[a-z]\b
    | (?:(?:{_PREFIXES})-)?{_LETTER}+(?:'(?!(?:s|m|d|ll|ve|re)\b)[^\W\d]{_LETTER}*)*
    | [:;=]-?(?:[()]+|[dp/](?![\w/]))
    | [.!?…]+ | [-=*+~]+ | <+ | >+ | \$+ | ,+ | ''
    | \x1b\[[\d;]{{0,30}}m                                      # a terminal's colour code
    | [\U0001f1e6-\U0001f1ff]{{2}}                              # a flag
    | [^{_SPACE}](?:[{_MARKS}\U0001f3fb-\U0001f3ff]|\u200d[^\w{_SPACE}])*
    """,
    re.VERBOSE | re.IGNORECASE,
)

# The sentence splitter sometimes ends a sentence after a title or a list item's number.
_TITLE = re.compile(rf"(?:{_TITLES}|e\.g|i\.e)\.", re.IGNORECASE)
_ITEM_NUMBER = re.compile(r"\d\d?\. ")
_ENCLOSING_MARKS = "\"'()[]"
_ENCLOSING_MARK = re.compile(r"""["()\[\]]|(?<!\w)'|'(?!\w)""")
_CLOSING_MARKS = re.compile(r"""["')\]]+""")

# Spellings that are two words, with the length of the first.
_FUSED = {
    first + second: len(first)
    for firsts, seconds in [
        ("ai are ca could did do does had has have is must need sha should", "n't nt"),
        ("was were wo would dare might ought", "n't nt"),
        ("can", "not"),
        ("gon wan", "na"),
        ("got out", "ta"),
        ("i", "m ve"),
        ("that what there he she", "s"),
        ("you they", "re ve"),
    ]
    for first in firsts.split()
    for second in seconds.split()
}


def split_words(text: str) -> list[Bounds]:
    """Return the start and end of each word. Only white space lies outside the words."""
    words = []
    for match in _WORD.finditer(text.translate(_STRAIGHT_QUOTES)):
        start, end = match.span()
        if first := _FUSED.get(match[0].lower()):
            words.append((start, start + first))
            start += first
        words.append((start, end))
    return words


def split_sentences(document: str | Iterable[str]) -> Iterator[Record]:
    """Yield a record with `words`, `text`, `char_start` and `char_end` for each sentence.

    The document may come in chunks, cut anywhere. A stretch with no sentence end within
    `MAX_SENTENCE_CHARACTERS` is cut between words, and its pieces have `"fragment": true`.
    """
    chunks = iter([document] if isinstance(document, str) else document)
    buffer, offset, position = "", 0, 0  # buffer[0] is the document's character `offset`
    after_cut = False
    while True:
        position = _skip_spaces(buffer, position)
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


def locate_words(text: str, words: Iterable[str]) -> list[Bounds] | None:
    """Return each word's bounds in the text, or None if the words do not spell the text."""
    bounds, end = [], 0
    for word in words:
        start = end if text.startswith(word, end) else _skip_spaces(text, end)
        if not text.startswith(word, start):
            return None
        end = start + len(word)
        bounds.append((start, end))
    return bounds if _skip_spaces(text, end) == len(text) else None


def locate_spans(record: Record) -> None:
    """Give the spans of a sentence from raw text their own characters and offsets, in place.

    If the words have been edited so that they no longer spell the text, spans get no offsets.
    """
    text, offset = record.get("text"), record.get("char_start")
    if not isinstance(text, str) or not isinstance(offset, int):
        return
    bounds = locate_words(text, record["words"])
    for frame in record["frames"]:
        for span in frame["spans"]:
            if bounds is None:
                span.pop("char_start", None)
                span.pop("char_end", None)
            else:
                start, end = bounds[span["start"]][0], bounds[span["end"] - 1][1]
                span.update(text=text[start:end], char_start=offset + start, char_end=offset + end)


def _skip_spaces(text: str, position: int) -> int:
    spaces = _SPACES.match(text, position)
    return spaces.end() if spaces else position


def _group_words(passage: str) -> list[list[Bounds]]:
    """Split a passage without blank lines into sentences, each a list of word bounds."""
    # The splitter reads one space between words and straight quotes, so that line wrapping and
    # typography change nothing. Its offsets count code points, as Python's do.
    plain = re.sub(f"[{_SPACE}]+", " ", passage).translate(_STRAIGHT_QUOTES)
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
        shift = _skip_spaces(passage, start + shift) - start if len(plain) < len(passage) else 0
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
        following = _skip_spaces(plain, closing.end() if closing else start)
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
