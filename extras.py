"""Tells the user which optional extra to install when a needed library is missing."""

import shlex
import sys
from importlib.util import find_spec

from .core.errors import InputError

# Each extra of pyproject.toml, with modules that can be imported if it is installed.
_MODULES = {
    "train": ("torch", "transformers", "accelerate", "datasets", "onnxscript"),
    **dict.fromkeys(("serve", "demo"), ("fastapi", "fastapi_offline", "uvicorn")),
    "tables": ("pyarrow", "openpyxl"),
    "documents": ("lxml", "pdfminer", "docx", "webvtt", "tinycss2", "cssselect2"),
}


def require(extra: str, *, purpose: str, modules: tuple[str, ...] = ()) -> None:
    """Raise `InputError` if the extra is not installed. With `modules`, check only those."""
    if missing := [name for name in modules or _MODULES[extra] if find_spec(name) is None]:
        # sgsrl is already installed for this Python, so its pip will not look for it on PyPI.
        raise InputError(
            f"{purpose} needs {missing[0]}, which comes with sgsrl's extra '{extra}': "
            f'run {shlex.quote(sys.executable)} -m pip install "sgsrl[{extra}]"'
        )
