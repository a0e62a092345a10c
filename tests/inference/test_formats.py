"""Each output format shows the frames, and users' text stays text."""

import io
import json

import pytest

from sgsrl.inference.formats import FORMATS, format_block, write_blocks
from sgsrl.inference.page import page_ends, render_fragment


def sale(seller="Ravi", sense="sell.01", role="ARG0"):
    spans = [
        {"role": role, "start": 0, "end": 1, "score": 0.4},
        {"role": "V", "start": 1, "end": 2},
        {"role": "ARG1", "start": 2, "end": 4, "score": 0.98},
    ]
    frames = [{"predicate": 1, "sense": sense, "spans": spans}]
    return {"words": [seller, "sold", "the", "van", "."], "frames": frames}


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_allennlp_has_its_predictors_shape():
    verb = {
        "verb": "sold",
        "description": "[ARG0: Ravi] [V: sold] [ARG1: the van] .",
        "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
    }
    written = json.loads(format_block([sale()], "allennlp"))
    assert written == {"words": sale()["words"], "verbs": [verb]}


def test_props_has_a_column_for_each_frame():
    rows = [line.split() for line in format_block([sale()], "props").splitlines()]
    assert rows == [
        ["-", "(ARG0*)"], ["sell", "(V*)"], ["-", "(ARG1*"], ["-", "*)"], ["-", "*"], [],
    ]  # fmt: skip


@pytest.mark.parametrize("kind", FORMATS)
def test_control_characters_do_not_reach_a_terminal(kind):
    nasty = "a\x1b[2J\x9b\x07\u202e"
    terminal = Terminal()
    write_blocks(terminal, [format_block([sale(nasty, f"{nasty}.01")], kind)], kind)
    assert "\\u009b" in terminal.getvalue()
    assert not set(terminal.getvalue()) & set("\x1b\x9b\x07\u202e")


@pytest.mark.parametrize("blocks", [0, 2])
def test_a_streamed_page_is_one_whole_page(blocks):
    file = io.StringIO()
    write_blocks(file, [format_block([sale()], "html")] * blocks, "html")
    assert file.getvalue() == render_fragment([sale()] * blocks).join(page_ends())
