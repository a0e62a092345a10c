"""The table of frames: its rows, its columns, and cells that stay text."""

import csv
import io
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_samples import span
from sgsrl.core.errors import InputError
from sgsrl.data.output import Output
from sgsrl.events.frame_rows import to_rows
from sgsrl.events.rows import as_keys
from sgsrl.inference.batch.reading import read_sentences

TEXT = "Today the van, she said, wasn't\nsold at noon."
SALE = {
    "text": TEXT,
    "char_start": 10,
    "words": [
        "Today",
        "the",
        "van",
        ",",
        "she",
        "said",
        ",",
        "was",
        "n't",
        "sold",
        "at",
        "noon",
        ".",
    ],
    "frames": [
        {
            "predicate": 5,
            "spans": [span("ARG1", 0, 3), span("R-ARG0", 3, 4), span("C-ARG1", 7, 12)],
        },
        {"predicate": 7, "sense": "be.03", "spans": [span("V", 7, 8)]},
        {
            "predicate": 9,
            **{"sense": "sell.01", "lemma": "sell", "pos": "VERB", "negated": True},
            "spans": [
                span("ARGM-TMP", 0, 1),
                span("ARG1", 1, 3) | {"head": 2},
                span("V", 9, 10),
                span("ARGM-TMP", 10, 12),
            ],
        },
    ],
}
BARE = {"words": ["Blue", "skies"], "frames": []}


def write(path, records, inputs=()):
    output = Output(path=path, format=path.suffix[1:], inputs=inputs)
    output.write([("here", record) for record in records], [])
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_frame_is_a_row_and_an_auxiliary_is_none():
    said, sold = to_rows([{"id": "007"} | SALE], roles=["ARGM-LOC", "R-ARG1", "C-ARG2", "V"])
    core = [f"ARG{number}" for number in range(6)]
    assert list(sold) == [
        *("id", "sentence", "predicate", "lemma", "pos", "sense", "negated"),
        *("char_start", "char_end", *core, "ARGM-LOC", "ARGM-TMP"),
        *(f"{role}_head" for role in core),
        *("happened", "source", "parent", "score", "sentence_start"),
        *(f"{role}_parties" for role in core),
        "status",
    ]
    start = 10 + TEXT.index("sold")
    assert {name: value for name, value in sold.items() if value is not None} == {
        **{"id": "007", "sentence": TEXT, "predicate": "sold", "lemma": "sell", "pos": "VERB"},
        **{"sense": "sell.01", "negated": True, "char_start": start, "char_end": start + 4},
        **{"ARG1": "the van", "ARG1_head": "van", "ARGM-TMP": "Today; at noon"},
        "sentence_start": 10,
    }
    assert (said["ARG0"], said["ARG1"]) == (None, "Today the van wasn't sold at noon")


def test_an_input_without_frames_keeps_one_row():
    rows = to_rows([[BARE, BARE], [], [BARE, SALE, BARE]])
    assert [row["predicate"] for row in rows] == [None, None, "said", "sold"]
    twins = [BARE | {"table": "a.csv", "row": row} for row in (1, 1, 2)]
    assert (len(to_rows(twins)), to_rows([])) == (2, [])


def test_what_is_no_record_is_refused():
    with pytest.raises(InputError, match="made from labelled records"):
        to_rows(["Mia left."])


def test_a_column_keeps_its_name_unless_the_table_needs_it():
    cells = {"words": 9, "row": 1, "lemma": "x", "input_lemma": "y", "column:a": "z"}
    row = to_rows([as_keys(cells) | SALE])[1]
    assert list(row.items())[:5] == [
        *[("words", 9), ("row", 1), ("input_input_lemma", "x")],
        *[("input_lemma", "y"), ("column:a", "z")],
    ]
    assert row["lemma"] == "sell"


@pytest.mark.parametrize("cell", ["=SUM(A1)", "+1+1", "-1+cmd", "@x", " =1", "\t1", "- an item"])
def test_no_cell_becomes_a_formula(tmp_path, cell):
    record = {cell: cell, "loss": "-3.5", "words": [cell], "frames": [{"predicate": 0}]}
    (row,) = read_csv(write(tmp_path / "a.csv", [record]))
    assert (row[f"'{cell}"], row["sentence"], row["loss"]) == (f"'{cell}", f"'{cell}", "-3.5")


@given(st.text(st.sampled_from('a",;\t\r\n é')))
def test_any_cell_reads_back(tmp_path_factory, text):
    path = write(tmp_path_factory.getbasetemp() / "cell.csv", [{"note": f"a{text}"} | BARE])
    assert read_csv(path)[0]["note"] == f"a{text}"
    assert path.read_bytes().startswith(b"\xef\xbb\xbf") == ("é" in text)


def test_a_column_that_comes_late_is_kept_in_a_file_and_refused_in_a_stream(tmp_path, monkeypatch):
    records = [{"n": 1} | BARE, {"n": 2.5, "late": [1]} | BARE]
    assert [row["late"] for row in read_csv(write(tmp_path / "a.csv", records))] == ["", "[1]"]
    found = pq.read_table(write(tmp_path / "a.parquet", records), columns=["n", "late"])
    assert found.to_pydict() == {"n": [1.0, 2.5], "late": [None, "[1]"]}
    monkeypatch.setattr("sys.stdout", io.StringIO())
    with pytest.raises(InputError, match="'late' is not in the first row"):
        Output(path=None, format="csv").write([("here", record) for record in records], [])


def test_parquet_columns_keep_their_types(tmp_path):
    kept = pa.table(
        {
            "id": pa.array([7, None], pa.int16()),
            "code": ["007", "=1"],
            "day": [date(2024, 2, 1), None],
            "at": pa.array([datetime(2024, 2, 1, 9, tzinfo=UTC), None], pa.timestamp("ns", "UTC")),
            "price": [Decimal("1.50"), None],
            "tags": [["a", "b"], []],
            "by": [{"name": "Jo"}, None],
        }
    )
    source = tmp_path / "in.parquet"
    pq.write_table(kept.append_column("text", [["Blue skies", "Grey skies"]]), source)
    records = [record for _, record in read_sentences(str(source))]
    written = pq.read_table(write(tmp_path / "out.parquet", records, [source]))
    assert written.select(kept.column_names).equals(pq.read_table(source).drop_columns("text"))
