"""Each output format shows the frames, and users' text stays text."""

import io
import json
from contextlib import redirect_stdout

import pytest

from sgsrl.core.errors import InputError
from sgsrl.data.formats import OUTPUT_FORMATS
from sgsrl.data.output import Output
from sgsrl.inference.batch.outputs import choose_output
from sgsrl.pages.frames_page import page_ends, render_fragment

ONLY_TO_FILES = {"parquet", "xlsx", "label-studio", "gexf", "graphml"}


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


def format_block(records, kind, *, blocks=1, screen=io.StringIO):
    with redirect_stdout(screen()) as file:
        Output(path=None, format=kind).write([("here", record) for record in records] * blocks)
    return file.getvalue()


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


@pytest.mark.parametrize(
    "kind",
    sorted(OUTPUT_FORMATS.keys() - ONLY_TO_FILES - {"quotes", "ranking", "statements", "triples"}),
)
def test_control_characters_do_not_reach_a_terminal(kind, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    nasty = "a\x1b[2J\x9b\x07\u202e"
    record = sale(nasty, f"{nasty}.01") | {"heads": [2, 0, 4, 2, 2]}
    shown = format_block([record], kind, screen=Terminal)
    assert "\\u009b" in shown
    assert not set(shown) & set("\x1b\x9b\x07\u202e")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *[(f"a{suffix}", kind) for kind, row in OUTPUT_FORMATS.items() for suffix in row.endings],
        *[("A.CSV.GZ", "csv"), ("a.json", "jsonl"), ("a.v4_gold_conll", "conll2012")],
        *[("out", "jsonl"), ("/dev/stdout", "jsonl"), ("-", "jsonl")],
    ],
)
def test_the_name_chooses_the_format(name, kind):
    assert choose_output(name, None, []).format == kind


@pytest.mark.parametrize("name", ["a.ods", "a.conll", "a.words", "a.parquet.gz"])
def test_a_name_that_would_mislead_is_refused(name):
    with pytest.raises(InputError, match=r"which format|without \.gz"):
        choose_output(name, None, [])


@pytest.mark.parametrize("blocks", [0, 2])
def test_a_streamed_page_is_one_whole_page(blocks):
    whole = render_fragment([sale()] * blocks).join(page_ends())
    assert format_block([sale()], "html", blocks=blocks) == whole


@pytest.mark.parametrize("rows", ["ranking", "triples"])
def test_events_hold_no_formula_and_no_control_character(rows):
    with redirect_stdout(Terminal()) as screen:
        choose_output(None, rows, []).write([("", sale("=a\x1b[2J"))], [])
    assert "'=a\\u001b[2J,sell" in screen.getvalue()
