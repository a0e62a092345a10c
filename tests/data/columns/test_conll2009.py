"""CoNLL-2009 reads as a corpus, and its head words are never taken for spans."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.data.sources import read_records
from sgsrl.inference.batch.reading import read_sentences

TEXT = """\
1 Ravi ravi ravi NNP NNP _ _ 2 2 nsubj nsubj _ _ A0
2 sold sell sell VBD VBD _ _ 0 0 root root Y sell.01 _
3 the the the DT DT _ _ 4 2 det dep _ _ _
4 van van van NN NN _ _ 2 2 obj obj _ _ A1

1 Hi hi hi UH UH _ _ 0 0 root root _ _
""".replace(" ", "\t")
RECORDS = [
    {
        "words": ["Ravi", "sold", "the", "van"],
        "frames": [{"predicate": 1, "sense": "sell.01"}],
        "heads": [2, 0, 4, 2],
        "relations": ["nsubj", "root", "det", "obj"],
    },
    {"words": ["Hi"], "frames": [], "heads": [0], "relations": ["root"]},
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
def test_words_trees_predicates_and_senses_are_read(write, name, text):
    path = write(text, name)
    assert list(read_records(path)) == [record for _, record in read_sentences(path)] == RECORDS


def test_a_test_file_gives_the_parsers_tree_and_the_marked_predicates(write):
    text = "1 Jo _ jo _ NNP _ _ _ 2 _ SBJ _\n2 left _ leave _ VBD _ _ _ 0 _ ROOT Y\n"
    tree = {"heads": [2, 0], "relations": ["SBJ", "ROOT"]}
    assert list(read_records(write(text))) == [
        {"words": ["Jo", "left"], "frames": [{"predicate": 1}]} | tree
    ]


@given(
    st.lists(
        st.tuples(st.sampled_from(["Zoë", "#", "_", "7", "New York", "(A*)"]), st.booleans()),
        min_size=1,
    )
)
def test_any_words_and_predicates_read_back(write, rows):
    arguments = ["A0"] * sum(is_predicate for _, is_predicate in rows)
    text = "".join(
        "\t".join(
            [
                str(n + 1),
                word,
                *"______",
                str(n),
                *"___",
                *(("Y", "go.02") if is_predicate else "__"),
                *arguments,
            ]
        )
        + "\n"
        for n, (word, is_predicate) in enumerate(rows)
    )
    ((_, record),) = read_sentences(write(text))
    assert record["words"] == [word for word, _ in rows]
    assert record["frames"] == [
        {"predicate": n, "sense": "go.02"} for n, row in enumerate(rows) if row[1]
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\t4\t2\t", "\tx\t2\t", "line 3: a head"),
        ("\tA1", "", "line 4: this row has 14"),
        ("\n\n", "\n", "line 5"),
    ],
)
def test_damage_is_named_by_its_line(write, old, new, message):
    with pytest.raises(InputError, match=message):
        list(read_records(write(TEXT.replace(old, new))))


def test_the_scorers_sample_reads(shared):
    records = list(read_records(shared / "scoring" / "conll2009-ewt-dev.gold.txt"))
    assert len(records) == 300 and all(record["heads"] for record in records)


def test_predict_finds_whole_spans_and_score_refuses_head_words(write, capsys):
    path = write(TEXT)
    assert main(["predict", path, "--output", f"{path}.jsonl"]) == 0
    (frame,) = next(read_records(f"{path}.jsonl"))["frames"]
    assert {span["role"]: span["text"] for span in frame["spans"]}["ARG1"] == "the van"
    for pair in [path, f"{path}.jsonl"], [f"{path}.jsonl", path]:
        assert main(["score", *pair]) != 0
        assert "arguments are head words" in capsys.readouterr().err
