"""Splits a stream of raw text into sentences, with offsets into the original text."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ..schema import Record
from .language import Language
from .line_breaks import block_starts
from .spelling import SPACE, skip_spaces
from .typesetting import Mended

# Text is read through a window of this size, which bounds memory and the size of a record.
MAX_SENTENCE_CHARACTERS = 10_000
# A code fence that is not closed within this distance is read as text, so that it hides nothing.
MAX_CODE_CHARACTERS = 100_000

_UP_TO_LAST_SPACE = re.compile(f".*[^{SPACE}](?=[{SPACE}])", re.DOTALL)
# Tildes also underline headings and separate scenes. Such a line is not a fence: it has more than
# three of them, or a blank line below it.
_FENCE = r"(?:`{3,9}(?=[^`\r\n]{0,80}[\r\n])|~~~(?=\ ?[\w+#-]{0,20}(?:\r\n?|\n)[ \t]{0,80}\S))"
_OPENING_FENCE = re.compile(_FENCE)
_PARAGRAPH_END = re.compile(rf"(?:\n|\r(?!\n))[^\S\r\n]*+(?:[\r\n]|{_FENCE})|\u2029")


class _Reader:
    """A position in a document that arrives in chunks. The text before the position is dropped."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self._chunks = iter(chunks)
        self._buffer, self._position = "", 0
        self.offset = self.column = 0

    def ahead(self, size: int) -> tuple[str, int, int]:
        """Return a text, and the bounds in it of the next `size` characters or all that remain."""
        missing = size - (len(self._buffer) - self._position)
        parts = []
        while missing > 0 and (chunk := next(self._chunks, None)) is not None:
            parts.append(chunk)
            missing -= len(chunk)
        if parts:
            self._buffer, self._position = self._buffer[self._position :] + "".join(parts), 0
        return self._buffer, self._position, min(self._position + size, len(self._buffer))

    def advance(self, size: int) -> None:
        start, end = self._position, self._position + size
        line_end = max(self._buffer.rfind(mark, start, end) for mark in "\r\n")
        self.column = self.column + size if line_end < 0 else end - line_end - 1
        self._position, self.offset = end, self.offset + size


def split_sentences(document: str | Iterable[str], language: Language) -> Iterator[Record]:
    """Yield a record with `words`, `text`, `char_start` and `char_end` for each sentence.

    The document may come in chunks, cut anywhere. A stretch with no sentence end within
    `MAX_SENTENCE_CHARACTERS` is cut between words, and its pieces have `"fragment": true`.
    """
    reader = _Reader([document] if isinstance(document, str) else document)
    after_cut, starts_paragraph = False, True
    while _skip_to_prose(reader):
        passage, finished = _next_passage(reader)
        records = list(_split_passage(passage, reader.offset, reader.column, language))
        if records and not starts_paragraph:  # The window began inside a paragraph.
            records[0].pop("paragraph_start", None)
        starts_paragraph = finished
        cut = not finished and len(records) == 1
        if finished or cut:
            reader.advance(len(passage))
        else:  # The last sentence may go on past the window: read it again.
            starts_paragraph = "paragraph_start" in records[-1]
            reader.advance(records.pop()["char_start"] - reader.offset)
        for record in records:
            if cut or after_cut:
                record["fragment"] = True
            after_cut = cut
            yield record


def _skip_to_prose(reader: _Reader) -> bool:
    """Skip white space and fenced code, and tell whether any text is left."""
    while True:
        text, start, end = reader.ahead(MAX_SENTENCE_CHARACTERS)
        if start == end:
            return False
        if not (size := skip_spaces(text, start, end) - start or _code_size(reader)):
            return True
        reader.advance(size)


def _code_size(reader: _Reader) -> int:
    """Return the length of the fenced code that begins here, or 0."""
    if not (fence := _OPENING_FENCE.match(*reader.ahead(MAX_SENTENCE_CHARACTERS))):
        return 0
    text, start, end = reader.ahead(MAX_CODE_CHARACTERS)
    closing = re.compile(rf"[\r\n][ \t]*+{fence[0]}+").search(text, start, end)
    return closing.end() - start if closing else 0


def _next_passage(reader: _Reader) -> tuple[str, bool]:
    """Return as much of the next paragraph as fits in the window, and whether that is all of it."""
    text, start, end = reader.ahead(MAX_SENTENCE_CHARACTERS + 1)
    if paragraph_end := _PARAGRAPH_END.search(text, start, end):
        return text[start : paragraph_end.start()], True
    if end - start <= MAX_SENTENCE_CHARACTERS:
        return text[start:end], True
    whole_words = _UP_TO_LAST_SPACE.match(text, start, end)
    return text[start : whole_words.end() if whole_words else end - 1], False


def _blocks(passage: str, column: int, language: Language) -> Iterator[tuple[int, int, bool]]:
    """Yield the bounds of the stretches that no sentence may cross, without citation marks.

    With them comes whether the stretch begins a paragraph, or a line that stands by itself.
    """
    for line_start, end in pairwise([0, *block_starts(passage, column, language), len(passage)]):
        start = line_start
        for marks in (
            language.citation_marks.finditer(passage, start, end) if "[" in passage else ()
        ):
            yield start, marks.start(1), start == line_start
            start = marks.end()
        yield start, end, start == line_start


def _split_passage(passage: str, offset: int, column: int, language: Language) -> Iterator[Record]:
    for block_start, block_end, starts_paragraph in _blocks(passage, column, language):
        block = Mended(passage[block_start:block_end], language)
        if not (bounds := language.split_words(block.text)):
            continue
        for first, last in pairwise([*language.sentence_starts(block.text, bounds), len(bounds)]):
            words = [block.text[start:end] for start, end in bounds[first:last]]
            if words[-1].endswith(".") and words[-1][-2:-1].isalpha():
                # The full stop of a final abbreviation also ends the sentence, so it is a word.
                words[-1:] = [words[-1][:-1], "."]
            start, end = block.original(bounds[first][0], bounds[last - 1][1])
            record: Record = {
                "text": passage[block_start + start : block_start + end],
                "char_start": offset + block_start + start,
                "char_end": offset + block_start + end,
                **language.sentence_of(words),
            }
            yield record | {"paragraph_start": True} if starts_paragraph and first == 0 else record
