"""Reads Label Studio's JSON export: the submitted tasks of each sentence make one record."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, cast

from ..core.errors import InputError
from ..core.languages.english.language import ENGLISH
from ..core.languages.english.senses import is_auxiliary
from ..core.schema import PART_KEY, Located, Record
from ..core.text.spelling import Bounds
from ..data.label_errors import has_arguments
from ..data.offsets import from_offsets
from ..words_sgsrl import locate_words
from .label_studio import CARRIED, Task

logger = logging.getLogger(__name__)

_INSIDE_WORD = re.compile(r"[\w'’]{2}")

OffsetFrame = dict[str, Any]  # A frame whose predicate and spans count characters.


def read_tasks(tasks: Iterable[tuple[str, Task]]) -> Iterator[Located]:
    """Join the tasks of each sentence. Pass over unsubmitted ones, and list all faults at once."""
    firsts: dict[tuple[str, str], tuple[str, dict[str, Any]]] = {}
    frames: dict[tuple[str, str], dict[int, OffsetFrame]] = defaultdict(dict)
    faults, blank = [], []
    for location, task in tasks:
        data = task["data"]
        name = f"task {task['id']}" if "id" in task else location
        try:
            if (regions := _latest_regions(task)) is None:
                continue
            key, frame = (str(data.get("sentence")).zfill(12), data["text"]), _frame(data, regions)
            if frame and _is_left_blank(data, frame, regions):
                blank.append(name)
                continue
            firsts.setdefault(key, (location, data))
            if frame and frames[key].setdefault(frame["predicate"], frame) != frame:
                raise InputError("another task has this predicate, with other spans")
        except InputError as error:
            faults.append(f"{name}, {data.get('predicate')!r:.40} in {data['text']!r:.80}: {error}")
        except (AttributeError, KeyError, TypeError, ValueError):
            faults.append(f"{name}: a task needs a 'text', and each span needs one label")
    file = location.rpartition(", line ")[0]
    if faults:
        raise InputError("\n".join([f"{file}: correct these {len(faults):,} task(s):", *faults]))
    if blank:
        logger.warning(
            "%s: passed over the dev tasks that were submitted blank: %s.", file, ", ".join(blank)
        )
    if not firsts:
        raise InputError(f"{file}: no task has been submitted, and drafts do not teach")
    for key, (location, data) in sorted(firsts.items(), key=lambda item: item[0][0]):
        record = {name: data[f"sentence_{name}"] for name in CARRIED if f"sentence_{name}" in data}
        record |= {"text": data["text"], "frames": [frames[key][at] for at in sorted(frames[key])]}
        # A task cannot add a predicate that the model missed.
        yield location, cast(Record, from_offsets(record, _words(data)) | {"partial": True})


def _latest_regions(task: Task) -> Any:
    """Return the result of the task's latest annotation, or None if it has no annotation."""
    submitted = [entry for entry in task.get("annotations") or [] if not entry.get("was_cancelled")]
    by_time = sorted(submitted, key=lambda entry: str(entry.get("updated_at") or ""))
    return by_time[-1]["result"] if by_time else None


def _words(data: dict[str, Any]) -> list[str] | None:
    words = data.get("words")
    return words if isinstance(words, list) and all(isinstance(w, str) for w in words) else None


def _frame(data: dict[str, Any], regions: list[Any]) -> OffsetFrame | None:
    """Return a task's checked frame, or None if it has no spans: its word is then no predicate."""
    text, words, spans = data["text"], _words(data), []
    bounds = (words and locate_words(text, words)) or ENGLISH.split_words(text)
    for value in (region["value"] for region in regions if region["type"] == "labels"):
        (role,) = value["labels"]
        spans.append(_snapped(value, text, bounds) | {"role": role})
    if not spans:
        return None
    offset = data.get("predicate_start")
    frame = {"predicate": offset, "spans": spans}
    v_spans = {(span["start"], span["end"]) for span in spans if span["role"] == "V"}
    if len(v_spans) != 1 and data.get("has_v", True):
        raise InputError(
            f"it has {len(v_spans)} spans of the role 'V', and needs one. A particle is 'C-V'. "
            "If the word is no predicate, remove all spans"
        )
    record = from_offsets({"text": text, "frames": [frame]}, words)
    # Going to words and back gives equal frames one spelling, whatever was selected with a span.
    (checked,), bounds = record["frames"], locate_words(text, record["words"]) or []
    for span in checked["spans"]:
        start, end = bounds[span["start"]][0], bounds[span["end"] - 1][1]
        span |= {"start": start, "end": end, "text": text[start:end]}
    start, end = bounds[checked["predicate"]]
    # The drafted sense does not hold for another word.
    keeps_sense = data.get("sense") and (offset is None or start <= offset < end)
    return {**checked, "predicate": start} | ({"sense": data["sense"]} if keeps_sense else {})


def _snapped(value: dict[str, Any], text: str, bounds: list[Bounds]) -> dict[str, Any]:
    """Move an edge that was dragged into a word: the word counts if half of it was selected."""
    start, end = value["start"], value["end"]
    drawn = {"start": start, "end": end, "text": value.get("text")}
    if drawn["text"] not in (None, text[start:end]):
        return drawn  # Its offsets may be wrong, which `from_offsets` checks.
    for first, last in bounds:
        if first < start < last and _INSIDE_WORD.match(text, start - 1):
            start = first if start - first <= last - start else last
        if first < end < last and _INSIDE_WORD.match(text, end - 1):
            end = last if last - end <= end - first else first
    return {"start": start, "end": end} if text[start:end].strip() else drawn


def _is_left_blank(data: dict[str, Any], frame: Any, regions: list[Any]) -> bool:
    """Tell whether a dev task was submitted with no argument, and no tick to say it has none."""
    return (
        data.get(f"sentence_{PART_KEY}") == "dev"
        and not has_arguments(frame)
        and not is_auxiliary(frame)
        and not any(region["type"] == "choices" for region in regions)
    )
