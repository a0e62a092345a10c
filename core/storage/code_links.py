"""Writes the one-line Python files that an export has in place of a copy of the code."""

from pathlib import Path

from .remote_code import ENTRY_POINTS


def write_links(draft: Path) -> None:
    """Let transformers open the folder wherever sgsrl is installed, by importing from sgsrl."""
    for file, class_name in ENTRY_POINTS.items():
        line = f"from sgsrl.{Path(file).stem} import {class_name} as {class_name}\n"
        (draft / file).write_text(line, encoding="utf-8", newline="\n")
