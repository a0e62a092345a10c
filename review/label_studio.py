"""Writes a Label Studio task for each frame, with a labelling config, and reads its JSON export."""

from collections.abc import Iterable, Iterator
from typing import Any, cast
from xml.etree import ElementTree

from ..core.errors import InputError
from ..core.frames.display import least_score, one_line, role_group
from ..core.frames.role_meanings import general_meaning
from ..core.schema import PART_KEY, Located, Record
from ..core.storage.safe_writing import open_output
from ..data.jsonl import format_jsonl
from ..data.offsets import from_offsets
from ..data.output import Output
from ..events.wording import Wording
from ..words_sgsrl import locate_words
from .files import check_review_file, is_gold, reviewable, role_meanings

_CONFIG_MARK = "<!-- sgsrl's labelling config -->"
_COLOURS = {
    "predicate": "#7d828c",
    "arg0": "#2878e6",
    "arg1": "#14a064",
    "arg2": "#a05adc",
    "core": "#00afc8",
    "modifier": "#d79600",
}
# The keys of a record that its tasks carry, each as `sentence_KEY`.
_CARRIED = ("id", "document", PART_KEY)

Task = dict[str, Any]


def check_tasks_file(output: Output) -> None:
    """Refuse an output that is not a new file, or whose config would replace someone else's."""
    check_review_file(output)
    config = output.file_path.with_suffix(".xml")
    if config.exists() and _CONFIG_MARK.encode() not in config.read_bytes():
        raise InputError(f"the labelling config would replace {config}: choose another name")


def write_tasks(output: Output, sentences: Iterable[Located]) -> None:
    """Write the tasks, and beside them a config with the model's roles and all that occur."""
    roles, separator = {*(output.roles or ())}, ""
    with output.open() as file:
        file.write("[\n")
        for number, (_, record) in enumerate(reviewable(sentences, output), 1):
            frames = record.get("frames") or []
            roles.update(span["role"] for frame in frames for span in frame.get("spans") or [])
            for task in _make_tasks(record, number, output):
                file.write(separator + format_jsonl(task))
                separator = ","
        file.write("]\n")
        with open_output(output.file_path.with_suffix(".xml")) as config:
            config.write(_labelling_config(roles))


def _make_tasks(record: Record, number: int, output: Output) -> Iterator[Task]:
    """Yield a sentence's tasks. Gold labels become annotations, as only those are read back."""
    words = record["words"]
    text = Wording(record).of({"role": "", "start": 0, "end": len(words)})
    bounds = locate_words(text, words) or []
    data = {"text": text, "sentence": number, "words": words, "predicate": "", "meanings": ""}
    data |= {f"sentence_{key}": record.get(key) for key in _CARRIED if key in record}
    if not record.get("frames"):
        yield {"data": data, "annotations": [{"result": []}] if is_gold(record) else []}
    for frame in record.get("frames") or []:
        predicate, result = frame["predicate"], []
        for index, span in enumerate(frame.get("spans") or []):
            start, end = bounds[span["start"]][0], bounds[span["end"] - 1][1]
            value = {"start": start, "end": end, "text": text[start:end], "labels": [span["role"]]}
            result.append(
                {
                    "id": f"span-{index}",
                    "from_name": "roles",
                    "to_name": "text",
                    "type": "labels",
                    "value": value,
                }
            )
        predicate_data = {
            "predicate": words[predicate],
            "predicate_start": bounds[predicate][0],
            "sense": frame.get("sense"),
        }
        draft = {"model_version": "sgsrl", "score": least_score(frame) or 1.0, "result": result}
        task = {
            "data": data | predicate_data | {"meanings": role_meanings(frame, output)},
            "predictions": [draft],
        }
        yield task | {"annotations": [{"result": result}]} if is_gold(record) and result else task


def _labelling_config(roles: Iterable[str]) -> str:
    view = ElementTree.Element("View")
    ElementTree.SubElement(view, "Header", value="$predicate")
    ElementTree.SubElement(view, "Text", name="meanings", value="$meanings")
    ElementTree.SubElement(view, "Text", name="text", value="$text", granularity="word")
    labels = ElementTree.SubElement(view, "Labels", name="roles", toName="text")
    for role in sorted({*roles, "V"}, key=lambda role: (role != "V", role[:2] in "C-R-", role)):
        ElementTree.SubElement(
            labels,
            "Label",
            background=_COLOURS[role_group(role)],
            hint=general_meaning(role) or "",
            value=one_line(role),
        )
    ElementTree.indent(view)
    return f"{ElementTree.tostring(view, 'unicode')}\n{_CONFIG_MARK}\n"


def read_tasks(tasks: Iterable[tuple[str, Task]]) -> Iterator[Located]:
    """Join the tasks of each sentence. A task that nobody submitted is passed over."""
    sentences: dict[tuple[str, str], tuple[str, dict[str, Any], list[Any]]] = {}
    for location, task in tasks:
        data = task["data"]
        try:
            if (frames := _frames(task)) is not None:
                key = str(data.get("sentence")).zfill(12), str(data["text"])
                sentences.setdefault(key, (location, data, []))[2].extend(frames)
        except (AttributeError, KeyError, TypeError, ValueError):
            raise InputError(
                f"{location}: this is not a task of Label Studio's JSON export, with a 'text' and "
                "spans of one label each"
            ) from None
    if not sentences:
        raise InputError(f"{location}: no task has been submitted, and drafts do not teach")
    for (_, text), (location, data, frames) in sorted(
        sentences.items(), key=lambda item: item[0][0]
    ):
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
    """Return the frame of the task's latest annotation, in a list, or None if it has no annotation.

    The list is empty if the annotation has no spans, which says that the word is not a predicate.
    """
    submitted = [entry for entry in task.get("annotations") or [] if not entry.get("was_cancelled")]
    if not submitted:
        return None
    latest = max(reversed(submitted), key=lambda entry: str(entry.get("updated_at") or ""))
    spans = []
    for value in (region["value"] for region in latest["result"] if region["type"] == "labels"):
        (role,) = value["labels"]
        spans.append({"role": role, **{key: value.get(key) for key in ("start", "end", "text")}})
    data = task["data"]
    frame = {"predicate": data.get("predicate_start"), "spans": spans}
    return [frame | ({"sense": data["sense"]} if data.get("sense") else {})] if spans else []
