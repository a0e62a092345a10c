"""What a workbook holds beyond its cells' values."""

import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sgsrl
from sgsrl.data.tables.excel import read_excel
from sgsrl.inference.batch.reading import read_sentences


def write_workbook(path, rows, merged=(), edits=()):
    """`edits` replace bytes in the saved XML, for what openpyxl would not write."""
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for cells in merged:
        workbook.active.merge_cells(cells)
    workbook.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            for old, new in edits:
                content = content.replace(old, new)
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(("saved", "read"), [("_x000D_\n", "\r\n"), ("_x000a_", "\n")])
def test_an_escaped_line_break_is_a_line_break(tmp_path, saved, read):
    path = write_workbook(tmp_path / "a.xlsx", [["text"], [f"Jo did not{saved}sign."]])
    assert [row.text for row in read_excel(path, None)] == [f"Jo did not{read}sign."]


@pytest.mark.parametrize("row", [[1, '="Mia "&"left."'], [None, "=A1"]])
def test_a_formula_without_a_value_is_refused_as_the_text(tmp_path, row):
    path = write_workbook(tmp_path / "a.xlsx", [["id", "text"], [1, "Jo came."], row])
    with pytest.raises(sgsrl.InputError, match=r"row 3: .*open the workbook .*save it"):
        list(read_excel(path, None))


def test_such_a_formula_elsewhere_gets_a_note_and_a_saved_one_none(tmp_path, caplog):
    rows = [["id", "text"], ["=1+1", "Jo came."]]
    assert next(iter(list(read_excel(write_workbook(tmp_path / "a.xlsx", rows), None)))).cells == {
        "id": ""
    }
    assert "1 row(s) have a formula without a saved value" in caplog.text
    caplog.clear()
    for kind, value in (b"n", b"2"), (b"str", b""):
        edits = [(b'"A2"><f>1+1</f>', b'"A2" t="%s"><f>1+1</f><v>%s</v>' % (kind, value))]
        edits += [(b"<v></v></c>", b"</c>")] * bool(value) + [
            (b"</v><v></v>", b"</v>"),
            (b"<v/>", b""),
            (b"<v />", b""),
        ]
        (row,) = read_excel(write_workbook(tmp_path / "b.xlsx", rows, edits=edits), None)
        assert row.cells == {"id": value.decode()} and not caplog.text


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.integers(1, 3), st.booleans()), min_size=1, max_size=5), st.integers(0, 3)
)
def test_each_row_has_its_merged_value_and_its_own_number(tmp_path_factory, groups, title_rows):
    rows, merged, expected = [*[["News"]] * title_rows, ["sheet", "text"]], [], []
    for number, (size, has_gap) in enumerate(groups):
        merged.append(f"A{len(rows) + 1}:A{len(rows) + size}")
        for row in range(size):
            rows.append([None if row else f"desk {number}", "Jo came."])
            expected.append((f"desk {number}", "Sheet", len(rows)))
        rows += [[]] * has_gap
    path = write_workbook(tmp_path_factory.mktemp("merged") / "a.xlsx", rows, merged)
    table = sgsrl.to_rows([record for _, record in read_sentences(str(path))])
    assert [(row["input_sheet"], row["sheet"], row["row"]) for row in table] == expected
    assert {row["table"] for row in table} == {str(path)}


def test_a_merged_text_is_labelled_once(tmp_path):
    rows = [["id", "text"], [1, "Jo came."], [2]]
    path = write_workbook(tmp_path / "a.xlsx", rows, ["B2:B3"])
    assert [row.text for row in read_excel(path, None)] == ["Jo came.", ""]


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("text_files.MAX_RECORD_CHARACTERS", "may have 99 characters"),
        ("tables.workbook_survey.MAX_SHEET_BYTES", "its sheets may have 99 bytes"),
        ("tables.workbook_survey.MAX_HELD_BYTES", "its strings may have 99 bytes"),
    ],
)
def test_each_limit_is_named_before_the_workbook_is_opened(tmp_path, monkeypatch, limit, message):
    path = write_workbook(tmp_path / "a.xlsx", [["text", "note"], ["Jo came.", "a" * 100]])
    monkeypatch.setattr(f"sgsrl.data.{limit}", 99)
    monkeypatch.setattr("sgsrl.data.tables.excel.load_workbook", None)
    with pytest.raises(sgsrl.InputError, match=message):
        list(read_excel(path, None))
