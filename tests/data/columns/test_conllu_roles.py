"""Every layout of Universal PropBank and the Finnish PropBank gives the same roles."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.data.sources import read_records
from sgsrl.inference.batch.reading import read_sentences

# The first sentence has no predicate. The second has a multiword token and an empty node.
TREES = """\
# sent_id = s1
1 Olá olá INTJ _ _ 0 root

# sent_id = s2
1 Ana Ana PROPN _ _ 2 nsubj
2 quis querer VERB _ _ 0 root
2.1 quis querer VERB _ _ _ _
3 sair sair VERB _ _ 2 xcomp
4-5 do _ _ _ _ _ _
4 de de ADP _ _ 6 case
5 o o DET _ _ 6 det
6 Rio+Tinto Rio PROPN _ _ 3 obl
"""
FRAMES = [
    ("want.01", "querer", [("ARG0", "Ana"), ("V", "quis"), ("ARG1", "sair")]),
    ("leave.01", "sair", [("ARG0", "Ana"), ("V", "sair"), ("ARGM-DIR", "Rio Tinto")]),
]
TREE_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL"


def layout(first, others, cells, header="", tree_columns=8):
    """Add `first` to the first sentence's row. The other rows get `cells` by ID, or `others`."""
    lines, is_first = [f"# global.columns = {header}"] if header else [], True
    for line in TREES.splitlines():
        if line[:1].isdigit():
            row = line.split()[:tree_columns]
            added = first if is_first else cells.get(row[0], others)
            line = "\t".join([*row, *added.split(" ")]).replace("+", " ")
        is_first &= bool(line)
        lines.append(line)
    return "\n".join(lines) + "\n"


TREEBANK = layout("_ _", "_ _", {})
LISTED = {"2": "want.01 A0:1|A1:3", "3": "leave.01 A0:1|AM-DIR:6"}
LABELS = layout(
    "_ _ _",
    "_ _ _",
    {number: f"{cells} _" for number, cells in LISTED.items()},
    "ID UP:PRED UP:ARGHEADS UP:ARGSPANS",
    tree_columns=1,
)
LAYOUTS = {
    "english": layout(
        "0:root _ _ ",
        "_ _ _ _ _",
        {
            "1": "_ _ _ ARG0 ARG0",
            "2": "_ _ want.01 V _",
            "2.1": "_ CopyOf=2  ",
            "3": "_ _ leave.01 ARG1 V",
            "6": "_ _ _ _ ARGM-DIR",
        },
    ),
    "others": layout(
        "_ _",
        "_ _ _ _",
        {"1": "_ _ A0 A0", "2": "Y want.01 _ _", "3": "Y leave.01 A1 _", "6": "_ _ _ AM-DIR"},
    ),
    "finnish": layout(
        "_ _",
        "_ _",
        {
            "1": "2:PBArg_0|3:PBArg_0|3:nsubj _",
            "2": "_ PBSENSE=want.01",
            "3": "2:PBArg_1 PBSENSE=leave.01|SpaceAfter=No",
            "6": "3:PBArgM_dir _",
        },
    ),
    "gold": layout("_ _", "_ _", LISTED, f"{TREE_COLUMNS} GOLD:PRED GOLD:ARGHEADS"),
    "merged": layout(
        "_ _ _ _ _",
        "_ _ _ _ _",
        {number: f"_ _ {cells} _" for number, cells in LISTED.items()},
        f"{TREE_COLUMNS} DEPS MISC UP:PRED UP:ARGHEADS UP:ARGSPANS",
    ),
}
SOURCE = "# source_sent_id = conllu http://hdl.handle.net/11234/1-4611 UD_X-Y/x_y-ud-dev.conllu s\n"


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return str(path)


def frames(record):
    words = record["words"]
    return [
        (frame["sense"], frame["lemma"], [(s["role"], words[s["start"]]) for s in frame["spans"]])
        for frame in record["frames"]
    ]


def assert_right(records):
    assert [frames(record) for record in records] == [[], FRAMES]
    assert [record["heads"] for record in records] == [[0], [2, 0, 2, 6, 6, 3]]
    assert {record["argument_kind"] for record in records} == {"heads"}


@pytest.mark.parametrize("name", ["a.conllu", "a.conllu.gz", "a.txt", "a.conll"])
@pytest.mark.parametrize("kind", LAYOUTS)
def test_each_layout_is_told_by_its_cells(tmp_path, kind, name):
    text = LAYOUTS[kind]
    for form in (text, "\ufeff" + text.replace("\t\n", "\n").replace("\n", "\r\n")):
        path = write(tmp_path / name, form)
        assert_right(list(read_records(path)))
        assert_right([record for _, record in read_sentences(path)])


def test_plain_conllu_stays_unlabelled(tmp_path):
    records = list(read_records(write(tmp_path / "a.conllu", TREEBANK)))
    assert [record.keys() & {"frames", "argument_kind"} for record in records] == [set(), set()]


def test_a_first_row_with_many_empty_cells_is_not_taken_for_conll2009(tmp_path):
    rows = ["1 Ja ja X _ _ 0 root _ _ _ _ _"]
    rows += [f"{number} geht gehen VERB _ _ 1 conj Y go.01 _ _ _" for number in (2, 3, 4)]
    (record,) = read_records(write(tmp_path / "a.txt", "\n".join(rows).replace(" ", "\t")))
    assert [frame["sense"] for frame in record["frames"]] == ["go.01"] * 3


def test_a_sentence_that_nobody_labelled_is_skipped_and_named(tmp_path, caplog):
    text = "# propbank = no-up\n# newdoc id = d\n1\tHi\thi\tX\t_\t_\t0\troot\t_\t_\t\t\n\n"
    records = list(read_records(write(tmp_path / "a.conllu", text + LAYOUTS["english"])))
    assert_right(records)
    assert records[0]["document"] == "d"
    assert "1 sentence(s) that nobody labelled" in caplog.text and "line 3" in caplog.text


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ("x-up-dev.conllup", "x-ud-dev.conllu"),
        ("x-up-dev.conllup.gz", "x-ud-dev.conllu.gz"),
        ("Dev.conllup", "Dev.conllu"),
    ],
)
def test_labels_are_joined_to_the_treebank_beside_them(tmp_path, labels, words, capsys):
    labels, words = write(tmp_path / labels, LABELS), write(tmp_path / words, TREEBANK)
    assert_right(list(read_records(labels)))
    assert_right(list(read_records(tmp_path)))
    assert_right([record for _, record in read_sentences(str(tmp_path))])
    assert main(["convert", labels, "--output", words]) != 0
    assert "input" in capsys.readouterr().err


def test_the_published_labels_name_their_treebank_and_lose_the_shifted_sentences(tmp_path, caplog):
    write(tmp_path / "UD_X-Y" / "x_y-ud-dev.conllu", TREEBANK)
    labels = LABELS.replace("# sent_id", SOURCE + "# sent_id")
    path = tmp_path / "UP_X-Y" / "mine.conllup"
    assert_right(list(read_records(write(path, labels.replace("2.1\t_\t_\t_\n", "")))))
    assert [record["id"] for record in read_records(write(path, labels))] == ["s1"]
    assert "1 sentence(s) with an empty node" in caplog.text


@given(st.permutations(range(6)), st.integers(1, 6))
def test_sentences_are_paired_by_id_in_any_order(tmp_path_factory, order, count):
    folder = tmp_path_factory.mktemp("pair")
    trees = (f"# sent_id = {n}\n1\tw{n}\t_\t_\t_\t_\t0\troot\t_\t_\n\n" for n in range(6))
    write(folder / "a.conllu", "".join(trees))
    labels = (f"# sent_id = {n}\n1\tgo.0{n}\t_\t_\n\n" for n in order[:count])
    path = write(folder / "a.conllup", LABELS.splitlines(True)[0] + "".join(labels))
    assert [(record["words"], record["frames"][0]["sense"]) for record in read_records(path)] == [
        ([f"w{n}"], f"go.0{n}") for n in order[:count]
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= s2", "= s9", "line 6: .*x-ud.conllu has no sentence 's9'"),
        ("6\t_\t_\t_\n", "", "line 6: sentence 's2' has 5 words here, but 6 at .*line 5"),
        ("\n4\t_\t_\t_", "", "expected word number 4"),
        ("# sent_id = s2\n", "", "has no `# sent_id`"),
        ("# global.columns", "# columns", "must begin by naming its columns"),
        ("want.01\t", "", "line 7: expected 4 columns, but found 3"),
    ],
)
def test_labels_that_do_not_fit_the_treebank_are_refused(tmp_path, old, new, message):
    write(tmp_path / "x-ud.conllu", TREEBANK)
    with pytest.raises(InputError, match=message):
        list(read_records(write(tmp_path / "x-up.conllup", LABELS.replace(old, new))))


def test_labels_without_their_treebank_say_which_file_is_missing(tmp_path):
    with pytest.raises(InputError, match=r"no words. Put the treebank's x-ud-dev\.conllu beside"):
        list(read_records(write(tmp_path / "x-up-dev.conllup", LABELS)))


@pytest.mark.parametrize(
    ("kind", "old", "new", "warning", "arguments"),
    [
        ("gold", "want.01", "", "1 predicate(s) without a roleset", 2),
        ("gold", "want.01\tA0:1|A1:3", "\t", "1 predicate(s) without a roleset", 2),
        ("gold", "want.01", "want", "1 roleset(s) without a number", 4),
        ("gold", "A1:3", "A1:|A2:9|let.01", "3 argument(s) that name no word", 3),
        ("gold", "AM-DIR", "DIR-AM", "1 role(s) that PropBank lacks", 4),
        ("gold", "A1:3", "A1:1", "1 predicate(s) that list one word twice", 4),
        ("gold", "3\tobl", "5\tobl", "1 tree(s) with a cycle", 4),
        ("finnish", "3:PBArgM", "4:PBArgM", "1 argument(s) of a word without a sense", 3),
    ],
)
def test_a_flaw_is_counted_and_named(tmp_path, caplog, kind, old, new, warning, arguments):
    _, record = read_records(write(tmp_path / "a.conllu", LAYOUTS[kind].replace(old, new)))
    assert sum(role != "V" for *_, spans in frames(record) for role, _ in spans) == arguments
    (message,) = caplog.messages
    assert message.startswith(warning) and "a.conllu, line" in message


def test_a_lost_roleset_is_refused_because_the_columns_would_shift(tmp_path):
    with pytest.raises(InputError, match=r"1 predicate\(s\) with a sense but 2 argument"):
        list(read_records(write(tmp_path / "a.conllu", LAYOUTS["english"].replace("want.01", "_"))))
