"""Text and corpora are told apart, and read alike from files and standard input."""

import gzip
import io
import sys

import pytest

from sgsrl.inference.reading import read_sentences
from sgsrl.records_sgsrl import InputError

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
    assert len(read(content, input_format="text")[0]["words"]) > 2


@pytest.mark.parametrize("text", ["{{ x }} stays", "[1] Jo left", "# Title\n* item", "1\tJo left"])
def test_text_that_looks_a_little_like_a_corpus_is_text(read, text):
    assert [record["text"] for record in read(text)] == [text]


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
