"""Tables of texts as spreadsheets save them and as people type them."""

import csv
import io
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.errors import InputError
from sgsrl.data.tables.excel import read_excel
from sgsrl.data.tables.text_rows import read_csv
from sgsrl.inference.batch.reading import read_sentences

NEWS = 'id,text\n007,"Zoë left,\nsadly"\n008,Ravi stayed\n'
EXPECTED = [("007", ["Zoë", "left", ",", "sadly"]), ("008", ["Ravi", "stayed"])]


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [record for _, record in read_sentences(str(tmp_path / name), **options)]

    return read


def rows_of(text, wanted=None):
    pieces = enumerate(io.StringIO(text, newline=""), 1)
    return [(row.text, row.cells) for row in read_csv(pieces, "a.csv", wanted)]


def with_separator(separator):
    return NEWS.replace(",", separator).replace(f"left{separator}", "left,")


@pytest.mark.parametrize(
    "content",
    [
        *map(with_separator, ",;\t|"),
        "\ufeff" + NEWS.replace("\n", "\r\n"),
        NEWS.replace("\n", "\r"),
        "sep=;\n" + with_separator(";"),
        "News; all of it, 2024\n\n" + NEWS,
        "Text,\n,\n" + NEWS,
        "Exported by,Jo\n\n" + NEWS,
        NEWS.replace("id,text", " id , Text ") + ",\n\n",
        NEWS.replace("008", "id,text\n008"),
        'id,text,,\n007,"Zoë left,\nsadly",,\n008,Ravi stayed\n009\n',
        'id, text\n007, "Zoë left,\nsadly"\n008, Ravi stayed\n',
    ],
    ids=range(14),
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    records = read(content)
    assert [(record["id"], record["words"]) for record in records] == EXPECTED
    assert {key for record in records for key in record} == {
        *("id", "table", "row", "text", "words", "char_start", "char_end", "paragraph_start")
    }


@given(
    st.lists(st.tuples(*[st.text(st.sampled_from('a",;|\t\r\n '), max_size=6)] * 2), max_size=5),
    st.sampled_from(",;\t|"),
)
def test_what_the_csv_module_writes_reads_back(rows, separator):
    rows = [(text, f"{other}.") for text, other in rows]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("text", "other"), *rows])
    assert rows_of(file.getvalue()) == [(text, {"other": other}) for text, other in rows]


def test_one_column_needs_no_quotes():
    texts = [text for text, _ in rows_of('text\nMia left, sadly\n"Hi," she said\n"Jo, too"\n')]
    assert texts == ["Mia left, sadly", '"Hi," she said', "Jo, too"]


def test_a_stray_quote_in_a_tab_separated_file_swallows_no_row():
    rows = rows_of('id\ttext\n1\t"Go away\n2\tMia left\n3\t"Hi," she said\n')
    assert [text for text, _ in rows] == ['"Go away', "Mia left", '"Hi," she said']


def test_empty_and_repeated_names_lose_no_cell():
    assert rows_of(",a,a,text\n0,1,2,Hi\n") == [("Hi", {"Unnamed: 0": "0", "a": "1", "a.1": "2"})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\nid;body\n1;Mia left, sadly\n", r"header has 'id', 'body'\. .*--text_column"),
        ("id,kind,body\n1,text,Mia left\n2,text,Jo came\n", "header has 'id', 'kind', 'body'"),
        ("", "header has nothing"),
        ("id,text\n1,Mia left, sadly\n", "line 2: this row has 3 cells, and the header 2"),
        ('id,text\n1,"Mia left\n2,Jo came\n', "line 2: a quoted cell is not closed"),
        (NEWS.encode("cp1252"), "line 2: .*--encoding cp1252"),
        (NEWS.encode("utf-16"), "line 1: .*--encoding utf-16"),
    ],
    ids=range(7),
)
def test_an_ambiguous_table_is_refused_with_the_way_on(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding_reads(read, encoding):
    records = read(NEWS.encode(encoding), encoding=encoding)
    assert [(record["id"], record["words"]) for record in records] == EXPECTED


def test_a_workbook_gives_its_cells_as_they_show(tmp_path, caplog):
    workbook = openpyxl.Workbook()
    workbook.active.append(["A cover sheet"])
    for title in ("May", "June", "Hidden"):
        sheet = workbook.create_sheet(title)
        for row in (["News"], [], ["id", "day", "body"], [7, datetime(2024, 2, 1), title], [8]):
            sheet.append(row)
        sheet["A4"].number_format = "000"
    sheet.sheet_state = "hidden"
    workbook.save(path := tmp_path / "a.xlsx")
    with caplog.at_level("INFO"):
        rows = list(read_excel(path, "body"))
    assert [row.text for row in rows] == ["May", "", "June", ""]
    assert rows[0].cells == {"id": "007", "day": "2024-02-01"} and rows[0].place[1:] == (4, "May")
    assert "passed over the sheet 'Sheet'" in caplog.text
    with pytest.raises(InputError, match="header has 'id', 'day', 'body'"):
        list(read_excel(path, None))


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_a_damaged_table_is_one_message(read, name):
    with pytest.raises(InputError, match=f"{name}: this cannot be read as"):
        read(NEWS, name)


@pytest.mark.parametrize(
    "content",
    [
        ",type,text\n0,text,Mia left.\n",
        ",text\n0,Mia left.\n",
        "kind,text,\nsentence,Mia left.,3\n",
    ],
)
def test_a_value_that_is_a_columns_name_makes_no_header(content):
    assert [text for text, _ in rows_of(content)] == ["Mia left."]
    with pytest.raises(InputError, match="no column"):
        rows_of(",type,body\n0,text,Mia left.\n")


@pytest.mark.parametrize(
    ("name", "content", "note"),
    [
        ("a.csv", "id,day,text\n1,May,Hi\n2,June\n(2 rows)\n", "2 row(s) have fewer cells"),
        ("a.tsv", "id\tday\ttext\n1\tMay\tHi\n2\tJune\n", "1 row(s) have fewer cells"),
        (
            "a.jsonl",
            '{"text": "Hi"}\n{"text": null}\n{"body": "Mia left"}\n',
            "1 row(s) have no text",
        ),
        ("a.json", '[{"text": "Hi"},\n\n{"body": "Mia left"}, {"id": 2}]', "2 row(s) have no text"),
    ],
)
def test_a_note_counts_the_rows_that_lost_their_text(read, caplog, name, content, note):
    assert len(read(content, name)) == 1
    assert note in caplog.text and f"{name}, line 3" in caplog.text


@pytest.mark.parametrize("rows", ["2,Mia left\n", "and then Jo came\n3,June,Bye\n"])
def test_a_text_that_may_have_slipped_out_of_its_column_is_refused(read, rows):
    with pytest.raises(InputError, match="line 3: this row ends before the column 'text'"):
        read(f"id,day,text\n1,May,Mia left\n{rows}")


def test_a_row_has_the_number_that_a_spreadsheet_shows(read):
    records = read('News\n\nid,text\n1,"Mia\nleft"\n\n2,Jo came\n')
    assert [record["row"] for record in records] == [4, 6]


@pytest.mark.parametrize(
    "kind", [pa.binary(), pa.large_binary(), pa.dictionary(pa.int8(), pa.binary())]
)
def test_a_binary_text_column_is_text(tmp_path, kind):
    def words(cell):
        pq.write_table(pa.table({"text": pa.array([cell, None], kind)}), tmp_path / "a.parquet")
        return [record["words"] for _, record in read_sentences(str(tmp_path / "a.parquet"))]

    assert words("Zoë left".encode()) == [["Zoë", "left"]]
    with pytest.raises(InputError, match=r"cannot be read as a Parquet table.*UTF-?8"):
        words(b"\xff")
