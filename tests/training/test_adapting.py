"""The code blocks of docs/adapting.md, as written, with an expert who is quickly satisfied."""

import csv
import re
import shlex

import openpyxl

from runs import ROOT, flags, results
from sgsrl import run_srl
from sgsrl.cli.main import main

BLOCK = re.compile(r"^ *```sh\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def correct(path):
    """Check every row, and give each blank one its sentence's first word as ARG0."""
    book = openpyxl.load_workbook(path)
    header, *rows = book["frames"].iter_rows()
    for row in rows:
        cells = {title.value: cell for title, cell in zip(header, row, strict=True)}
        cells["checked"].value = "x"
        if cells["part"].value == "dev":
            cells["ARG0"].value = f"{cells['sentence'].value.split()[0]} #1"
    book.save(path)


def test_every_step_of_the_how_to_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = "Ida", "Ravi", "Mia", "Tavi", "Ola"
    texts = [f"{name} {did}." for name in names for did in ("sold the van", "signed the lease")]
    with (tmp_path / "news.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "body"), *enumerate(texts)])

    page = (ROOT / "docs" / "adapting.md").read_text(encoding="utf-8")
    for line in "".join(BLOCK.findall(page)).splitlines():
        match shlex.split(line):
            case ["sgsrl", *words]:
                assert main(words) == 0
            case ["accelerate", "launch", "run_srl.py", *words]:
                correct("review.xlsx")
                assert run_srl.main([*words, "--num_train_epochs", "1", "--use_cpu"]) == 0
            case other:
                raise AssertionError(f"not a command of sgsrl's: {other}")

    figures = results(tmp_path / "outputs" / "low-resource")
    assert (figures["train_sentences"], figures["eval_sentences"]) == (8, 2)
    assert figures["eval_recall"] == 1
    assert "before" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_table_of_ones_own_needs_no_trees(trained, tmp_path, capsys):
    (table := tmp_path / "own.csv").write_text("sentence,predicate,ARG0\nMia left.,left,Mia\n")
    words = flags(model_name_or_path=trained, train_file=table, output_dir=tmp_path / "out")
    assert run_srl.main(["low-resource", *words, "--max_steps", "1"]) == 0
    assert "syntactic_weight gives way" in capsys.readouterr().err
