"""Label Studio's tasks, one for each frame, with their labelling config; and its JSON export."""

import logging
from collections.abc import Callable, Iterable, Iterator
from typing import Any, cast
from xml.etree import ElementTree

from ..core.errors import InputError
from ..core.frames.display import least_score, one_line, role_group
from ..core.frames.role_meanings import general_meaning
from ..core.schema import PART_KEY, Frame, Located, Record
from ..data.offsets import from_offsets
from ..words_sgsrl import Wording, locate_words

logger = logging.getLogger(__name__)

CONFIG_MARK = "<!-- sgsrl's labelling config -->"
_COLOURS = {"predicate": "#7d828c", "arg0": "#2878e6", "arg1": "#14a064", "arg2": "#a05adc"}
_COLOURS |= {"core": "#00afc8", "modifier": "#d79600"}
_CARRIED = ("id", "document", PART_KEY)

Task = dict[str, Any]


def make_tasks(record: Record, number: int, meanings: Callable[[Frame], str]) -> Iterator[Task]:
    """A corpus's own labels are annotations too, as only those are read back."""
    words = record["words"]
    text = Wording(record).of({"role": "", "start": 0, "end": len(words)})
    bounds = locate_words(text, words) or []
    data = {"text": text, "sentence": number, "words": words, "predicate": "", "meanings": ""}
    data |= {f"sentence_{key}": record.get(key) for key in _CARRIED if key in record}
    is_gold = record.get("frames") is not None and record.get("predicted") is None
    if not record.get("frames"):
        yield {"data": data, "annotations": [{"result": []}] * is_gold}
    for frame in record.get("frames") or []:
        at, result = frame["predicate"], []
        for index, span in enumerate(frame.get("spans") or []):
            start, end = bounds[span["start"]][0], bounds[span["end"] - 1][1]
            value = {"start": start, "end": end, "text": text[start:end], "labels": [span["role"]]}
            kind = {"from_name": "roles", "to_name": "text", "type": "labels"}
            result.append({"id": f"span-{index}", **kind, "value": value})
        about = {
            "predicate": words[at],
            "predicate_start": bounds[at][0],
            "sense": frame.get("sense"),
        }
        draft = {"model_version": "sgsrl", "score": least_score(frame) or 1.0, "result": result}
        task = {"data": data | about | {"meanings": meanings(frame)}, "predictions": [draft]}
        yield task | {"annotations": [{"result": result}]} if is_gold and result else task


def labelling_config(roles: Iterable[str]) -> str:
    view = ElementTree.Element("View")
    ElementTree.SubElement(view, "Header", value="$predicate")
    ElementTree.SubElement(view, "Text", name="meanings", value="$meanings")
    ElementTree.SubElement(view, "Text", name="text", value="$text", granularity="word")
    labels = ElementTree.SubElement(view, "Labels", name="roles", toName="text")
    for role in sorted({*roles, "V"}, key=lambda role: (role != "V", role[:2] in "C-R-", role)):
        shown = {"background": _COLOURS[role_group(role)], "hint": general_meaning(role) or ""}
        ElementTree.SubElement(labels, "Label", shown, value=one_line(role))
    ElementTree.indent(view)
    return f"{ElementTree.tostring(view, 'unicode')}\n{CONFIG_MARK}\n"


def is_task(value: Any) -> bool:
    is_nested = isinstance(value, dict) and isinstance(value.get("data"), dict)
    return is_nested and "words" not in value and bool({"annotations", "predictions"} & {*value})


def read_tasks(tasks: Iterable[tuple[str, Task]]) -> Iterator[Located]:
    """Join the tasks of each sentence. One that no person submitted is passed over."""
    sentences: dict[tuple[str, str], tuple[str, dict[str, Any], list[Any]]] = {}
    skipped = 0
    for location, task in tasks:
        data = task["data"]
        try:
            if (frames := _frames(task)) is None:
                skipped += 1
                continue
            key = str(data.get("sentence")).zfill(12), str(data["text"])
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError(
                f"{location}: this is not a task of Label Studio's JSON export, with a 'text' and "
                "spans of one label each"
            ) from None
        sentences.setdefault(key, (location, data, []))[2].extend(frames)
    if skipped:
        if not sentences:
            raise InputError(f"{location}: no task has been submitted, and drafts do not teach")
        logger.info("Passed over %s task(s) that were not submitted.", f"{skipped:,}")
    for (_, text), (location, data, frames) in sorted(sentences.items(), key=lambda s: s[0][0]):
        record = {key: data[f"sentence_{key}"] for key in _CARRIED if f"sentence_{key}" in data}
        words = data.get("words")
        is_listed = isinstance(words, list) and all(isinstance(word, str) for word in words)
        try:
            record = from_offsets(
                record | {"text": text, "frames": frames}, words if is_listed else None
            )
        except InputError as error:
            raise InputError(f"{location}: {error}") from None
        record["frames"].sort(key=lambda frame: frame["predicate"])
        # A task cannot add a predicate that the model missed.
        yield location, cast(Record, record | {"partial": True})


def _frames(task: Task) -> list[dict[str, Any]] | None:
    """Take the latest annotation. One without spans says that the word is no predicate."""
    done = [own for own in task.get("annotations") or [] if not own.get("was_cancelled")]
    if not done:
        return None
    latest = max(reversed(done), key=lambda own: str(own.get("updated_at") or ""))
    spans = []
    for value in (own["value"] for own in latest["result"] if own["type"] == "labels"):
        (role,) = value["labels"]
        spans.append({"role": role, **{key: value.get(key) for key in ("start", "end", "text")}})
    data = task["data"]
    frame = {"predicate": data.get("predicate_start"), "spans": spans}
    return [frame | ({"sense": data["sense"]} if data.get("sense") else {})] if spans else []
