"""Reads SubRip, WebVTT and SBV subtitles as running text, with a paragraph for each turn."""

import html
import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import webvtt

from ...core.errors import InputError
from ..detection import subtitle_format
from ..text_files import Pieces, read_pieces, read_whole

logger = logging.getLogger(__name__)

MAX_SUBTITLE_CHARACTERS = 10_000_000  # A film has about a hundredth of this.

_MAX_PAUSE = 3000  # In milliseconds. A longer silence ends a sentence that has no stop.
_MAX_ROLLING_LINES = 3
_VOICE = re.compile(r"<v(?:\.[^\s<>]+)?\s([^<>]+)>")
_TAG = re.compile(r"<rt>[^<]*|</?[a-zA-Z][^<>]*>|<[\d:.]+>")
_TIMES = re.compile(r"\d:\d\d[,.:]\d+ *-+ ?> *\d+:\d\d")
# A sound is described at either end of a line: `[Music]`, `(LAUGHS)`, or `(door slams)` alone.
_SOUND = re.compile(
    r"(?<![^\s>-])(?<!\w )\[[^\]\[]*\]:?|\[[^\]\[]*\]$|\([A-Z ]{5,}\)$|^\([\w ]*\)$"
)
_TURN = re.compile(
    r"(?P<mark>>>+|[-–—](?! ?[a-z]|[\d-]))? ?"
    r"(?:(?P<name>[A-ZÀ-Þ][\w.'’-]*,?(?: [A-ZÀ-Þ\d(][\w.'’()-]*){0,3}): )?(?P<words>.*)"
)
_STOP = re.compile(r"""[.!?]["'”’]?\Z""")


class _Line(NamedTuple):
    words: str
    speaker: str | None  # The name that the line begins with, or that its markup gives.
    starts_turn: bool  # It has a dash or `>>`, which say that someone else speaks.
    pause: int  # The silence before it.


def read_subtitles(
    path: Path, encoding: str = "utf-8", pieces: Pieces | None = None
) -> Iterator[str]:
    """Yield the paragraphs. If the file's `pieces` are given, `path` only names it."""
    pieces = pieces or read_pieces(path, encoding=encoding)
    source = read_whole(pieces, MAX_SUBTITLE_CHARACTERS, f"{path}: a file of subtitles").decode()
    lines = list(_spoken_lines(_read_cues(source, path), path))
    # Without stops, only the ends of the lines show where a sentence may end.
    has_stops = 20 * sum(bool(_STOP.search(line.words)) for line in lines) > len(lines)
    separator = " " if has_stops or all(line.words.isupper() for line in lines[:20]) else "\n"
    turns = Counter(line.speaker for line in lines)
    parts: list[str] = []
    speaker = None
    for line in lines:
        is_unfinished = bool(parts) and not _STOP.search(parts[-1])
        text = f"{line.speaker}: {line.words}" if line.speaker else line.words
        if line.speaker and is_unfinished and line.speaker == speaker and not line.starts_turn:
            text, is_new = line.words, False  # Some programs name the speaker in every cue.
        elif line.speaker:  # In `He wrote to⏎Ana: pay now`, the name is no label.
            is_label = speaker or turns[line.speaker] > 1 or line.speaker.isupper()
            is_new = bool(is_label or not (is_unfinished and has_stops))
        else:
            is_new = line.pause > _MAX_PAUSE and not (has_stops and text[0].islower())
        if line.starts_turn or is_new:
            yield separator.join(parts)
            parts, speaker = [], line.speaker
        elif parts and (text[0].islower() or text.startswith("…")):
            # Dots here only say that the sentence goes on in the next cue.
            parts[-1], text = parts[-1].removesuffix("…"), text.removeprefix("…").strip()
        parts.append(text)
    yield separator.join(parts)


def _read_cues(source: str, path: Path) -> list[tuple[list[str], int]]:
    """Return each cue's lines of plain text, and the silence before it."""
    if not source.strip():
        return []
    if not (kind := subtitle_format(source)):
        raise InputError(f"{path}: subtitles begin with WEBVTT, or with a cue's number or times")
    captions = webvtt.from_string(source.lstrip(), format=kind)
    skipped = [issue.lines[0] for issue in captions.parse_issues]
    cues, end = [], 0
    for caption in captions.captions:
        marked_up = caption.raw_text if kind == "vtt" else caption.text
        text = html.unescape(_TAG.sub("", _VOICE.sub(r"\n\0\1\0", marked_up)))
        lines = [" ".join(line.split()) for line in re.split(r"\n|\\N|\[br\]", text)]
        skipped += filter(_TIMES.search, lines)
        cues.append((list(filter(None, lines)), caption.start_in_milliseconds - end))
        end = caption.end_in_milliseconds
    if skipped:
        raise InputError(f"{path}: the cue at {skipped[0][:80]!r} has no valid start and end times")
    return _without_rolling_repeats(cues)


def _without_rolling_repeats(cues: list[tuple[list[str], int]]) -> list[tuple[list[str], int]]:
    """Read each line once where captions roll up, so that a cue repeats the end of the last one."""
    repeats = [0] + [
        max(
            count
            for count in range(_MAX_ROLLING_LINES + 1)
            if lines[:count] == above[len(above) - count :]
        )
        for (above, _), (lines, _) in pairwise(cues)
    ]
    rolls = sum(0 < count < len(lines) for count, (lines, _) in zip(repeats, cues, strict=True))
    if 5 * rolls < len(cues):  # A speaker may well say the same thing twice.
        return cues
    return [(lines[count:], pause) for count, (lines, pause) in zip(repeats, cues, strict=True)]


def _spoken_lines(cues: list[tuple[list[str], int]], path: Path) -> Iterator[_Line]:
    sounds, voice = 0, ""
    for lines, pause in cues:
        for line in lines:
            *voices, line = line.split("\0")  # `_read_cues` has put a voice's name between NULs.
            voice = voices[-1].strip() if voices else voice
            line, count = _SOUND.subn("", re.sub("[♪♫]", "", line.replace("...", "…")).strip())
            sounds += count
            if (turn := _TURN.fullmatch(" ".join(line.split()))) and turn["words"].strip("… "):
                words = turn["words"] if not voice else line.strip()
                yield _Line(words, voice or turn["name"], bool(turn["mark"]), pause)
                voice, pause = "", 0
    if sounds:
        logger.info("%s: left out %d descriptions of sounds, such as [Music]", path, sounds)
