"""The objects that AllenNLP's SRL predictor returns: `words`, and BIO tags for each verb."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from ..core.errors import InputError
from ..core.schema import Frame, Record, without
from ..core.tags import is_predicate_role, spans_to_tags, tags_to_spans
from ..records_sgsrl import check_record
from .columns.brackets import ordered_frames


def from_allennlp(prediction: dict[str, Any]) -> Record:
    """Read one sentence. Each frame keeps its tags, well formed or not, as `raw_tags`."""
    words = check_record({"words": prediction.get("words")})["words"]
    verbs = list_of(
        dict, prediction["verbs"], "'verbs' must be a list of objects with 'verb' and 'tags'"
    )
    tags = [check_tags(verb.get("tags"), len(words)) for verb in verbs]
    names = [verb.get("verb") for verb in verbs]
    frames: list[Frame] = []
    for number, inferred in enumerate(find_predicates(words, names, tags)):
        predicate = verbs[number].get("predicate", inferred)
        if predicate is None:
            raise InputError(
                f"cannot tell which word is the verb {names[number]!r} from its tags; "
                "add its position, from 0, as 'predicate'"
            )
        spans = tags_to_spans(tags[number])
        frames.append({"predicate": predicate, "spans": spans, "raw_tags": tags[number]})
    return without(prediction, "verbs") | {"frames": frames}


def to_allennlp(record: Record) -> dict[str, Any]:
    """Return a sentence as AllenNLP's predictor would, with the frames of its verbs.

    A verb also gets the key `predicate` if its position cannot be told from its tags.
    """
    words, all_frames = record["words"], ordered_frames(record)
    frames = [
        _with_nouns_arguments(frame, all_frames, record) for frame in all_frames if is_verbal(frame)
    ]
    names = [words[frame["predicate"]] for frame in frames]
    tags = [spans_to_tags(frame["spans"], len(words)) for frame in frames]
    verbs: list[dict[str, Any]] = []
    for number, inferred in enumerate(find_predicates(words, names, tags)):
        pieces = list(words)
        for span in frames[number]["spans"]:
            pieces[span["start"]] = f"[{span['role']}: {pieces[span['start']]}"
            pieces[span["end"] - 1] += "]"
        predicate = frames[number]["predicate"]
        verbs.append(
            {"verb": names[number], "description": " ".join(pieces), "tags": tags[number]}
            | ({} if inferred == predicate else {"predicate": predicate})
        )
    return {"words": list(words), "verbs": verbs}


def is_verbal(frame: Frame) -> bool:
    return frame.get("pos") not in ("NOUN", "ADJ")


def join_sentences(records: Iterable[Record]) -> Record:
    """Join sentences into one record, with their heads and spans moved to fit."""
    joined: Record = {"words": [], "heads": [], "frames": []}
    for record in records:
        shift = len(joined["words"])
        joined["words"] += record["words"]
        heads = record.get("heads") or [0] * len(record["words"])
        joined["heads"] += [head and head + shift for head in heads]
        for frame in ordered_frames(record):
            spans = [
                span | {"start": span["start"] + shift, "end": span["end"] + shift}
                for span in frame["spans"]
            ]
            joined["frames"].append(
                frame | {"predicate": frame["predicate"] + shift, "spans": spans}
            )
    return joined


def _with_nouns_arguments(verb: Frame, frames: Sequence[Frame], record: Record) -> Frame:
    """Return a light verb's frame with the arguments of its noun, since AllenNLP has no nouns.

    In `Jo made a decision`, `made` takes the arguments of `decision`, and `a decision` as object.
    """
    spans = [span for span in verb["spans"] if span["role"] not in ("ARGM-PRR", "C-ARGM-PRR")]
    noun_spans = [span for span in verb["spans"] if span["role"] == "ARGM-PRR"]
    nouns = [
        frame
        for frame in frames
        for span in noun_spans
        if not is_verbal(frame) and span["start"] <= frame["predicate"] < span["end"]
    ]
    if not nouns:
        return verb
    taken = {word for span in (*spans, *noun_spans) for word in range(span["start"], span["end"])}
    for span in nouns[0]["spans"]:
        words, is_modifier = range(span["start"], span["end"]), span["role"] == "ARGM-ADJ"
        if taken.isdisjoint(words) and not is_modifier and span["role"] != "ARGM-LVB":
            spans.append(span)
            taken.update(words)
    role = "ARGM-PRR" if any(span["role"] == "ARG1" for span in spans) else "ARG1"
    heads, start, end = record.get("heads") or [], noun_spans[0]["start"], noun_spans[0]["end"]
    while heads and start and start - 1 not in taken and start < heads[start - 1] <= end:
        start -= 1  # Take in the noun's article and adjectives.
    spans.append({"role": role, "start": start, "end": end})
    return verb | {"spans": sorted(spans, key=itemgetter("start"))}


def list_of(kind: type, value: object, message: str) -> list[Any]:
    """Return a JSON value that is a list of this kind. Refuse any other with the message."""
    if not isinstance(value, list) or not all(isinstance(item, kind) for item in value):
        raise InputError(message)
    return value


def check_tags(value: object, length: int) -> list[str]:
    tags = list_of(str, value, "each verb needs a list of BIO tags")
    if len(tags) != length:
        raise InputError(f"a verb has {len(tags)} tags for {length} words")
    return tags


def find_predicates(
    words: Sequence[str], verbs: Sequence[object], tags: Sequence[Sequence[str]]
) -> list[int | None]:
    """Find each verb's position, or None where that would be a guess.

    The format gives only the verb's spelling, and a model may leave out or misplace its V tag.
    """
    choices = []
    for verb, row in zip(verbs, tags, strict=True):
        same_spelling = [position for position, word in enumerate(words) if word == verb]
        tagged = [position for position in same_spelling if is_predicate_role(row[position][2:])]
        if not same_spelling and (verb is None or row.count("B-V") == 1):
            tagged = [position for position, tag in enumerate(row) if tag == "B-V"]
        choices.append(tagged or same_spelling)
    # Verbs come in the sentence's order, which narrows down a repeated word.
    for number in range(1, len(choices)):
        earliest = min(choices[number - 1], default=-1)
        choices[number] = [word for word in choices[number] if word > earliest] or choices[number]
    for number in reversed(range(len(choices) - 1)):
        latest = max(choices[number + 1], default=len(words))
        choices[number] = [word for word in choices[number] if word < latest] or choices[number]
    positions = [choice[0] if len(choice) == 1 else None for choice in choices]
    return [position if positions.count(position) == 1 else None for position in positions]
