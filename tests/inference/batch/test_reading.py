"""Text and corpora are told apart, and read alike from files and standard input."""

import gzip
import io
import sys

import pytest

from sgsrl.core.errors import InputError
from sgsrl.inference.batch.reading import read_sentences

TEXT = "Zoë cooked.\n\nSam washed\nup.\n"
CORPORA = [
    '{"words": ["Mia", "left"]}\n',
    '\ufeff\n[\n  {\n    "words": ["Mia", "left"]\n  }\n]',
    "# text = Mia left\n1\tMia\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\tleft\t_\t_\t_\t_\t0\troot\t_\t_\n",
    "Mia NNP (S1(S(NP*) * - - (A0*)\r\nleft VBD (VP*))) * 01 leave (V*)\r\n",
]


@pytest.fixture(params=["file", "standard input"])
def read(request, tmp_path, monkeypatch):
    def read(content, **options):
        data = content if isinstance(content, bytes) else content.encode()
        source = tmp_path / "input.txt"
        source.write_bytes(data)
        if request.param != "file":
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
            source = "-"
        return [record for _, record in read_sentences(str(source), **options)]

    return read


@pytest.mark.parametrize(
    "content", [TEXT, "\ufeff" + TEXT, TEXT.replace("\n", "\r\n"), TEXT + "\n\n", TEXT.rstrip()]
)
def test_text_reads_the_same_however_it_was_saved(read, content):
    records = read(content)
    assert [r["words"] for r in records] == [["Zoë", "cooked", "."], ["Sam", "washed", "up", "."]]
    original = content.removeprefix("\ufeff")
    assert all(original[r["char_start"] : r["char_end"]] == r["text"] for r in records)


def test_lines_are_documents_whose_offsets_index_the_whole_input(read):
    records = read("Jo cooked\r\n\r\nSam left. Mia came\r\n", lines=True)
    found = [(r["line"], r["char_start"], r["text"]) for r in records]
    assert found == [(1, 0, "Jo cooked"), (3, 13, "Sam left."), (3, 23, "Mia came")]


@pytest.mark.parametrize("content", CORPORA)
def test_a_corpus_is_known_by_its_content(read, content):
    assert [record["words"] for record in read(content)] == [["Mia", "left"]]
    assert sum(len(record["words"]) for record in read(content, input_format="text")) > 2


@pytest.mark.parametrize(
    "text",
    [
        *("{{ x }} stays", "[1] Jo left", "# Title\n* item", "1\tJo left", '{"Hello," she said.}'),
        *("She got top marks (A*) in maths.", "She got marks (A*) in maths.", '["Hi", she said]'),
        *("In 2019 12 of the 30 pupils got (A*) in maths.", "Hello (world)"),
    ],
)
def test_text_that_looks_a_little_like_a_corpus_is_text(read, text):
    found = read(text)
    assert found and found == read(text, input_format="text")


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ('{"id": 7, "text": "Mia left"}\n{"id": 8}\n{"id": 9, "text": "Jo came"}', [7, 9]),
        ('{"sentence": "Mia left"}\n{"sentence": "Jo came"}', [None, None]),
        (
            '[{"id": "a", "Text": "Mia left", "words": 2}, {"id": "b", "Text": "Jo came"}]',
            ["a", "b"],
        ),
        ('["Mia left", "Jo came"]', [None, None]),
        ('[\n "Mia left",\n "Jo came"\n]', [None, None]),
    ],
)
def test_json_texts_are_labelled_with_their_other_keys(read, content, ids):
    found = read(content)
    assert [record["words"] for record in found] == [["Mia", "left"], ["Jo", "came"]]
    assert [record.get("id") for record in found] == ids


def test_a_text_column_makes_any_source_a_table(read):
    for content in ('{"id": "1", "body": "Mia left"}', "id\tbody\n1\tMia left"):
        (record,) = read(content, text_column="body")
        assert (record["id"], record["text"]) == ("1", "Mia left")
    with pytest.raises(InputError, match=r"line 1: .* has 'id', 'body'\. .*--text_column"):
        read('{"id": "1", "body": "Mia left"}')


@pytest.mark.parametrize("options", [{"lines": True}, {"encoding": "cp1252"}])
def test_a_flag_that_a_corpus_would_ignore_is_refused(read, options):
    with pytest.raises(InputError, match="does not apply"):
        read(CORPORA[2], **options)


def test_conllu_gives_the_kind_of_tree_that_is_asked_for(read):
    rows = "1\tat\t_\tADP\t_\t_\t2\tcase\t_\t_\n2\thome\t_\tNOUN\t_\t_\t0\troot\t_\t_\n"
    assert [read(rows, trees=trees)[0]["heads"] for trees in ("ud", "thesis")] == [[2, 0], [0, 1]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("fine\nZoë".encode("latin-1"), "not UTF-8"),
        ('{"words": ["a"]}\n{"words": []}', "empty"),
        (CORPORA[2].removeprefix("# text = Mia left\n").replace("\t0\t", "\tx\t"), ""),
    ],
)
def test_a_fault_names_the_source_and_the_line(read, content, cause):
    with pytest.raises(InputError, match=rf"^(standard input|.*input\.txt), line 2: .*{cause}"):
        read(content)


def test_gzipped_text_names_its_file(tmp_path):
    path = tmp_path / "notes.txt.gz"
    path.write_bytes(gzip.compress(TEXT.encode()))
    assert [record["document"] for _, record in read_sentences(str(path))] == [str(path)] * 2
