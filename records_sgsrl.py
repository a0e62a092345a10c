"""Checks that a value is a well-formed sentence record."""

import re
from collections.abc import Mapping
from typing import Any, cast

from .core.errors import InputError
from .core.schema import ARGUMENT_KINDS, ENTITY_TYPES, MENTION_FORMS, STATUSES, Record

_TEXT = ((str,), "a string")
_NUMBER = ((int, float), "a number")
_FLAG = ((bool,), "true or false")
# For these optional keys, only the type is checked. Each may also be null.
_FRAME_KEYS = {
    **dict.fromkeys(("lemma", "target", "pos", "definition", "first_role", "parent_role"), _TEXT),
    **dict.fromkeys(("score", "sense_score", "happened"), _NUMBER),
    "negated": _FLAG,
}
_SPAN_KEYS = {"gloss": _TEXT, "score": _NUMBER}
_MENTION_KEYS = {"name": _TEXT, "text": _TEXT, "score": _NUMBER}
_BIO_TAG = re.compile("O|[BI]-.+")
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_record(record: object) -> Record:
    """Return the record, or raise `InputError` with the first thing wrong with it.

    A record may hold numpy values and tuples. It is then copied with Python's numbers and lists.
    """
    if not isinstance(record, dict):
        raise InputError(f"a record must be a JSON object, got {_show(record)}")
    try:
        return _check_record(record)
    except InputError:
        return _check_record(_plain(record))


def _check_record(record: dict[str, Any]) -> Record:
    if "words" not in record:
        raise InputError("the record has no 'words'")
    words = record["words"]
    if not _is_list_of(str, words):
        raise InputError(f"'words' must be a list of strings, got {_show(words)}")
    if not words:
        raise InputError("'words' is empty")
    if _SURROGATE.search("".join(words)):
        raise InputError("'words' holds half of a surrogate pair, which is not Unicode text")
    if record.get("heads") is not None:
        check_heads(record["heads"], len(words))
    if (relations := record.get("relations")) is not None and not (
        _is_list_of(str, relations) and len(relations) == len(words)
    ):
        raise InputError(f"'relations' must have a name for each word, got {_show(relations)}")
    if record.get("constituents") is not None:
        _check_constituents(record["constituents"], len(words))
    _check_choice("'argument_kind'", record.get("argument_kind"), ARGUMENT_KINDS)
    if record.get("frames") is not None:
        _check_frames(record["frames"], len(words), record.get("argument_kind") == "heads")
    if record.get("mentions") is not None:
        _check_mentions(record["mentions"], len(words))
    if (tokens := record.get("multiword_tokens")) is not None:
        _check_phrases("multiword_tokens", tokens, len(words))
        if not _is_list_of(str, [token.get("text") for token in tokens]):
            raise InputError(f"each of 'multiword_tokens' needs its 'text', got {_show(tokens)}")
    if (types := record.get("labelled_types")) is not None:
        if not isinstance(types, list) or None in types:
            raise InputError(f"'labelled_types' must be a list of types, got {_show(types)}")
        for kind in types:
            _check_choice("each of 'labelled_types'", kind, ENTITY_TYPES)
    _check_types(record, {"partial": _FLAG})
    predicted = record.get("predicted")
    if predicted is not None and not _is_list_of(str, predicted):
        raise InputError(f"'predicted' must be a list such as ['heads'], got {_show(predicted)}")
    return cast(Record, record)


def check_heads(heads: object, length: int) -> None:
    """Raise `InputError` unless every word's heads lead to a root. A forest is allowed."""
    if not isinstance(heads, list) or not all(_is_int(head) for head in heads):
        raise InputError(f"'heads' must be a list of whole numbers, got {_show(heads)}")
    if len(heads) != length:
        raise InputError(f"'heads' has {len(heads)} entries for {length} words")
    for head in heads:
        if not 0 <= head <= length:
            raise InputError(
                f"head {head} is out of range: heads count from 1 to {length}, with 0 for the root"
            )
    # We walk up from each word, and mark the way. To meet this walk's own mark again is a cycle.
    first_walk = [0] * (length + 1)
    for start in range(1, length + 1):
        word = start
        while word and not first_walk[word]:
            first_walk[word] = start
            word = heads[word - 1]
        if word and first_walk[word] == start:
            raise InputError(f"'heads' has a cycle through word {word} (counting from 1)")


def _check_constituents(constituents: object, length: int) -> None:
    if not isinstance(constituents, list):
        raise InputError(f"'constituents' must be a list, got {_show(constituents)}")
    for bounds in constituents:
        if not isinstance(bounds, list) or len(bounds) != 2:
            raise InputError(f"a constituent must be [start, end], got {_show(bounds)}")
        _check_bounds("constituent", bounds[0], bounds[1], length)


def _check_frames(frames: object, length: int, on_heads: bool) -> None:
    if not isinstance(frames, list):
        raise InputError(f"'frames' must be a list, got {_show(frames)}")
    seen = set()
    for frame in frames:
        if not isinstance(frame, dict) or not _is_int(frame.get("predicate")):
            raise InputError(f"a frame needs a word position as 'predicate', got {_show(frame)}")
        predicate = frame["predicate"]
        if not 0 <= predicate < length:
            raise InputError(
                f"predicate {predicate} is outside the sentence, "
                f"whose words count from 0 to {length - 1}"
            )
        if predicate in seen:
            raise InputError(f"predicate {predicate} has two frames")
        seen.add(predicate)
        sense = frame.get("sense")
        if sense is not None and not (isinstance(sense, str) and sense):
            raise InputError(f"'sense' must be a string such as 'sell.01', got {_show(sense)}")
        _check_types(frame, _FRAME_KEYS)
        if not 0 <= (frame.get("happened") or 0) <= 1:
            raise InputError(f"'happened' must be from 0 to 1, got {frame['happened']}")
        _check_position("a frame's 'parent'", frame.get("parent"), length)
        _check_choice("'status'", frame.get("status"), STATUSES)
        source = frame.get("source")
        # A source in another sentence has its text, and no word positions.
        is_elsewhere = isinstance(source, dict) and "start" not in source and "text" in source
        if source is not None and not is_elsewhere:
            _check_phrases("source", [source], length)
        tags = frame.get("raw_tags") or []
        if not (_is_list_of(str, tags) and all(map(_BIO_TAG.fullmatch, tags))):
            raise InputError("'raw_tags' must be a list of tags such as 'B-ARG0'")
        if (window := frame.get("window")) is not None:
            if not isinstance(window, list) or len(window) != 2:
                raise InputError(f"'window' must be [start, end], got {_show(window)}")
            _check_bounds("window", window[0], window[1], length)
        if frame.get("spans") is not None:
            _check_spans(frame["spans"], length, on_heads)


def _check_spans(spans: object, length: int, on_heads: bool) -> None:
    if not isinstance(spans, list):
        raise InputError(f"'spans' must be a list, got {_show(spans)}")
    for span in spans:
        if not isinstance(span, dict) or not {"role", "start", "end"} <= span.keys():
            raise InputError(f"a span needs 'role', 'start' and 'end', got {_show(span)}")
        if not isinstance(span["role"], str) or not span["role"].strip():
            raise InputError(f"a role must be a name such as 'ARG0', got {_show(span['role'])}")
        _check_bounds(f"span {span['role']}", span["start"], span["end"], length)
        if on_heads and span["end"] != span["start"] + 1:
            raise InputError(
                f"span {span['role']} [{span['start']}, {span['end']}) must be one word, "
                "since the record's 'argument_kind' is 'heads'"
            )
        _check_types(span, _SPAN_KEYS)
        _check_position("a span's 'head'", span.get("head"), length)
        if span.get("parties") is not None:
            _check_phrases("parties", span["parties"], length)


def _check_mentions(mentions: object, length: int) -> None:
    if not isinstance(mentions, list):
        raise InputError(f"'mentions' must be a list, got {_show(mentions)}")
    for mention in mentions:
        if not isinstance(mention, dict) or not {"start", "end", "entity"} <= mention.keys():
            raise InputError(f"a mention needs 'start', 'end' and 'entity', got {_show(mention)}")
        start, end, entity = mention["start"], mention["end"], mention["entity"]
        _check_bounds("mention", start, end, length)
        if not _is_int(entity) or entity < 0:
            raise InputError(f"'entity' must be a whole number from 0 up, got {_show(entity)}")
        head = mention.get("head")
        if head is not None and not (_is_int(head) and start <= head < end):
            raise InputError(
                f"mention [{start}, {end}) needs one of its words as 'head', got {_show(head)}"
            )
        _check_choice("a mention's 'type'", mention.get("type"), ENTITY_TYPES)
        _check_choice("a mention's 'form'", mention.get("form"), MENTION_FORMS)
        _check_types(mention, _MENTION_KEYS)


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value is not None and not (isinstance(value, str) and value in choices):
        raise InputError(f"{name} must be one of {', '.join(choices)}, got {_show(value)}")


def _check_position(name: str, word: Any, length: int) -> None:
    if word is not None and not (_is_int(word) and 0 <= word < length):
        raise InputError(f"{name} must be a word position, got {_show(word)}")


def _check_phrases(key: str, phrases: Any, length: int) -> None:
    if not _is_list_of(dict, phrases):
        raise InputError(f"{key!r} must hold a 'start' and an 'end', got {_show(phrases)}")
    for phrase in phrases:
        _check_bounds(repr(key), phrase.get("start"), phrase.get("end"), length)


def _check_bounds(name: str, start: Any, end: Any, length: int) -> None:
    if not (_is_int(start) and _is_int(end)):
        raise InputError(f"{name} needs whole numbers as bounds, got {_show([start, end])}")
    if end > length:
        raise InputError(f"{name} [{start}, {end}) runs past the last of {length} words")
    if not 0 <= start < end:
        raise InputError(f"{name} [{start}, {end}) must have 0 <= start < end; end is exclusive")


def _check_types(item: dict[str, Any], keys: Mapping[str, tuple[tuple[type, ...], str]]) -> None:
    for key in keys.keys() & item.keys():
        types, name = keys[key]
        if item[key] is not None and not isinstance(item[key], types):
            raise InputError(f"{key!r} must be {name}, got {_show(item[key])}")


def _plain(value: Any, depth: int = 8) -> Any:
    """Copy a value with Python's own numbers and lists, as deep as a record goes."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if depth and isinstance(value, dict):
        return {key: _plain(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list | tuple):
        return [_plain(item, depth - 1) for item in value]
    return value


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _is_int(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def _show(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."
