"""Draft, correct, train and compare."""

import json
from xml.etree import ElementTree

import openpyxl
import pytest

from sgsrl.cli.main import main
from sgsrl.data.sources import read_records
from sgsrl.review.picking import pick_sentences
from sgsrl.training.corpus.splits import load_corpus
from sgsrl.training.settings.recipes import parse_arguments

TEXT = "".join(
    f"{who} {what}.\n\n"
    for who in ("Ravi", "The clinic", "Mia")
    for what in ("sold the van", "has left", "titrated the serum against saline", "paid Jo")
)


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text(TEXT * 2)


def test_a_checked_workbook_trains_on_its_train_part_and_is_scored_on_its_dev_part(capsys):
    assert main(["review", "notes.txt", "--sentences", "10", "--output", "review.xlsx"]) == 0
    book = openpyxl.load_workbook("review.xlsx")
    header, *cells = book["frames"].iter_rows()
    rows = [dict(zip((name.value for name in header), row, strict=True)) for row in cells]
    assert len({row["sentence"].value for row in rows}) == 10
    assert any(
        "ARG0: seller" in (row["meanings"].value or "").lower().replace("arg", "ARG")
        for row in rows
    )
    for row in rows:
        if row["part"].value == "dev":
            assert row["ARG0"].value is row["ARG1"].value is None
            row["ARG0"].value = row["sentence"].value.split()[0]
        row["checked"].value = "x"
    book.save("review.xlsx")

    arguments = parse_arguments(["low-resource", "--train_file", "review.xlsx"])
    corpus = load_corpus(arguments.data, arguments.training, {})
    assert (len(corpus.train), len(corpus.dev)) == (8, 2)
    assert not any(record.get("partial") for record in corpus.train)
    assert main(["predict", "review.xlsx:dev", "--output", "dev.jsonl"]) == 0
    capsys.readouterr()
    assert main(["score", "review.xlsx:dev", "dev.jsonl", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sentences"] == 2


def test_label_studio_gets_drafts_that_do_not_teach_and_a_config_with_their_roles(tmp_path, capsys):
    assert main(["review", "notes.txt", "--sentences", "5", "--output", "tasks.json"]) == 0
    tasks = json.loads((tmp_path / "tasks.json").read_bytes())
    values = [region["value"] for task in tasks for region in task["predictions"][0]["result"]]
    offered = {label.get("value") for label in ElementTree.parse("tasks.xml").iter("Label")}
    assert {"V", "ARG0"} <= {value["labels"][0] for value in values} <= offered
    assert main(["convert", "tasks.json", "--output", "out.jsonl"]) == 1
    assert "no task has been submitted" in capsys.readouterr().err


def test_a_text_without_frames_is_refused_and_leaves_no_copy_of_itself(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("Hello!")
    assert main(["review", "notes.txt", "--output", "review.xlsx"]) == 1
    assert "no sentence of the input has a frame" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_the_table_of_predict_reads_back(tmp_path):
    rows = 'title,part,text\nvan,1,"@jo sold the van. The van, she said, was too old."\nHi,2,Hello!'
    (tmp_path / "notes.csv").write_text(rows)
    for name in "frames.csv", "frames.jsonl":
        assert main(["predict", "notes.csv", "--output", name]) == 0
    table, records = (
        [
            (span["role"], span["start"], span["end"])
            for record in read_records(name)
            for frame in record["frames"]
            for span in frame["spans"]
        ]
        for name in ("frames.csv", "frames.jsonl")
    )
    assert table == records


def test_the_pick_prefers_doubt_and_then_another_verb():
    def sentence(word, lemma, score):
        spans = [{"role": "ARG0", "start": 0, "end": 1, "score": score}]
        frames = [{"predicate": 1, "lemma": lemma, "spans": spans}]
        return "", {"words": [word, lemma], "frames": frames}

    sentences = [("a", "sell", 0.99), ("b", "pay", 0.5), ("c", "pay", 0.55), ("d", "go", 0.7)]
    sure = [(str(number), "sell", 0.99) for number in range(16)]
    picked = pick_sentences(
        [sentence(*case) for case in sentences * 2 + sure], count=10, dev_share=0
    )
    first_words = [record["words"][0] for _, record in picked]
    assert first_words[:3] == ["b", "d", "c"] and len(set(first_words)) == 10
