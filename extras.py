"""Says which optional extra to install, where something needs one that is missing."""

from importlib.util import find_spec

from .records_sgsrl import InputError

# Each extra of pyproject.toml, with the modules that show it to be installed.
_MODULES = {
    "train": ("torch", "transformers", "accelerate", "datasets", "onnxscript"),
    "demo": ("gradio",),
    "tables": ("pyarrow", "openpyxl"),
    "documents": ("markitdown", "mammoth", "pdfplumber"),
}


def require(extra: str, *, purpose: str, modules: tuple[str, ...] = ()) -> None:
    """Refuse to go on without the extra, or without those of its `modules` that are named."""
    if missing := [name for name in modules or _MODULES[extra] if find_spec(name) is None]:
        raise InputError(
            f"{purpose} needs {missing[0]}, which comes with sgsrl's extra '{extra}': "
            f"in the checkout, run pip install '.[{extra}]'"
        )
