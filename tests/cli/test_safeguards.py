"""The commands lose nothing of a user's, let nothing out, and say what they could not do."""

import csv
import json
import os
import subprocess
import sys
import tracemalloc

import pyarrow.parquet as pq
import pytest

from documents import SCAN, column, write_pdf
from runs import write_records
from sgsrl.cli.main import main
from support import frame, records

WATCH_IMPORT = """
import os, sys

class Watcher:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"))
            sys.stdout.flush()
            os._exit(0)

sys.meta_path.insert(0, Watcher())
"""


@pytest.mark.parametrize(
    "script",
    [
        "import sgsrl.data.documents as d; d.read_document('a.html'); import onnxruntime",
        "import sgsrl.inference.spacy_component, onnxruntime",
        "import sgsrl; sgsrl.load()",
    ],
)
def test_usage_reports_are_off_before_onnx_runtime_is_imported(tmp_path, script):
    (tmp_path / "a.html").write_text("Mia left.")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    command = [sys.executable, "-c", WATCH_IMPORT + script]
    assert subprocess.check_output(command, cwd=tmp_path, env=environment, text=True) == "1\n"


@pytest.mark.parametrize("source", [{"words": ["Mia", "left"]}, {"text": "Mia left."}])
def test_corrections_in_the_input_folder_are_not_overwritten(predict, tmp_path, source):
    write_records(tmp_path / "a.jsonl", [source])
    predict(tmp_path, "--output", output := tmp_path / "b.jsonl")
    corrected = write_records(output, [json.loads(output.read_text()) | {"frames": []}]).read_text()
    assert "is also an input" in predict(tmp_path, "--output", output, status=1).err
    assert output.read_text() == corrected


@pytest.mark.parametrize("bad", ["b.pdf", "b.docx"])
def test_one_unreadable_document_stops_no_other(predict, tmp_path, bad):
    (folder := tmp_path / "in").mkdir()
    write_pdf(folder / "a.pdf", column("Mia left."))
    write_pdf(folder / bad, SCAN)
    (folder / "c.txt").write_text("Jo came.")
    error = predict(folder, "--output", tmp_path / "out.jsonl", status=1).err
    assert bad in error.splitlines()[-1] and "other files are labelled" in error
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["Mia left.", "Jo came."]


@pytest.mark.parametrize(
    "command", ["convert {0} --output {0}.props", "score {1} {0}", "score {0} {1}"]
)
@pytest.mark.parametrize(
    ("slip", "message"),
    [
        ({"text": "the old van"}, "has the text 'the old van'"),
        ({"role": "ARG-1"}, "another spelling of 'ARG1'"),
        ({"role": "argm_loc"}, "another spelling of 'ARGM-LOC'"),
    ],
)
def test_a_slip_that_training_refuses_is_refused_everywhere(
    tmp_path, capsys, command, slip, message
):
    good, bad = records()[:1], records()[:1]
    bad[0]["frames"][0]["spans"][2] |= slip
    paths = [
        write_records(tmp_path / f"{n}.jsonl", content) for n, content in enumerate((bad, good))
    ]
    assert main(command.format(*paths).split()) == 1
    assert message in capsys.readouterr().err


def test_a_corpus_may_spell_all_its_roles_in_its_own_way(tmp_path):
    record = {"words": ["Jo", "sold", "it"], "frames": [frame(1, Arg0=(0, 1), Arg1=(2, 3))]}
    assert main(["score", *[str(write_records(tmp_path / "a.jsonl", [record]))] * 2]) == 0


@pytest.mark.parametrize("control", ["\x1b[2J", "\x9b\u202e"])
def test_a_files_name_never_reaches_the_terminal_raw(predict, tmp_path, control, capsys):
    (tmp_path / f"a{control}.txt").write_text("Mia left.")
    printed = predict(tmp_path / f"a{control}.txt", "--output", tmp_path / f"b{control}.csv").err
    printed += predict(tmp_path / f"c{control}.txt", status=1).err
    with pytest.raises(SystemExit):
        main(["score", "a", "b", control])
    printed += capsys.readouterr().err
    assert control[0] not in printed and printed.count(f"\\u{ord(control[0]):04x}") == 3


def test_a_table_of_several_files_says_where_each_row_is_from(predict, tmp_path):
    (tmp_path / "a.csv").write_text("row,text\nx,Mia left.\n\ny,\n")
    (tmp_path / "b.csv").write_text("text\nJo came.\n")
    printed = predict(tmp_path / "a.csv", tmp_path / "b.csv", "--format", "csv").out
    rows = {
        (r["input_row"], r["table"][-5:], r["row"]) for r in csv.DictReader(printed.splitlines())
    }
    assert rows == {("x", "a.csv", "2"), ("y", "a.csv", "4"), ("", "b.csv", "2")}


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet"])
def test_a_long_cell_beside_a_long_text_does_not_multiply_in_memory(predict, tmp_path, output):
    (tmp_path / "a.csv").write_text(f"text,notes\n{'Jo sold it. ' * 600},{'x' * 100_000}\n")
    predict(stdin="Warm up.")
    tracemalloc.start()
    predict(tmp_path / "a.csv", "--output", tmp_path / output)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 600 * 100_000 / 2  # Half of what one copy for each sentence would take.


@pytest.mark.parametrize(
    ("ids", "kept"),
    [
        ([1.5, 9007199254740993], ["1.5", "9007199254740993"]),
        ([-(2**60), 0.5], [str(-(2**60)), "0.5"]),
        ([1, 9007199254740993], [1, 9007199254740993]),
    ],
)
def test_numbers_that_no_one_type_holds_go_to_parquet_as_text(predict, tmp_path, ids, kept):
    write_records(tmp_path / "a.jsonl", [{"id": name, "text": ""} for name in ids])
    predict(tmp_path / "a.jsonl", "--output", tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet")["id"].to_pylist() == kept
