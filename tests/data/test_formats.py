"""Every row of the table of formats names things that exist, and agrees with the other rows."""

import subprocess
import sys

import pytest

from sgsrl.data.detection import format_by_name
from sgsrl.data.formats import FORMATS, resolve
from sgsrl.events.rows import Layout


@pytest.mark.parametrize("row", FORMATS.values(), ids=FORMATS)
def test_what_a_row_names_exists(row):
    functions = [row.reader, row.text_reader, row.formatter, row.writer, row.check]
    assert all(callable(resolve(name)) for name in functions if name)
    assert not row.layout or isinstance(resolve(row.layout), Layout)
    assert all(FORMATS[name].writer for name in row.saved_as)


@pytest.mark.parametrize("row", FORMATS.values(), ids=FORMATS)
def test_no_other_row_takes_a_rows_endings(row):
    for ending in row.endings:
        assert format_by_name(f"A{ending.upper()}.gz") is row


def test_no_format_needs_torch():
    """import-linter checks this for imports, but it cannot follow what a row names."""
    script = """
import sys
from sgsrl.data.formats import FORMATS, resolve

for row in FORMATS.values():
    for name in (row.reader, row.text_reader, row.formatter, row.writer, row.check, row.layout):
        name and resolve(name)
assert not {"accelerate", "datasets", "onnx", "torch", "transformers"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
