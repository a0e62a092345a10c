"""What import-linter does not hold of the layout."""

import subprocess
import sys
import tomllib

from runs import ROOT

PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
FOLDERS = [ROOT.joinpath(*name.split(".")[1:]) for name in PACKAGES]


def test_every_folder_of_source_is_installed():
    below = {path.parent for top in FOLDERS if top != ROOT for path in top.rglob("*.py")}
    assert below <= set(FOLDERS)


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
