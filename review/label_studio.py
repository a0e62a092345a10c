"""Writes a Label Studio task for each frame, and a labelling config beside them."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

from ..core.errors import InputError
from ..core.frames.display import least_score, one_line, role_group
from ..core.frames.role_meanings import general_meaning
from ..core.languages.english.senses import is_auxiliary
from ..core.schema import PART_KEY, Frame, Located, Record
from ..core.storage.safe_writing import open_output
from ..data.jsonl import format_jsonl
from ..data.label_errors import has_arguments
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
CARRIED = ("id", "document", PART_KEY)
_NO_ARGUMENTS = "It has no arguments"
_HOW_TO = (
    "To draw a span, choose a role and drag over its words. To remove one, click it and press "
    "Backspace. If the word is no predicate, remove all spans, V too."
)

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
    data |= {f"sentence_{key}": record.get(key) for key in CARRIED if key in record}
    data["instruction"] = "No predicate was found. If there is one, mark it as V, with its roles."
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
            "instruction": _instruction(record, frame),
            "has_v": any(span["role"] == "V" for span in frame.get("spans") or []),
        }
        if (
            is_gold(record)
            and record.get(PART_KEY) == "dev"
            and result
            and not has_arguments(frame)
        ):
            choice = {"type": "choices", "value": {"choices": [_NO_ARGUMENTS]}}
            result.append({"id": "bare", "from_name": "bare", "to_name": "text"} | choice)
        draft = {"model_version": "sgsrl", "score": least_score(frame) or 1.0, "result": result}
        task = {
            "data": data | predicate_data | {"meanings": role_meanings(frame, output)},
            "predictions": [draft],
        }
        yield task | {"annotations": [{"result": result}]} if is_gold(record) and result else task


def _instruction(record: Record, frame: Frame) -> str:
    if is_auxiliary(frame):
        return "This is an auxiliary, which has no roles. If that is right, submit it as it is."
    if record.get(PART_KEY) == "dev" and not is_gold(record):
        return (
            "This task has no draft, because it tests the model. Mark every argument of the "
            f'predicate V, or tick "{_NO_ARGUMENTS}". Then submit.'
        )
    return "Correct the arguments of the predicate V, and add any that are missing. Then submit."


def _labelling_config(roles: Iterable[str]) -> str:
    view = ElementTree.Element("View")
    ElementTree.SubElement(view, "Header", value="$predicate")
    ElementTree.SubElement(view, "Header", value="$instruction", size="5")
    ElementTree.SubElement(view, "Text", name="meanings", value="$meanings")
    sentence = ElementTree.SubElement(view, "View", style="margin: 1.5em 0")
    # The editor's words are not ours: if it selected by words, `n't` would become `don't`.
    ElementTree.SubElement(
        sentence, "Text", name="text", value="$text", granularity="symbol", showLabels="true"
    )
    labels = ElementTree.SubElement(view, "Labels", name="roles", toName="text")
    for role in sorted({*roles, "V"}, key=lambda role: (role != "V", role[:2] in "C-R-", role)):
        ElementTree.SubElement(
            labels,
            "Label",
            background=_COLOURS[role_group(role)],
            hint=general_meaning(role) or "",
            value=one_line(role),
        )
    choices = ElementTree.SubElement(view, "Choices", name="bare", toName="text")
    ElementTree.SubElement(choices, "Choice", value=_NO_ARGUMENTS)
    ElementTree.SubElement(view, "Header", value=_HOW_TO, style="font-size: 1em")
    ElementTree.indent(view)
    return f"{ElementTree.tostring(view, 'unicode')}\n{_CONFIG_MARK}\n"
