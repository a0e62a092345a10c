"""CoNLL-2009 goes in and out unchanged, and its head words are never taken for spans."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.data.columns.conll2009 import format_conll2009
from sgsrl.data.sources import read_records
from sgsrl.inference.batch.reading import read_sentences
from sgsrl.records_sgsrl import check_record

TEXT = """\
1 Ravi ravi ravi NNP NNP _ _ 2 2 nsubj nsubj _ _ A0
2 sold sell sell VBD VBD _ _ 0 0 root root Y sell.01 _
3 the the the DT DT _ _ 4 2 det dep _ _ _
4 van van van NN NN _ _ 2 2 obj obj _ _ A1

1 Hi hi hi UH UH _ _ 0 0 root root _ _
""".replace(" ", "\t")
SPANS = [
    {"role": role, "start": word, "end": word + 1}
    for role, word in [("A0", 0), ("V", 1), ("A1", 3)]
]
RECORDS = [
    {
        "words": ["Ravi", "sold", "the", "van"],
        "argument_kind": "heads",
        "frames": [{"predicate": 1, "sense": "sell.01", "spans": SPANS}],
        "heads": [2, 0, 4, 2],
        "relations": ["nsubj", "root", "det", "obj"],
    },
    {"words": ["Hi"], "argument_kind": "heads", "frames": [], "heads": [0], "relations": ["root"]},
]


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conll2009")

    def write(text, name="a.txt"):
        (folder / name).write_bytes(text.encode())
        return str(folder / name)

    return write


@pytest.mark.parametrize("name", ["a.txt", "a.conll", "a.conll09", "a"])
@pytest.mark.parametrize(
    "text", [TEXT, "\ufeff# A note\n" + TEXT.replace("\t", "  ").replace("\n", "\r\n")]
)
def test_words_trees_senses_and_roles_are_read(write, name, text):
    path = write(text, name)
    assert list(read_records(path)) == [record for _, record in read_sentences(path)] == RECORDS


def test_a_test_file_gives_the_parsers_tree_and_the_marked_predicates(write):
    text = "1 Jo _ jo _ NNP _ _ _ 2 _ SBJ _\n2 left _ leave _ VBD _ _ _ 0 _ ROOT Y\n"
    tree = {"heads": [2, 0], "relations": ["SBJ", "ROOT"]}
    assert list(read_records(write(text))) == [
        {"words": ["Jo", "left"], "argument_kind": "heads", "frames": [{"predicate": 1}]} | tree
    ]


def test_only_a_sense_makes_a_predicate_in_a_file_that_has_senses(write):
    assert list(read_records(write(TEXT.replace("root\t_\t_", "root\tY\t_")))) == RECORDS


@given(st.data())
def test_any_words_senses_and_roles_read_back(write, data):
    words = data.draw(st.lists(st.sampled_from(["Zoë", "#", "_", "7", "(A*)"]), min_size=1))
    positions = st.integers(0, len(words) - 1)
    senses = st.sampled_from(["go.02", "e.mail.01", "take.LV", "v-w1f1", "#.1"])
    arguments = st.lists(st.tuples(positions, st.sampled_from(["A0", "ARG0", "C-A1", "ACT"])))
    labels = data.draw(st.dictionaries(positions, st.tuples(senses, arguments.map(sorted))))
    frames = [
        {
            "predicate": predicate,
            "sense": sense,
            "spans": [{"role": role, "start": word, "end": word + 1} for word, role in roles],
        }
        for predicate, (sense, roles) in labels.items()
    ]
    text = format_conll2009({"words": words, "argument_kind": "heads", "frames": frames})
    ((_, record),) = read_sentences(write(text))
    assert record["words"] == words
    assert labels == {
        frame["predicate"]: (
            frame["sense"],
            [(span["start"], span["role"]) for span in frame["spans"] if span["role"] != "V"],
        )
        for frame in record["frames"]
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t4\t2\t", "\tx\t2\t", "line 3: a head"),
        ("\tA1", "", "line 4: this row has 14"),
        ("\n\n", "\n", "line 5"),
        ("Y\tsell.01", "_\t_", r"0 predicate\(s\) with a sense but 1 argument"),
    ],
)
def test_damage_is_named_by_its_line(write, old, new, message):
    with pytest.raises(InputError, match=message):
        list(read_records(write(TEXT.replace(old, new))))


@pytest.mark.parametrize("name", ["edges.gold", "edges.pred", "ewt-dev.gold", "ewt-dev.pred"])
def test_the_scorers_files_go_through_records_unchanged(shared, tmp_path, name):
    def labels(path):
        rows = (line.split("\t") for line in path.read_text().split("\n"))
        return [[*row[:2], *("_" if cell == "-" else cell for cell in row[13:])] for row in rows]

    source, records = shared / "scoring" / f"conll2009-{name}.txt", tmp_path / "a.jsonl"
    assert main(["convert", str(source), "--output", str(records)]) == 0
    assert main(["convert", str(records), "--output", str(tmp_path / "a.conll09")]) == 0
    assert labels(tmp_path / "a.conll09") == labels(source)


def test_spans_are_written_on_their_heads_and_no_cell_has_a_space(write, capsys):
    spans = [{"role": "ARG0", "start": 0, "end": 2}, {"role": "V", "start": 2, "end": 3}]
    record = {"words": ["Old", "New York", "slept"], "frames": [{"predicate": 2, "spans": spans}]}
    source = write(json.dumps(record | {"heads": [2, 3, 0]}), "spans.jsonl")
    assert main(["convert", source, "--format", "conll2009"]) == 0
    text = capsys.readouterr().out
    assert text.replace("\t", " ") == (
        "1 Old _ _ _ _ _ _ 2 2 _ _ _ _ _\n"
        "2 New_York _ _ _ _ _ _ 3 3 _ _ _ _ ARG0\n"
        "3 slept _ _ _ _ _ _ 0 0 _ _ Y slept.XX _\n\n"
    )
    assert main(["score", source, write(text), "--match", "heads"]) == 0
    assert next(read_records(write(text)))["frames"][0]["sense"] is None
    assert main(["convert", write(json.dumps(record), "bare.jsonl"), "--format", "conll2009"]) != 0
    assert "no dependency tree" in capsys.readouterr().err


@pytest.mark.parametrize(
    "name",
    [
        "props",
        "conll2005",
        "conll2012",
        "propbank",
        "allennlp",
        "xlsx",
        "label-studio",
        "statements",
        "gexf",
    ],
)
def test_a_format_of_spans_refuses_head_words(write, tmp_path, capsys, name):
    assert main(["convert", write(TEXT), "--format", name, "--output", str(tmp_path / "a")]) != 0
    assert f"on head words, and the {name} format needs whole spans" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_tables_keep_the_kind(write, tmp_path):
    for name in ("a.csv", "a.parquet"):
        assert main(["convert", write(TEXT), "--output", str(tmp_path / name)]) == 0
    assert pq.read_table(tmp_path / "a.parquet")["argument_kind"].to_pylist() == ["heads"]
    record = next(read_records(tmp_path / "a.csv"))
    assert record["argument_kind"] == "heads" and record["frames"][0]["spans"] == SPANS


def test_records_survive_parquet(tmp_path):
    pq.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "a.parquet")
    assert list(map(check_record, pq.read_table(tmp_path / "a.parquet").to_pylist())) == RECORDS


def test_a_head_word_may_have_several_roles_but_is_one_word():
    def record(*spans, kind="heads"):
        return RECORDS[0] | {"argument_kind": kind, "frames": [{"predicate": 1, "spans": [*spans]}]}

    assert check_record(record(*SPANS, *SPANS))
    for bad, message in [
        (record({"role": "A1", "start": 2, "end": 4}), "must be one word"),
        (record(kind="head"), "must be one of spans, heads"),
    ]:
        with pytest.raises(InputError, match=message):
            check_record(bad)


def test_predicted_spans_are_scored_on_the_file_in_either_spelling(write, capsys):
    path = write(TEXT)
    for output in (f"{path}.conll09", f"{path}.jsonl"):
        assert main(["predict", path, "--output", output]) == 0
        assert main(["score", path, output, "--match", "heads", "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["f1"] == 1
    record = next(read_records(output))
    assert "argument_kind" not in record
    assert {span["role"]: span["text"] for span in record["frames"][0]["spans"]}[
        "ARG1"
    ] == "the van"
