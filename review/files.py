"""Writes drafts for a person to correct: a workbook, or Label Studio's tasks and their config."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..core.schema import Frame, Located
from ..core.storage.safe_writing import is_stream, open_binary_output, open_output
from ..core.tags import is_core_role
from ..data.jsonl import format_jsonl
from ..extras import require
from .label_studio import CONFIG_MARK, labelling_config, make_tasks

if TYPE_CHECKING:
    from ..core.features.lexicon import Lexicon

REVIEW_FORMATS = ("xlsx", "label-studio")


def check_review_file(path: Path | None, kind: str) -> None:
    if path is None or is_stream(path) or path.suffix.lower() in (".gz", ".xml"):
        example = "review.xlsx" if kind == "xlsx" else "tasks.json"
        raise InputError(f"the {kind} format needs a file as --output, such as {example}")
    if path.exists():
        raise InputError(f"{path} exists, and may hold corrections: choose another name")
    if kind == "xlsx":
        require("tables", purpose="a workbook", modules=("openpyxl",))
    elif (config := _config_of(path)).exists() and CONFIG_MARK.encode() not in config.read_bytes():
        raise InputError(f"the labelling config would replace {config}: choose another name")


def write_review_file(
    path: Path,
    kind: str,
    sentences: Iterable[Located],
    roles: Iterable[str],
    lexicon: "Lexicon | None",
) -> None:
    """`roles` are offered beside those that occur, and `lexicon` says what they mean."""
    offered = set(roles)

    def meanings(frame: Frame) -> str:
        if roleset := lexicon and lexicon.roleset(frame.get("sense") or ""):
            lines = [f"ARG{number}: {text}" for number, (_, text) in roleset.roles.items()]
            return "\n".join([f"({roleset.definition})", *lines])
        spans = (span for span in frame.get("spans") or [] if is_core_role(span["role"]))
        return "\n".join(f"{s['role']}: {s['gloss']}" for s in spans if s.get("gloss"))

    def worded() -> Iterator[Located]:
        for location, record in sentences:
            if record.get("wordless") or not all(word.strip() for word in record["words"]):
                raise InputError(f"{location}: the {kind} format needs words, and none blank")
            offered.update(
                s["role"] for f in record.get("frames") or [] for s in f.get("spans") or []
            )
            yield location, record

    if kind == "xlsx":
        from .workbook import write_workbook

        with open_binary_output(path) as binary:
            write_workbook(binary, worded(), meanings)
        return
    with open_output(path) as file:
        numbered = enumerate(worded(), 1)
        tasks = (task for n, (_, record) in numbered for task in make_tasks(record, n, meanings))
        file.write("[\n")
        file.writelines("," * bool(n) + format_jsonl(task) for n, task in enumerate(tasks))
        file.write("]\n")
        with open_output(_config_of(path)) as config:
            config.write(labelling_config(offered))


def _config_of(tasks: Path) -> Path:
    return tasks.with_suffix(".xml")
