"""Arrow tables in and out, against the rows that `sgsrl predict` writes."""

import datetime
import pickle
import re
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sgsrl
from sgsrl.cli.main import main
from sgsrl.inference import arrow_tables, loading

TEXTS = [
    'Mia Berg sold the van on Friday. "I never paid for it," she said.',
    None,
    "",
    "Yes.",
    "Police said that Ravi Shah and Tom Reilly stole the money.",
]
KINDS = ["frames", "statements", "triples", "quotes"]
PAGE = (Path(__file__).parents[2] / "docs" / "engines.md").read_text(encoding="utf-8")


def without_scores(table):
    """A score's last digit depends on the batch."""
    return table.select([name for name in table.column_names if name != "score"])


def articles(texts=TEXTS):
    return pa.table({"id": range(len(texts)), "text": texts})


@pytest.mark.parametrize("rows", KINDS)
def test_the_rows_are_those_of_the_command(rows, tmp_path):
    pq.write_table(articles(), tmp_path / "in.parquet")
    command = ["predict", str(tmp_path / "in.parquet"), "--output", str(tmp_path / "out.parquet")]
    assert main(command + ([] if rows == "frames" else ["--format", rows])) == 0
    expected = pq.read_table(tmp_path / "out.parquet").drop_columns(["table", "row"])
    labelled = sgsrl.label_table(articles(), rows=rows)
    assert len(expected)
    assert labelled["error"].null_count == len(labelled)
    assert labelled.drop_columns("error").equals(expected)


@pytest.mark.parametrize("rows", KINDS)
def test_neither_schema_nor_rows_depend_on_the_batch(rows, monkeypatch):
    table, whole = articles(), sgsrl.label_table(articles(), rows=rows)
    batches = [pa.RecordBatch.from_pylist([], table.schema), *table.to_batches(max_chunksize=1)]
    labelled = [sgsrl.label_table(batch, rows=rows) for batch in batches]
    assert {batch.schema for batch in labelled} == {sgsrl.table_schema(table.schema, rows=rows)}
    assert without_scores(pa.Table.from_batches(labelled)).equals(without_scores(whole))
    monkeypatch.setattr(arrow_tables, "_GROUP_BYTES", 2)
    assert without_scores(sgsrl.label_table(table, rows=rows)).equals(without_scores(whole))


def test_a_text_with_a_lone_surrogate_costs_only_its_own_row():
    texts = [b"Mia left.", "Ravi \ud83d left.".encode(errors="surrogatepass"), b"Tom sang."]
    labelled = sgsrl.label_table(articles(pa.array(texts).view(pa.string())), rows="statements")
    assert labelled.select(["id", "statement", "error"]).to_pydict() == {
        "id": [0, 1, 2],
        "statement": ["Mia left.", None, "Tom sang."],
        "error": [None, "the text is not UTF-8: byte 5 is invalid", None],
    }


def test_a_fault_in_the_labeller_costs_only_its_own_row(monkeypatch):
    read = sgsrl.Labeller.sentences_of

    def failing(labeller, text, options):
        return [][0] if "Police" in text else read(labeller, text, options)

    expected = sgsrl.label_table(articles(TEXTS[:-1]))
    monkeypatch.setattr(sgsrl.Labeller, "sentences_of", failing)
    labelled = sgsrl.label_table(articles())
    assert without_scores(labelled[:-1]).equals(without_scores(expected))
    assert labelled["error"][-1].as_py() == "IndexError('list index out of range')"


def test_other_columns_keep_their_types_and_give_way_in_name():
    cells = {
        "status": pa.array([datetime.date(2020, 1, 2)]),
        "error": pa.array([[{"bytes": b"\xff"}]]),
        "input": pa.array(["a"]).dictionary_encode(),
        "title": pa.array(["A sale"], pa.string_view()),
    }
    labelled = sgsrl.label_table(pa.table({"text": ["Mia left. Tom sang."], **cells}))
    names = ["input_status", "input_error", "input", "title"]
    assert labelled.column_names[:4] == names
    for name, column in zip(names, cells.values(), strict=True):
        assert labelled[name].type == column.type
        assert labelled[name].to_pylist() == column.to_pylist() * 2


def test_texts_without_other_columns_are_numbered():
    labelled = sgsrl.label_table(pa.table({"text": [None, "Mia left."]}), rows="statements")
    assert labelled["input"].to_pylist() == [1]


@pytest.mark.parametrize("kind", [pa.large_string(), pa.string_view(), pa.binary(), "dictionary"])
def test_every_type_of_text_gives_the_same_rows(kind):
    texts = pa.array(TEXTS)
    texts = texts.dictionary_encode() if kind == "dictionary" else texts.cast(kind)
    assert sgsrl.label_table(articles(texts)).equals(sgsrl.label_table(articles()))


def test_a_batch_of_only_missing_texts_has_the_same_schema():
    assert sgsrl.label_table(articles([None])).schema == sgsrl.table_schema(articles().schema)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (articles(), {"text_column": "body"}, "no column 'body'"),
        (articles(), {"text_column": "id"}, "its type is int64"),
        (articles(), {"rows": "ranking"}, "rows must be one of frames, statements"),
        (articles(), {"threads": 0}, "threads must be"),
        (articles(), {"rows": "triples", "language": "de"}, "need English rules"),
        (articles(), {"predicates": "given"}, "needs 'frames'"),
        (articles().rename_columns(["text", "text"]), {}, "two columns named 'text'"),
        (articles().to_pandas(), {}, "got DataFrame"),
    ],
)
def test_a_wrong_argument_raises_and_is_not_blamed_on_the_rows(table, options, message):
    with pytest.raises(sgsrl.InputError, match=message):
        sgsrl.label_table(table, **options)


def test_the_model_opens_once_and_threads_sets_its_cores(monkeypatch):
    monkeypatch.setattr(loading, "_opened", {})
    sgsrl.table_schema(articles().schema)
    assert not loading._opened
    sgsrl.label_table(articles())
    (labeller,) = loading._opened.values()
    sgsrl.label_table(articles(), model="english", threads=3, entities=False)
    assert list(loading._opened.values()) == [labeller]
    assert labeller.scorer.workers == pickle.loads(pickle.dumps(labeller)).scorer.workers == 3


def test_a_labeller_takes_none_and_an_arrow_column(srl):
    assert srl(None) == []
    assert srl(pa.chunked_array([TEXTS[:2], TEXTS[2:]])) == srl(TEXTS)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, *_, with_datasets, _ = re.findall(
        r"^```python\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE
    )
    *code, expression, shown = first.splitlines()
    exec("\n".join(code), names := {})
    assert f"# {eval(expression, names)}" == shown
    Path("articles").mkdir()
    pq.write_table(names["articles"], "articles/all.parquet")
    exec(with_datasets, {})
    assert pq.read_table("statements").to_pylist() == names["statements"].to_pylist()
