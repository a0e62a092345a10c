"""Puts our code into a saved model. Remote code cannot import from a folder, so it is made flat.

`core/text/sentences.py` is saved as `core_text_sentences_sgsrl.py`, with its imports rewritten.
That needs every import between these files to read `from .x.y import name`.
"""

import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from .model_files import HANDLER
from .weights import saved_file

logger = logging.getLogger(__name__)

# The doors that transformers opens, each with its class.
DOORS = {
    "configuration_sgsrl.py": "SgsrlConfig",
    "modeling_sgsrl.py": "SgsrlModel",
    "processing_sgsrl.py": "SgsrlProcessor",
    "pipeline_sgsrl.py": "SgsrlPipeline",
}
# With what they import, these are a whole model's code.
MODEL_CODE = (*DOORS, "core_runtime_onnx_scorer_sgsrl.py", HANDLER)
_IMPORT = re.compile(r"^( *from )(\.+)([\w.]+)(?= import)", re.MULTILINE)
_HERE = Path(__file__)
_IS_FLAT = _HERE.stem.endswith("_sgsrl")
_ROOT = _HERE.parents[0 if _IS_FLAT else 2]


class OwnCode:
    """Goes before a transformers class, which would copy our files under their own names."""

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Do nothing: `write_code` saves the code, and each class names itself in `auto_map`."""


def write_code(draft: Path, names: Iterable[str], origin: str | None) -> None:
    """Write these flat files, and all that they import. `origin` is what the model came from."""
    sources = {_flat_name(path.relative_to(_ROOT).parts): path for path in _own_files()}
    waiting, seen = list(names), set()
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        # As remote code, we have beside us only the files that loading the model imported.
        if path := sources.get(name):
            code = _flattened(path.read_text(encoding="utf-8"), path.relative_to(_ROOT).parts)
        elif path := original_file(origin, name):
            code = path.read_text(encoding="utf-8")
        else:
            logger.warning("The saved model lacks %s, which %s did not give.", name, origin)
            continue
        (draft / name).write_text(code, encoding="utf-8", newline="\n")
        waiting += [f"{match[3]}.py" for match in _IMPORT.finditer(code)]


def write_links(draft: Path) -> None:
    """Let transformers open a folder that has no code, wherever sgsrl is installed."""
    for door, name in DOORS.items():
        line = f"from sgsrl.{Path(door).stem} import {name} as {name}\n"
        (draft / door).write_text(line, encoding="utf-8", newline="\n")


def original_file(origin: str | None, name: str) -> Path | None:
    """Return a file of the folder or repository that the model was loaded from."""
    # Code from the Hub runs in a folder named after its commit.
    is_commit = re.fullmatch("[0-9a-f]{40}", _ROOT.name)
    return saved_file(origin, name, revision=_ROOT.name if is_commit else None)


def _own_files() -> list[Path]:
    patterns = ["*_sgsrl.py"] if _IS_FLAT else ["*_sgsrl.py", "core/**/*.py", f"hub/{HANDLER}"]
    return [path for pattern in patterns for path in _ROOT.glob(pattern)]


def _flat_name(parts: Sequence[str]) -> str:
    if parts[0] != "core":
        return parts[-1].removesuffix(".py") + ".py"
    return "_".join(parts).removesuffix(".py") + "_sgsrl.py"


def _flattened(code: str, parts: Sequence[str]) -> str:
    def rewritten(match: re.Match[str]) -> str:
        name = _flat_name([*parts[: -len(match[2])], *match[3].split(".")])
        return f"{match[1]}.{name.removesuffix('.py')}"

    return _IMPORT.sub(rewritten, code)
