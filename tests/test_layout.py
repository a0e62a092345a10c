"""What import-linter does not hold of the layout."""

import subprocess
import sys
import tomllib
from collections import Counter

from runs import ROOT

PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
FOLDERS = [ROOT.joinpath(*name.split(".")[1:]) for name in PACKAGES]
FILES = [path for folder in FOLDERS for path in folder.glob("[a-z]*.py")]


def test_every_folder_of_source_is_installed():
    below = {path.parent for top in FOLDERS if top != ROOT for path in top.rglob("*.py")}
    assert below <= set(FOLDERS)


def test_no_folder_is_a_heap_and_no_two_files_share_a_name():
    assert len(list(ROOT.glob("*_sgsrl.py"))) <= 7
    assert max(Counter(path.parent for path in FILES).values()) <= 15
    assert [name for name, count in Counter(p.name for p in FILES).items() if count > 1] == []


def test_every_import_that_the_docs_show_works():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    lines = {line.strip() for page in pages for line in page.read_text("utf-8").splitlines()}
    script = [line for line in lines if line.startswith("from sgsrl")]
    assert len(script) > 5
    script += [
        "from sgsrl.records_sgsrl import check_record",
        "from sgsrl.data.documents import read_document",
        "from sgsrl.data.ontonotes import records_from_rows",
        "from sgsrl import Batch, Frame, InputError, Labeller, Record, Span, load, to_rows",
    ]
    subprocess.run([sys.executable, "-c", "\n".join(script)], check=True)
