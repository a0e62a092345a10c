"""A review's workbook, after what people do to it in a spreadsheet."""

import csv
import random
import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pytest

from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.data.jsonl import write_jsonl
from sgsrl.data.sources import read_records
from support import frame

DEV = "Mia paid the bill and left the shop ."


def record(text, part, *frames):
    return {"words": text.split(), "review_part": part, "frames": list(frames)}


FIRST = [
    record("Ravi sold it and bought =SUM(A1) \x07 1/2", "train", frame(1, "sell.01", ARG0=(0, 1))),
    record(DEV, "dev", frame(1, "pay.01", ARG0=(0, 1), ARGM_GOL=(2, 4))),
]


@pytest.fixture
def review(tmp_path):
    def write(name, records):
        write_jsonl(drafts := tmp_path / "drafts.jsonl", records)
        assert main(["convert", str(drafts), "--output", str(tmp_path / name)]) == 0
        return [list(row) for row in openpyxl.load_workbook(tmp_path / name)["frames"].values]

    return write


@pytest.fixture(params=["xlsx", "csv"])
def read(tmp_path, request):
    def read(rows):
        path, width = tmp_path / f"edited.{request.param}", max(map(len, rows))
        if request.param == "csv":
            with path.open("w", newline="") as file:
                csv.writer(file).writerows([*row, *[""] * (width - len(row))] for row in rows)
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append([cell and cell.replace("\x07", "_x0007_") for cell in row])
            book.save(path)
        return summary(path)

    return read


def summary(path):
    """For each sentence: its first word, id and part, and each frame's sense and roles."""
    return sorted(
        (
            *(r["words"][0], r.get("id"), r.get("review_part")),
            [(f.get("sense"), *(span["role"] for span in f["spans"])) for f in r["frames"]],
        )
        for r in read_records(path)
    )


def edited(header, row, **cells):
    return [cells.get(name, cell) for name, cell in zip(header, row, strict=True)]


def added(header, **cells):
    return edited(header, [None] * len(header), checked="x", **cells)


@pytest.mark.parametrize(
    ("column", "name"),
    [*(("checked", name) for name in ("checked?", "checked (x)", "done", None)), ("part", "split")],
)
def test_a_workbook_that_has_lost_a_column_is_refused(review, read, column, name):
    header, *rows = review("a.xlsx", FIRST)
    with pytest.raises(InputError, match=f"lost its column '{column}'"):
        read([edited(header, header, **{column: name}), *rows])


@pytest.mark.parametrize("seed", range(4))
def test_added_rows_join_their_sentence_and_its_part_in_any_order(review, read, seed):
    header, sold, paid = review("a.xlsx", FIRST)
    typed = added(header, sentence="mia paid the bill and left the shop.", predicate="left")
    filled_down = edited(header, paid, predicate="shop", id="3", sense="pay.02")
    rows = random.Random(seed).sample([sold, paid, typed, filled_down], 4)
    assert read([header, *rows])[0] == (
        *("Mia", "2", "dev"),
        [("pay.01", "ARG0", "V", "ARGM-GOL"), (None, "V"), (None, "ARG0", "ARGM-GOL", "V")],
    )


@pytest.mark.parametrize("cells", [{}, {"id": "2", "part": "dev"}])
def test_a_sentence_that_is_typed_in_two_ways_is_refused(review, read, cells):
    header, *rows = review("a.xlsx", FIRST)
    row = added(header, sentence=DEV.replace("bill", "bil"), predicate="left", **cells)
    with pytest.raises(InputError, match=r"row 4, column sentence: it is almost that of .*row 3"):
        read([header, *rows, row])


def test_a_changed_predicate_keeps_only_a_sense_that_was_typed_for_it(review, read):
    header, sold, _ = review("a.xlsx", FIRST)
    for typed, sense in ("sell.01", None), ("Buy 01", "buy.01"):
        ((*_, frames),) = read([header, edited(header, sold, predicate="bought", sense=typed)])
        assert frames == [(sense, "ARG0", "V")]


@pytest.mark.parametrize("roles", [[], ["ARGM_COM"], ["ARGM_COM", "ARGM_GOL"], ["X", "Y", "Z"]])
@pytest.mark.parametrize("copied", ["rows", "visible cells", "header too"])
def test_a_review_with_other_columns_is_refused_where_it_is_pasted(review, read, roles, copied):
    spans = {role: (2 + index, 3 + index) for index, role in enumerate(roles)}
    other = review("b.xlsx", [record("Jo sang a b c", "dev", frame(1, "sing.01", **spans))])
    # Without its hidden cells, a row with as many columns shows nothing of where it came from.
    width = -3 if copied == "visible cells" and len(roles) != 1 else None
    pasted = [row[:width] for row in other[copied != "header too" :]]
    with pytest.raises(InputError, match=r"row 4: .* a sheet of (its|their) own"):
        read([*review("a.xlsx", FIRST), *pasted])


def test_a_label_that_is_a_formula_without_a_value_is_refused(review, tmp_path):
    review("a.xlsx", FIRST)
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    book["frames"]["E3"] = "=LEFT(A3, 3)"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="row 3: 'ARG0' is a formula"):
        summary(tmp_path / "a.xlsx")


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
def test_rows_that_were_added_pasted_and_sorted_in_libreoffice_come_back_right(review, tmp_path):
    review("a.xlsx", FIRST)
    review("same.xlsx", [record("Ola gave Jo it", "dev", frame(1, ARGM_GOL=(2, 3)))])
    review("wider.xlsx", [record("Jo sang a b", "dev", frame(1, X=(2, 3), Y=(3, 4)))])
    profile = tmp_path / "profile"
    soffice = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    subprocess.run([*soffice, "--terminate_after_init"], check=True, timeout=300)
    macro = escape(Path(__file__).with_name("edit_workbook.bas").read_text())
    (profile / "user/basic/Standard/Module1.xba").write_text(
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        f'script:language="StarBasic">{macro}</script:module>'
    )
    call = f'macro:///Standard.Module1.Edit("{tmp_path.as_uri()}/")'
    subprocess.run([*soffice, call], check=True, timeout=300)

    sheet = openpyxl.load_workbook(tmp_path / "edited.xlsx")["frames"]
    assert [row[1] for row in sheet.values][1:] == ["bought", "gave", "left", "paid", "sold"]
    assert summary(tmp_path / "edited.xlsx") == [
        ("Jo", "1", "dev", [(None, "V", "X", "Y")]),
        ("Mia", "2", "dev", [("pay.01", "ARG0", "V", "ARGM-GOL"), (None, "ARG0", "V")]),
        ("Ola", "1", "dev", [(None, "V", "ARGM-GOL")]),
        ("Ravi", "1", "train", [("sell.01", "ARG0", "V"), (None, "ARG0", "V")]),
    ]
    assert next(read_records(tmp_path / "edited.xlsx"))["words"] == FIRST[0]["words"]
    with pytest.raises(InputError, match="sheet frames, row 7: "):
        summary(tmp_path / "shifted.xlsx")
