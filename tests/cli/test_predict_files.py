"""`sgsrl predict` loses no file, and gives the format that the output's name says."""

import csv
import json
import os
import signal
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from sgsrl.data.sources import read_records
from sgsrl.events.frame_rows import to_rows
from sgsrl.events.rows import cell_text
from support import ROLES

NEWS = "id,text\n007,Mia left\n008,\n009,Ravi sold the van. Ana signed.\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("Mia left.")
    Path("news.csv").write_text(NEWS)
    Path("corpus").mkdir()
    Path("corpus/a.jsonl").write_text('{"words": ["Mia", "left"]}\n' * 2)


def table(text, separator=","):
    return list(csv.DictReader(text.splitlines(), delimiter=separator))


@pytest.mark.parametrize(
    ("source", "output"),
    [("a.txt", "corpus/../a.txt"), ("a.txt", "link.txt"), ("corpus", "corpus/a.jsonl")],
)
def test_an_input_is_never_replaced(predict, source, output):
    Path("link.txt").hardlink_to("a.txt")
    before = Path(output).read_text()
    assert "also an input" in predict(source, "--output", output, status=1).err
    assert Path(output).read_text() == before


def test_the_model_is_an_input_too(predict, saved_model):
    assert (
        "also an input" in predict("a.txt", "--output", saved_model / "config.json", status=1).err
    )


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("a.txt", "out.jsonl"),
        ("a.txt", "out.csv"),
        ("a.csv", "out.jsonl"),
    ],
)
def test_an_output_in_the_input_folder_is_not_read_the_next_time(predict, name, output):
    content = {"a.txt": "Mia left. Jo came.", "a.csv": "text\nMia left\nJo came"}
    if name in content:
        Path("corpus/a.jsonl").rename(f"corpus/{name}").write_text(content[name])
    for _ in range(2):
        assert "Wrote 2 sentence(s)" in predict("corpus", "--output", f"corpus/{output}").err


def test_a_users_file_beside_the_output_is_not_taken_for_that_output(predict):
    Path("corpus/b.jsonl").write_text('{"words": ["Jo"], "predicted": []}\n')
    assert "also an input" in predict("corpus", "--output", "corpus/b.jsonl", status=1).err


def test_a_users_partial_file_and_the_outputs_mode_are_kept(predict):
    Path("u.jsonl.partial").write_text("mine")
    Path("u.jsonl").touch(0o600)
    before = sorted(Path().iterdir())
    predict("a.txt", "--output", "u.jsonl")
    assert sorted(Path().iterdir()) == before
    assert Path("u.jsonl.partial").read_text() == "mine"
    assert Path("u.jsonl").stat().st_mode & 0o777 == 0o600


def test_a_descriptor_such_as_dev_stdout_is_appended_to(predict):
    Path("app.log").write_text("before\n")
    with Path("app.log").open("a") as log:
        predict("a.txt", "--output", f"/dev/fd/{log.fileno()}")
    assert Path("app.log").read_text() == "before\n" + predict("a.txt").out


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet"])
def test_a_disk_that_fills_is_one_error_and_keeps_the_old_output(predict, output):
    resource = pytest.importorskip("resource")
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    Path(output).write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1500, limits[1]))
    try:
        message = predict(
            "a.txt" if "parquet" in output else "news.csv", "--output", output, status=1
        ).err
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    where_the_work_is, error = message.splitlines()
    assert "journal" in where_the_work_is
    assert error == f"sgsrl: error: {output}: {os.strerror(27)}"
    assert Path(output).read_text() == "old"


@pytest.mark.parametrize("output", ["out.conllu", "out.gold_conll", "out.conll05"])
def test_a_corpus_format_reads_back(predict, output):
    predict("news.csv", "--output", output)
    assert [record["words"][0] for record in read_records(output)] == ["Mia", "Ravi", "Ana"]


def test_a_word_that_the_format_cannot_hold_is_refused_before_it_is_labelled(predict):
    printed = predict("--output", "out.conll05", stdin='{"words": ["New York"]}', status=1)
    assert "line 1: the word 'New York' cannot be a cell" in printed.err
    assert not list(Path().glob(".*"))


def test_every_table_has_the_rows_that_python_gives(predict):
    records = [json.loads(line) for line in predict("news.csv").out.splitlines()]
    assert [(record["id"], record["row"]) for record in records] == [("007", 2), *[("009", 4)] * 2]
    rows = to_rows(records, roles=ROLES)
    empty = dict.fromkeys(rows[0]) | {"id": "008", "table": "news.csv", "row": 3}
    rows = sorted([*rows, empty], key=lambda row: row["id"])
    assert any(row["predicate"] for row in rows)
    as_text = [{name: cell_text(value) for name, value in row.items()} for row in rows]
    for name in ("out.csv", "out.tsv", "out.parquet"):
        predict("news.csv", "--output", name)
    assert table(Path("out.csv").read_text()) == as_text
    assert table(Path("out.tsv").read_text(), "\t") == as_text
    assert pq.read_table("out.parquet").to_pylist() == rows
    assert predict("news.csv", "--format", "csv").out == Path("out.csv").read_text()


def test_a_table_resumes_in_the_middle_of_a_row(predict):
    Path("news.csv").write_text(NEWS + "010,Too,many\n")
    arguments = ["news.csv", "--block_words", 1]
    assert "line 5" in predict(*arguments, "--output", "out.csv", status=1).err
    Path("news.csv").write_text(NEWS.replace("signed", "left"))
    assert "2 from an earlier run" in predict(*arguments, "--output", "out.csv").err
    assert Path("out.csv").read_text() == predict(*arguments, "--format", "csv").out
