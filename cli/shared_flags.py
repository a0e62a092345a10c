"""The arguments that several commands share."""

import argparse
from pathlib import Path

from ..data.columns.thesis_trees import TREES


def add_data_dir(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--data_dir",
        type=Path,
        metavar="DIR",
        help="the folder of a public corpus's files; missing ones are downloaded into it "
        "(default: in the Hugging Face cache)",
    )


def add_trees(
    parser: argparse._ActionsContainer, *, default: str | None = "ud", fallback: str = "ud"
) -> None:
    parser.add_argument(
        "--trees",
        choices=TREES,
        default=default,
        help="for EWT and CoNLL-U: keep UD's heads, or make copulas and prepositions heads, "
        f"as in the thesis (default: {fallback})",
    )


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", nargs="?", metavar="MODEL", help="a model's folder or name (default: english)"
    )
