"""Copies the code that a model needs into its folder, for `trust_remote_code=True`.

transformers cannot import remote code from a subfolder, so the copy is flat:
`core/text/sentences.py` is saved as `core_text_sentences_sgsrl.py`, with its imports rewritten.
For that, every import between these files must have the form `from .x.y import name`.
"""

import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from .model_files import HANDLER
from .weights import saved_file

logger = logging.getLogger(__name__)

# The files that transformers loads, each with the class that it takes from there.
ENTRY_POINTS = {
    "configuration_sgsrl.py": "SgsrlConfig",
    "modeling_sgsrl.py": "SgsrlModel",
    "processing_sgsrl.py": "SgsrlProcessor",
    "pipeline_sgsrl.py": "SgsrlPipeline",
}
# A saved model holds these files and all that they import.
MODEL_CODE = (*ENTRY_POINTS, "core_runtime_export_scorer_sgsrl.py", HANDLER)
_IMPORT = re.compile(r"^( *from )(\.+)([\w.]+)(?= import)", re.MULTILINE)
_HERE = Path(__file__)
_IS_FLAT = _HERE.stem.endswith("_sgsrl")  # True where this file is a saved model's copy.
_ROOT = _HERE.parents[0 if _IS_FLAT else 2]


class SavesCodeItself:
    """A mixin that stops transformers from copying a class's source files when it is saved.

    Those copies would not be flat. List this before the transformers class among the bases.
    """

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Do nothing: `write_code` saves the code, and each class names itself in `auto_map`."""


def write_code(draft: Path, names: Iterable[str], origin: str | None) -> None:
    """Write the files with these flat names into `draft`, and every file that they import.

    `origin` is the folder or the Hub repository that the model was loaded from.
    """
    patterns = ["*_sgsrl.py"] if _IS_FLAT else ["*_sgsrl.py", "core/**/*.py", f"hub/{HANDLER}"]
    sources = {
        _flat_name(path.relative_to(_ROOT).with_suffix("").parts) + ".py": path
        for pattern in patterns
        for path in _ROOT.glob(pattern)
    }
    waiting, seen = list(names), set()
    while waiting:
        if (name := waiting.pop()) in seen:
            continue
        seen.add(name)
        # transformers caches only the remote files that it imports. The rest come from `origin`.
        if path := sources.get(name):
            code = _flatten_imports(path.read_text(encoding="utf-8"), path.relative_to(_ROOT).parts)
        elif path := original_file(origin, name):
            code = path.read_text(encoding="utf-8")
        else:
            logger.warning("The saved model lacks %s, which %s did not give.", name, origin)
            continue
        (draft / name).write_text(code, encoding="utf-8", newline="\n")
        waiting += [f"{match[3]}.py" for match in _IMPORT.finditer(code)]


def original_file(origin: str | None, name: str) -> Path | None:
    """Return a file of the folder or repository that the model was loaded from."""
    # Code from the Hub runs in a folder named after its commit.
    is_commit = re.fullmatch("[0-9a-f]{40}", _ROOT.name)
    return saved_file(origin, name, revision=_ROOT.name if is_commit else None)


def _flat_name(parts: Sequence[str]) -> str:
    """Return the flat module name for the parts of a module's path in the package."""
    return "_".join([*parts, "sgsrl"]) if parts[0] == "core" else parts[-1]


def _flatten_imports(code: str, parts: Sequence[str]) -> str:
    """Return the code of the file whose path has these parts, with flat names in its imports."""

    def rewritten(match: re.Match[str]) -> str:
        keyword, dots, module = match.groups()
        return f"{keyword}.{_flat_name([*parts[: -len(dots)], *module.split('.')])}"

    return _IMPORT.sub(rewritten, code)
