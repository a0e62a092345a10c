"""Sources as people save, name, arrange and damage them."""

import gzip
import io
import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_samples import CONLL2012, FILES, PROPBANK, RECORDS, labels, only, read_text
from sgsrl.core.errors import InputError
from sgsrl.data.allennlp import to_allennlp
from sgsrl.data.sources import read_located, read_records
from sgsrl.records_sgsrl import check_record

SAVED = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no last newline": str.rstrip,
    "blank lines": lambda text: "\n" + text.replace("\n\n", "\n \t\n\n") + "\n\n",
    "comments": lambda text: "# my notes\n" + text.replace("\n", "\n# checked by Jo\n", 1),
    "tabs": lambda text: re.sub(
        r"(?m)^(?!#b|#e|# [nst]).+", lambda m: m[0].replace(" ", "\t"), text
    ),
    "aligned": lambda text: re.sub(
        r"(?m)^(?!# t).+", lambda m: f" {m[0]} ".replace(" ", "  "), text
    ),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them_read_as_clean_ones(tmp_path, name, way):
    clean = read_text(tmp_path, name, FILES[name])
    assert read_text(tmp_path, name, SAVED[way](FILES[name])) == clean


@pytest.mark.parametrize("name", FILES)
def test_the_name_may_be_gzipped_upper_case_or_unknown(tmp_path, name):
    text = FILES[name].encode()
    clean = labels(read_text(tmp_path, name, text))
    assert labels(read_text(tmp_path, f"{name}.gz".upper(), gzip.compress(text))) == clean
    assert labels(read_text(tmp_path, "a.txt", text)) == clean
    assert labels(read_text(tmp_path, "a.conll", b"# a comment\n" + text)) == clean


def test_standard_input_is_jsonl_and_stays_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES["a.jsonl"].encode())))
    assert list(read_located("-"))[2] == ("standard input, line 3", RECORDS[2])
    assert not sys.stdin.closed


def test_records_come_before_the_file_is_read_to_its_end(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(b'{"words": ["a"]}\n\xff\n')
    assert next(read_records(tmp_path / "a.jsonl")) == {"words": ["a"]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b"", "no records"),
        ("a.props", b"\n# nothing\n", "no records"),
        ("a.txt", b"", "no records"),
        ("a.txt", b"Ravi sold the van.\n", "line 1: this is not a corpus"),
        ("a.jsonl", '{"words": ["a"]}\n{"words": ["é"]}'.encode("latin-1"), "line 2: .* not UTF-8"),
        ("a.conllu", FILES["a.conllu"].encode("utf-16"), "line 1: .* not UTF-8"),
        ("a.jsonl", '{"words": ["a"]}'.encode("utf-16-le"), "line 1: .* NUL byte"),
        ("a.jsonl.gz", b"{}", "not gzip"),
        ("a.jsonl.gz", gzip.compress(FILES["a.jsonl"].encode())[:-20], "damaged"),
        ("a.gold_skel", b"a.xml 0 0 [WORD] UH (TOP*) - -\n", r"line 1: .*\[WORD\] placeholders"),
    ],
    ids=range(10),
)
def test_an_unusable_file_gets_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_text(tmp_path, name, content)


def test_a_missing_file_an_empty_folder_and_a_wrong_split_get_their_cause(tmp_path):
    with pytest.raises(InputError, match=r"gone\.jsonl: there is no such file"):
        list(read_records(tmp_path / "gone.jsonl"))
    with pytest.raises(InputError, match="the folder has no corpus files"):
        list(read_records(tmp_path))
    with pytest.raises(InputError, match="splits are train, dev, test"):
        list(read_records("ewt:validation", data_dir=tmp_path))


def test_a_folder_gives_its_gold_files_in_order_and_once(tmp_path):
    for name in ("b/x.v4_gold_conll", "b/x.v4_auto_conll", "b/x.v4_gold_skel", ".c/x.gold_conll"):
        read_text(tmp_path, name, CONLL2012)
    read_text(tmp_path, "a/deep/y.gold_conll", PROPBANK)
    (tmp_path / "README.txt").write_text("Notes")
    (tmp_path / "info.json").write_text("{}")
    records = list(read_records(tmp_path))
    assert only(records) == RECORDS * 2
    assert [record["document"] for record in records] == ["a.xml"] * 3 + ["nw/x"] * 3


def test_a_folder_with_two_forms_of_one_file_is_refused(tmp_path):
    for name in ("a.jsonl", "a.props"):
        read_text(tmp_path, name, FILES[name])
    with pytest.raises(InputError, match="two forms of one corpus"):
        list(read_records(tmp_path))


@pytest.mark.parametrize(
    "names", ["train/a.jsonl test/a.jsonl", "train.jsonl dev.jsonl", "x-dev.jsonl x-test.jsonl"]
)
def test_a_folder_with_several_splits_is_refused(tmp_path, names):
    for name in names.split():
        read_text(tmp_path, name, FILES["a.jsonl"])
    with pytest.raises(InputError, match="several splits"):
        list(read_records(tmp_path))


def test_the_parts_of_one_split_read_together(tmp_path):
    for name in ("train/1.jsonl", "train/test-drive.jsonl", "more.json"):
        read_text(tmp_path, name, FILES["a.jsonl"])
    assert list(read_records(tmp_path)) == RECORDS * 3


def test_reading_imports_no_heavy_library():
    code = (
        "import sys, sgsrl.cli.convert, sgsrl.data.corpora.ewt;"
        "print({'torch', 'transformers', 'datasets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


HUB_SENTENCE = {
    "words": ["Jo", "ran"],
    "parse_tree": "(TOP(S (NNP Jo) (VBD ran)))",
    "predicate_lemmas": [None, "run"],
    "predicate_framenet_ids": [None, "01"],
    "srl_frames": [{"verb": "ran", "frames": ["B-ARG0", "B-V"]}],
}
OBJECTS = [RECORDS[0], to_allennlp(RECORDS[0]), {"document_id": "d", "sentences": [HUB_SENTENCE]}]
DAMAGEABLE = FILES | {"a.json": json.dumps(OBJECTS, indent=1)}


def read_or_refuse(folder, name, text):
    """Give the records, or None once the message is seen to have a file, a line and a cause."""
    try:
        return [check_record(record) for record in read_text(folder, name, text)]
    except InputError as error:
        assert re.search(rf"{name}(, line \d+.*: \S|: .*no records)", str(error))
        return None


@pytest.mark.parametrize("name", DAMAGEABLE)
@given(
    place=st.floats(0, 1),
    removed=st.integers(0, 30),
    inserted=st.lists(st.sampled_from([*b'()*-#_ \t\n0179"[]{},:xV', 0, 0xFF]), max_size=3),
)
def test_damaged_bytes_never_give_a_traceback(folder, name, place, removed, inserted):
    text = DAMAGEABLE[name].encode()
    start = int(place * len(text))
    read_or_refuse(folder, name, text[:start] + bytes(inserted) + text[start + removed :])


@pytest.mark.parametrize("original", OBJECTS, ids=["record", "allennlp", "hub"])
@given(data=st.data())
def test_a_value_of_the_wrong_type_never_gives_a_traceback(folder, original, data):
    value = parent = json.loads(json.dumps(original))
    while True:
        key = data.draw(st.sampled_from([*parent] if type(parent) is dict else range(len(parent))))
        if not isinstance(parent[key], list | dict) or not data.draw(st.integers(0, 3)):
            break
        parent = parent[key]
    parent[key] = data.draw(st.sampled_from([None, True, -1, 1.5, "", "x", [], [[]], {}, [{}]]))
    read_or_refuse(folder, "a.jsonl", json.dumps(value))


@pytest.mark.parametrize("name", ["a.v4_gold_conll", "a.gold_conll", "a.conll05", "a.props"])
def test_a_lost_or_doubled_cell_is_always_refused(folder, name):
    rows = [line.split() for line in FILES[name].splitlines()]
    for number, cells in enumerate(rows):
        if len(cells) < 3 or cells[0] in ("#begin", "#"):
            continue
        for column in range(len(cells)):
            for changed in (
                cells[:column] + cells[column + 1 :],
                cells[: column + 1] + cells[column:],
            ):
                text = "\n".join(map(" ".join, [*rows[:number], changed, *rows[number + 1 :]]))
                assert read_or_refuse(folder, name, text) is None, changed


@pytest.mark.parametrize("name", ["a.v4_gold_conll", "a.gold_conll"])
def test_a_lost_or_doubled_row_is_refused_and_a_comment_changes_nothing(folder, name):
    lines = FILES[name].splitlines()
    for number, line in enumerate(lines):
        lost, doubled = (
            read_or_refuse(
                folder, name, "\n".join(lines[: number + extra] + lines[number + 1 - extra :])
            )
            for extra in (0, 1)
        )
        if line.startswith("#"):
            assert only(lost) == only(doubled) == RECORDS
        elif line:
            assert lost is doubled is None, line
        else:
            assert only(doubled) == RECORDS
