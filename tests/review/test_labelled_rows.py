"""A table of frames as a corpus, and the workbook that is written for one."""

import csv
import shutil
import subprocess

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.data.jsonl import write_jsonl
from sgsrl.data.sources import read_records
from sgsrl.evaluation.scorer import score_records
from sgsrl.review.role_cells import CellFinder
from support import frame

SENTENCE = 'The "old" van -- it isn\'t mine -- was sold to Mia, who sold it.'


@pytest.fixture
def table(tmp_path):
    def read(*rows, header=("sentence", "predicate", "ARG0", "ARG1")):
        with (tmp_path / "own.csv").open("w", newline="", encoding="utf-8-sig") as file:
            csv.writer(file, delimiter=";").writerows([header, *rows])
        return list(read_records(tmp_path / "own.csv"))

    return read


def spans(record):
    return [
        {
            span["role"]: " ".join(record["words"][span["start"] : span["end"]])
            for span in f["spans"]
        }
        for f in record["frames"]
    ]


def labels(records):
    return [
        (
            r["words"],
            [
                (f["predicate"], [(s["role"], s["start"], s["end"]) for s in f["spans"]])
                for f in r["frames"]
            ],
        )
        for r in records
    ]


def test_cells_are_found_whatever_autocorrect_did_and_however_rows_are_sorted(table):
    sold, left = table(
        (SENTENCE, "sold #2", "MIA", "It #2", "Who", ""),
        ("Jo  left.", "Left", "jo ", "", "", "a note"),
        (SENTENCE, "sold #1", "", "the “old” van — it isn’t mine", "", ""),
        header=("Sentence", "Predicate", "arg0", "Arg 1", "R-ARG0", "notes"),
    )
    assert spans(sold) == [
        {"ARG1": 'The " old " van -- it is n\'t mine', "V": "sold"},
        {"ARG0": "Mia", "R-ARG0": "who", "V": "sold", "ARG1": "it"},
    ]
    assert spans(left) == [{"ARG0": "Jo", "V": "left"}] and left["partial"]


def test_a_place_that_another_cell_takes_is_not_ambiguous(table):
    (record,) = table(("Mia saw Mia's dog, Jo said, and left.", "saw", "Mia", "Mia's dog ... left"))
    assert [(s["role"], s["start"]) for s in record["frames"][0]["spans"]] == [
        ("ARG0", 0), ("V", 1), ("ARG1", 2), ("C-ARG1", 10)
    ]  # fmt: skip


def test_every_faulty_cell_is_listed_at_once_with_its_row_and_column(table):
    with pytest.raises(InputError) as refusal:
        table(
            ("Jo sold\nthe old van.", "sold", "Jo", "the van"),
            ("Jo left.", "left", "Jo", ""),
            ("It hit it.", "hit", "it", ""),
            ("Jo met Mia.", "met", "Jo", "Jo met"),
            ("Jo left.", "left", "", "Jo"),
        )
    faults = str(refusal.value)
    assert "row 2, column ARG1: 'the van' is not in the sentence" in faults
    assert "row 4, column ARG0: 'it' could be in more than one place: put #1" in faults
    assert "row 5, column ARG1: 'Jo met' overlaps" in faults
    assert "row 6, column predicate: another row has it" in faults and "row 3" not in faults


def test_only_checked_rows_are_read(table):
    header = ("sentence", "predicate", "role:BUYER", "checked")
    rows = [("Jo paid and left.", "paid", "Jo", "x"), ("Jo paid and left.", "left", "nobody", "")]
    assert spans(*table(*rows, header=header)) == [{"BUYER": "Jo", "V": "paid"}]
    with pytest.raises(InputError, match="no row is checked"):
        table(rows[1], header=header)


@given(st.data())
def test_a_written_cell_reads_as_its_own_pieces(data):
    vocabulary = st.sampled_from(["it", "It", "van", ",", '"', "a", "an", "na", "-"])
    words = data.draw(st.lists(vocabulary, min_size=4, max_size=12))
    cuts = sorted(data.draw(st.sets(st.integers(0, len(words)), min_size=2)))
    pieces = [
        (" ".join(words[start:end]), (start, end), data.draw(st.booleans()))
        for start, end in zip(cuts[::2], cuts[1::2], strict=False)
    ]
    finder = CellFinder(words)
    read = finder.read(finder.write(pieces))
    assert [(piece.places, piece.continues) for piece in read] == [([at], c) for _, at, c in pieces]


AWKWARD = [
    {
        "words": ["=SUM(A1)", "turned", "it", "down", "a_b", "\x07", "1/2", ";", "it", "won"],
        "frames": [
            frame(1, "turn.01", ARG0=(0, 1), ARG1=(2, 3), C_V=(3, 4), C_ARG1=(4, 7)),
            frame(9, R_ARG0=(8, 9), BUYER=(6, 8)),
        ],
    },
    {"words": ["Hello"], "frames": []},
    {"words": ["Hello"], "frames": []},
]


@pytest.fixture
def workbook(tmp_path):
    write_jsonl(tmp_path / "gold.jsonl", AWKWARD)
    assert (
        main(["convert", str(tmp_path / "gold.jsonl"), "--output", str(tmp_path / "a.xlsx")]) == 0
    )
    return tmp_path / "a.xlsx"


def test_a_workbook_keeps_everything_holds_no_formula_and_is_never_replaced(workbook, capsys):
    assert labels(read_records(workbook)) == labels(AWKWARD)
    book = openpyxl.load_workbook(workbook)
    assert {cell.data_type for sheet in book for row in sheet for cell in row if cell.value} == {
        "s"
    }
    assert main(["convert", str(workbook.with_name("gold.jsonl")), "--output", str(workbook)]) == 1
    assert "may hold corrections" in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_libreoffice_saves_a_workbook_that_still_reads(workbook, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, workbook], cwd=tmp_path, check=True, capture_output=True)
    assert labels(read_records(tmp_path / "saved" / "a.xlsx")) == labels(AWKWARD)


@pytest.mark.parametrize(("name", "kind"), [("dev.xlsx", "xlsx"), ("dev.json", "label-studio")])
def test_ewt_goes_there_and_back(shared, tmp_path, name, kind):
    source = ["ewt:dev", "--data_dir", str(shared)]
    assert main(["convert", *source, "--format", kind, "--output", str(tmp_path / name)]) == 0
    gold, back = list(read_records("ewt:dev", data_dir=shared)), list(read_records(tmp_path / name))
    assert score_records(gold, back).overall.f1 == 1 and labels(back) == labels(gold)
