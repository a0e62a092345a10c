"""Records whose spans count the characters of a `text`, as annotation tools export them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from ..core.errors import InputError
from ..core.languages.english.language import ENGLISH
from ..core.schema import without
from ..core.tags import is_predicate_role
from ..core.text.language import Language
from ..core.text.spelling import Bounds
from ..words_sgsrl import locate_words


def has_offsets(value: Any) -> bool:
    if not isinstance(value, dict) or "words" in value or not isinstance(value.get("text"), str):
        return False
    frames = value.get("frames")
    return isinstance(frames, list) and all(isinstance(frame, dict) for frame in frames)


def from_offsets(
    record: Mapping[str, Any], words: Sequence[str] | None = None, language: Language = ENGLISH
) -> dict[str, Any]:
    """Return the record with `words`, and with spans that count words instead of characters.

    The text is split by `language` unless `words` fit it. A word is split further where a span
    begins or ends at a punctuation mark inside it, as in `pro-Russian`.
    """
    text, origin = record["text"], record.get("char_start")
    frames = [(frame, _located_spans(frame, text, origin)) for frame in record["frames"]]
    bounds = (words and locate_words(text, words)) or language.split_words(text)
    cuts = sorted({cut for _, spans in frames for _, offsets in spans for cut in offsets})
    bounds = [piece for word in bounds for piece in _cut(word, cuts, text)]
    starts = [start for start, _ in bounds]
    word_frames = []
    for frame, spans in frames:
        word_spans = [
            {**without(span, "label", "char_start", "char_end", "head", "parties")}
            | {"start": bisect_left(starts, start), "end": bisect_left(starts, end)}
            for span, (start, end) in spans
        ]
        word_frames.append(
            {**without(frame, "parent", "source", "window")}
            | {"predicate": _predicate(frame, word_spans, bounds), "spans": word_spans}
        )
    return {**record, "words": [text[start:end] for start, end in bounds], "frames": word_frames}


def _located_spans(
    frame: Mapping[str, Any], text: str, origin: object
) -> list[tuple[dict[str, Any], Bounds]]:
    """Return a frame's spans with their bounds, in order. A span given twice counts once."""
    spans = frame.get("spans")
    if not (isinstance(spans, list) and all(isinstance(span, dict) for span in spans)):
        raise InputError("without 'words', a frame needs 'spans', each with a role and offsets")
    spans = [span | {"role": span.get("role", span.get("label"))} for span in spans]
    unique = {(_characters(span, text, origin), str(span["role"])): span for span in spans}
    for left, right in pairwise(sorted(unique)):
        if right[0][0] < left[0][1]:
            names = (f"{role} {text[start:end]!r:.80}" for (start, end), role in (left, right))
            raise InputError(f"the spans {' and '.join(names)} overlap")
    return [(unique[key], key[0]) for key in sorted(unique)]


def _characters(span: Mapping[str, Any], text: str, origin: object) -> Bounds:
    """Return the span's bounds in the text, without any white space that was selected with it."""
    prefix = "char_" if "char_start" in span else ""
    start, end = (span.get(f"{prefix}{key}") for key in ("start", "end"))
    shift = origin if prefix and isinstance(origin, int) else 0
    if not (type(start) is int and type(end) is int and shift <= start < end <= shift + len(text)):
        raise InputError(f"a span's offsets, {start!r:.20} and {end!r:.20}, are not in the text")
    chosen = text[start - shift : end - shift]
    if isinstance(stated := span.get("text"), str) and stated.split() != chosen.split():
        raise InputError(
            f"a span has the text {stated!r:.80}, but its offsets cover {chosen!r:.80}. "
            "They must count Unicode code points, not bytes or UTF-16 units"
        )
    start += len(chosen) - len(chosen.lstrip()) - shift
    return start, start + len(chosen.strip())


def _cut(word: Bounds, cuts: list[int], text: str) -> list[Bounds]:
    start, end = word
    inside = cuts[bisect_left(cuts, start + 1) : bisect_left(cuts, end)]
    if any(text[cut - 1 : cut + 1].isalnum() for cut in inside):
        raise InputError(f"a span begins or ends inside the word {text[start:end]!r:.80}")
    return list(zip([start, *inside], [*inside, end], strict=True))


def _predicate(frame: Mapping[str, Any], spans: list[dict[str, Any]], bounds: list[Bounds]) -> int:
    """Return the word at the offset `predicate` if it is in `V`, or else the first word of `V`."""
    v_words = [
        word
        for span in sorted(spans, key=lambda span: (span["role"] != "V", span["start"]))
        if is_predicate_role(span["role"])
        for word in range(span["start"], span["end"])
    ]
    offset = frame.get("predicate")
    at_offset = (
        word
        for word in v_words or range(len(bounds))
        if type(offset) is int and bounds[word][0] <= offset < bounds[word][1]
    )
    if (predicate := next(at_offset, v_words[0] if v_words else None)) is None:
        raise InputError("a frame needs a span of the role 'V', or an offset as its 'predicate'")
    return predicate
