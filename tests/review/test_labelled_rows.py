"""A table of frames as a corpus, and the workbook that is written for one."""

import csv
import re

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


@pytest.mark.parametrize("mark", ["wrong", "?", "skip", "todo", "✗", "FALSCH", "x?", "-", "❌"])
def test_a_mark_that_is_no_plain_yes_or_no_is_refused(table, mark):
    rows = [("Jo left.", "left", "Jo", yes) for yes in (" X", "Yes", "TRUE", "✔\ufe0f", "no", mark)]
    with pytest.raises(InputError, match=r"these 1 cell.*\n.*row 7, column checked"):
        table(*rows, header=("sentence", "predicate", "ARG0", "checked"))


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        ("ARG1: thing", "ARG1"),
        ("arg 1 - thing sold", "ARG1"),
        ("ARG1\n[thing]", "ARG1"),
        ("ARGM–TMP", "ARGM-TMP"),
        ("ArgM : Tmp", "ARGM-TMP"),
        ("ARG-M\u00a0LOC (where)", "ARGM-LOC"),
        ("R\u2011ARG_0", "R-ARG0"),
        ("ARG2", "ARG2"),  # It is the second column of that name.
    ],
)
def test_a_heading_that_plainly_names_a_role_is_read(table, heading, role):
    header = ("sentence", "predicate", "ARG2", heading)
    assert spans(*table(("Jo sold it.", "sold", "", "it"), header=header)) == [
        {"V": "sold", role: "it"}
    ]


def test_each_other_column_of_the_sentences_words_is_named(table):
    header = ("sentence", "predicate", "ARG0", "BUYER", "ARG1 thing", "", "notes", "by", "verb")
    with pytest.raises(InputError) as refusal:
        table(
            ("Jo sold Mia it today.", "sold", "Jo", "Mia", "it", "today", "it", "Ola", "sold"),
            header=header,
        )
    named = re.findall("column '(.*)': its cells", str(refusal.value))
    assert named == ["BUYER", "ARG1 thing", "Unnamed: 5"]


@pytest.mark.parametrize(
    ("typed", "sense"),
    [
        *((typed, "sell.01") for typed in ("Sell.01", "sell 01", "SELL-01", "sell01", "sell. 01")),
        ("sell off.02", "sell_off.02"),
        ("sell.lv", "sell.LV"),
        ("Commerce_sell", "Commerce_sell"),
    ],
)
def test_a_sense_is_spelt_as_propbank_spells_it(table, typed, sense):
    header = ("sentence", "predicate", "ARG0", "sense")
    (record,) = table(("Jo sold it.", "sold", "Jo", typed), header=header)
    assert record["frames"][0]["sense"] == sense


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("part", "test", "neither train nor dev"),
        ("sense", "?", "not a sense"),
        ("V", "left", "not among the words under V"),
        ("checked?", "", "lost its column 'checked'"),
    ],
)
def test_another_cell_that_would_teach_wrongly_is_refused(table, column, cell, message):
    header = ("sentence", "predicate", "ARG0", column)
    with pytest.raises(InputError, match=f"row 2.*{message}"):
        table(("Jo paid and left.", "paid", "Jo", cell), header=header)


def test_a_corpus_keeps_its_copies_of_a_sentence_but_a_raised_id_makes_none(table):
    rows = [("paid", 1), ("left", 2)]
    header, text = ("sentence", "predicate", "ARG0", "id"), "Jo paid and left."
    for more, sizes in ([], [2]), ([("paid", 2)], [1, 2]):
        records = table(*((text, word, "Jo", id_) for word, id_ in rows + more), header=header)
        assert [len(record["frames"]) for record in records] == sizes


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


@pytest.mark.parametrize(("name", "kind"), [("dev.xlsx", "xlsx"), ("dev.json", "label-studio")])
def test_ewt_goes_there_and_back(shared, tmp_path, name, kind):
    source = ["ewt:dev", "--data_dir", str(shared)]
    assert main(["convert", *source, "--format", kind, "--output", str(tmp_path / name)]) == 0
    gold, back = list(read_records("ewt:dev", data_dir=shared)), list(read_records(tmp_path / name))
    assert score_records(gold, back).overall.f1 == 1 and labels(back) == labels(gold)
