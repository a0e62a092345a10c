"""Joins a PDF page's characters into words and lines, by their positions.

A glyph's items are its left edge (0), right edge (1), baseline (2), font size (3) and text (4).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from .pdf_glyphs import Glyph
from .superscripts import join_raised

# These are shares of the font size.
_MAX_TOUCHING_GAP = 0.02
_MAX_LETTER_GAP = 0.15  # A wider gap separates words, unless all the letters around are spaced.
_MAX_LETTER_SPACING = 0.7
_MAX_WORD_GAP = 1.25  # A wider gap separates cells or columns.
_MAX_PIECE_GAP = 0.6  # The same, between texts that were not drawn one after the other.
_MAX_SHIFT = 0.6  # A subscript or a superscript lies within this distance of the baseline.
_MAX_OVERPRINT_SHIFT = 0.15
_MAX_SUPERSCRIPT_SIZE, _MIN_SUPERSCRIPT_RISE = 0.9, 0.2

_MAX_SIZE_RATIO = 2.1  # A still larger text is a stamp or an initial, which is no part of the line.
_MAX_INITIALS = 50  # A page with more large letters is a chart of them.


class Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    box: int = 0  # The number of its text box, in which lines lie one under another.
    is_aside: bool = False  # It is a stamp or the like, and no sentence runs into it or out of it.


def find_lines(glyphs: Sequence[Glyph]) -> list[Line]:
    lines = map(_line, _group_pieces(list(_pieces(glyphs))))
    return _with_initials_joined([line for line in lines if line.text.strip()])


def _pieces(glyphs: Sequence[Glyph]) -> Iterator[Sequence[Glyph]]:
    """Cut the characters, as they were drawn, wherever one does not follow on from the last."""
    cuts = [
        index
        for index, (last, glyph) in enumerate(pairwise(glyphs), 1)
        if glyph[0] < (last[0] + last[1]) / 2
        or glyph[0] - last[1] > _MAX_WORD_GAP * glyph[3]
        or ((glyph[2] != last[2] or glyph[3] != last[3]) and not _share_a_line(last, glyph))
    ]
    pieces = (glyphs[start:end] for start, end in pairwise([0, *cuts, len(glyphs)]))
    return (piece for piece in pieces if piece)


def _share_a_line(first: Glyph, second: Glyph) -> bool:
    small, large = sorted((first[3], second[3]))
    return large < _MAX_SIZE_RATIO * small and abs(first[2] - second[2]) < _MAX_SHIFT * large


def _group_pieces(pieces: list[Sequence[Glyph]]) -> list[list[Sequence[Glyph]]]:
    """Group the pieces that touch or overlap on a line. The page is swept from left to right."""
    groups: dict[int, list[int]] = defaultdict(list)  # Each group has its first piece's index.
    # For each baseline: the character that reaches furthest to the right so far, and its group.
    ends: dict[int, tuple[Glyph, int]] = {}
    for index, piece in sorted(enumerate(pieces), key=lambda item: item[1][0]):
        left, _, baseline, size, _ = first = piece[0]
        reach = min(round(size), 50)
        near = filter(None, map(ends.get, range(round(baseline) - reach, round(baseline) + reach)))
        group = next(
            (
                group
                for end, group in near
                if left - end[1] < _MAX_PIECE_GAP * size and _share_a_line(end, first)
            ),
            index,
        )
        groups[group].append(index)
        for level in {round(baseline), round(piece[-1][2])}:
            if level not in ends or ends[level][0][1] < piece[-1][1]:
                ends[level] = piece[-1], group
    return [[pieces[index] for index in sorted(group)] for group in groups.values()]


def _overlaid(glyphs: list[Glyph]) -> list[Glyph]:
    """Put a line's pieces in order, without what is overprinted for a bold face or a shadow."""
    by_text = sorted(glyphs, key=itemgetter(4, 0))
    copies = {
        id(copy)
        for (left, right, _, size, text), copy in pairwise(by_text)
        if copy[4] == text
        and copy[0] - left < min(_MAX_OVERPRINT_SHIFT * size, 0.7 * (right - left))
    }
    has_blank = "___" in "".join(map(itemgetter(4), glyphs))  # A form's answer is written over it.
    kept = [
        glyph for glyph in glyphs if id(glyph) not in copies and not (has_blank and glyph[4] == "_")
    ]
    # Whole words are sorted, so that the letters of two texts that overlap are not shuffled.
    cuts = [
        index
        for index, (last, glyph) in enumerate(pairwise(kept), 1)
        if abs(glyph[0] - last[1]) > _MAX_LETTER_GAP * glyph[3] or last[4].isspace()
    ]
    words = (kept[start:end] for start, end in pairwise([0, *cuts, len(kept)]))
    return list(chain(*sorted(words))) or glyphs


def _line(parts: list[Sequence[Glyph]]) -> Line:
    is_overlaid = len(parts) > 1
    glyphs = _overlaid(list(chain(*parts))) if is_overlaid else parts[0]
    lefts, rights, baselines, sizes, characters = zip(*glyphs, strict=True)
    texts = list(characters)
    for index in _word_starts(glyphs):
        texts[index] = " " + texts[index]
    size, baseline, text = sizes[0], baselines[0], "".join(texts)
    if len(set(sizes)) > 1 and text.strip():
        counts = Counter(round(glyph[3], 1) for glyph in glyphs if glyph[4].strip())
        # A line's size is the largest that two characters share, so a large initial is ignored.
        size = max(counts, key=lambda size: (min(counts[size], 2), size))
        baseline = median(glyph[2] for glyph in glyphs if round(glyph[3], 1) == size)
        small, high = _MAX_SUPERSCRIPT_SIZE * size, baseline + _MIN_SUPERSCRIPT_RISE * size
        # A space that was added before a character is not raised with it.
        pieces = (
            piece
            for glyph, spaced in zip(glyphs, texts, strict=True)
            for piece in (
                (False, spaced.removesuffix(glyph[4])),
                (glyph[3] < small and glyph[2] > high, glyph[4]),
            )
        )
        # Where texts overlap, a small raised word may be an answer that was written into a form.
        text = join_raised(pieces, keeps_words=is_overlaid)
    return Line(" ".join(text.split()), lefts[0], max(rights), baseline, size or 1)


def _word_starts(glyphs: Sequence[Glyph]) -> Iterator[int]:
    """Yield the index of each character that a gap separates from the word before it.

    Many files draw no spaces. Where letters are spaced out, only a still wider gap counts.
    """
    if all(abs(b[0] - a[1]) < _MAX_LETTER_GAP * b[3] for a, b in pairwise(glyphs)):
        return
    inked = [index for index, glyph in enumerate(glyphs) if not glyph[4].isspace()]
    gaps = [
        ((glyphs[after][0] - glyphs[before][1]) / max(glyphs[before][3], glyphs[after][3]), after)
        for before, after in pairwise(inked)
    ]
    for is_loose, group in groupby(gaps, lambda gap: gap[0] > _MAX_TOUCHING_GAP):
        stretch = list(group)
        if not is_loose:  # A long step back is to a word that is drawn over another.
            yield from (index for gap, index in stretch if gap < -1)
            continue
        widths = sorted(gap for gap, _ in stretch)
        spacing = widths[len(widths) // 4]
        is_spaced_out = (
            len(stretch) >= 3
            and spacing < _MAX_LETTER_SPACING
            and (widths[-1] > spacing + _MAX_LETTER_GAP or len(stretch) == len(gaps))
            and 2 * sum(glyphs[index][4].isalpha() for _, index in stretch) > len(stretch)
        )
        limit = _MAX_LETTER_GAP + spacing * is_spaced_out
        yield from (index for gap, index in stretch if gap > limit)


def _with_initials_joined(lines: list[Line]) -> list[Line]:
    """Join each drop cap, a large letter beside several lines, to the first of those lines."""
    usual = median([line.size for line in lines] or [0])
    initials = [
        line for line in lines if line.size > 1.5 * usual and len(line.text.strip("\"“‘'")) == 1
    ]
    for initial in initials[:_MAX_INITIALS]:
        beside = [
            line
            for line in lines
            if -initial.size / 4 < line.left - initial.right < line.size
            and -line.size / 2 < line.baseline - initial.baseline < initial.size * 0.8
            and 1.5 * line.size < initial.size
        ]
        if beside and initial.text[-1].isupper():
            first = max(beside, key=lambda line: line.baseline)
            # The gap does not tell `A|fter` from `A|man`, so the page's other words decide.
            words = set(
                " ".join(line.text for line in lines if line is not initial).lower().split()
            )
            letter = initial.text[-1].lower()
            is_word = letter in words and letter + first.text.split()[0].lower() not in words
            text = initial.text + " " * is_word + first.text
            lines = [line for line in lines if line is not initial and line is not first]
            lines.append(first._replace(text=text, left=initial.left))
    return lines
