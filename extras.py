"""Says which optional extra to install, where something needs one that is missing."""

import shlex
import sys
from importlib.util import find_spec

from .core.errors import InputError

# Each extra of pyproject.toml, with the modules that show it to be installed.
_MODULES = {
    "train": ("torch", "transformers", "accelerate", "datasets", "onnxscript"),
    **dict.fromkeys(("serve", "demo"), ("fastapi", "fastapi_offline", "uvicorn")),
    "tables": ("pyarrow", "openpyxl"),
    "documents": ("lxml", "pdfminer", "docx"),
}


def require(extra: str, *, purpose: str, modules: tuple[str, ...] = ()) -> None:
    """Refuse to go on without the extra, or without those of its `modules` that are named."""
    if missing := [name for name in modules or _MODULES[extra] if find_spec(name) is None]:
        # This Python has sgsrl, so its pip adds the extra and looks for no package of that name.
        raise InputError(
            f"{purpose} needs {missing[0]}, which comes with sgsrl's extra '{extra}': "
            f'run {shlex.quote(sys.executable)} -m pip install "sgsrl[{extra}]"'
        )
