"""Text comes in pieces, so that no file decides how much memory is used."""

import gzip
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.errors import InputError
from sgsrl.data import text_files as files
from sgsrl.data.columns import blocks as columns
from sgsrl.data.jsonl import read_values
from sgsrl.data.sources import read_records
from sgsrl.data.text_files import read_lines, read_pieces
from sgsrl.inference.batch.reading import read_sentences

TEXTS = st.text(st.sampled_from('a"\\\n],🙂'))
SCALARS = st.sampled_from([None, False, -1.5e-30, 12345]) | TEXTS
OBJECTS = st.dictionaries(TEXTS, SCALARS | st.lists(SCALARS, max_size=3), max_size=3)


def test_line_endings_can_be_kept(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffZoë\r\nran".encode())
    assert list(read_lines(tmp_path / "a.txt")) == [(1, "Zoë"), (2, "ran")]
    assert list(read_pieces(tmp_path / "a.txt", newline="")) == [(1, "Zoë\r\n"), (2, "ran")]


@pytest.mark.parametrize("size", range(1, 6))
def test_lines_keep_their_numbers_wherever_pieces_end(tmp_path, monkeypatch, size):
    monkeypatch.setattr(files, "PIECE_CHARACTERS", size)
    (tmp_path / "a.txt").write_bytes(b"abc\r\n\r\nd\re\n")
    lines = dict.fromkeys(range(1, 5), "")
    for number, piece in read_pieces(tmp_path / "a.txt", newline=""):
        lines[number] += piece
    assert list(lines.values()) == ["abc\r\n", "\r\n", "d\r", "e\n"]


def write_bomb(path, start, filler):
    """Write a small gzip that holds a gigabyte."""
    path.write_bytes(gzip.compress(start) + gzip.compress(filler * (2**20 // len(filler))) * 1024)


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(files, "MAX_RECORD_CHARACTERS", 200_000)
    monkeypatch.setattr(columns, "MAX_ROWS", 2000)
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.parametrize("lines", [False, True])
def test_text_on_one_huge_line_streams(tmp_path, little_memory, lines):
    write_bomb(tmp_path / "a.txt.gz", b"", b"Mia left early. ")
    _, record = next(read_sentences(str(tmp_path / "a.txt.gz"), lines=lines))
    assert record["text"] == "Mia left early."


def test_a_huge_json_list_is_refused_with_the_way_on(tmp_path, little_memory, monkeypatch):
    monkeypatch.setattr("sgsrl.data.jsonl.MAX_DOCUMENT_BYTES", 1_000_000)
    write_bomb(tmp_path / "a.json.gz", b"[", b'{"words":["a"]},')
    with pytest.raises(InputError, match="1,000,000 bytes; save it as JSON lines"):
        next(read_records(tmp_path / "a.json.gz"))


@pytest.mark.parametrize(
    ("name", "start", "filler"),
    [
        ("a.jsonl", b'{"words": ["', b"a"),
        ("a.conllu", b"", b"a"),
        ("a.props", b"", b"-\n"),
        ("a.csv", b"id,text\n1,", b"a"),
        ("a.csv", b'id,text\n1,"', b"a" * 127 + b"\n"),
    ],
    ids=range(5),
)
def test_a_huge_record_is_refused_at_once(tmp_path, little_memory, name, start, filler):
    write_bomb(tmp_path / f"{name}.gz", start, filler)
    with pytest.raises(InputError, match=r"line \d+: (a record or row may|no sentence has ended)"):
        next(read_sentences(str(tmp_path / f"{name}.gz")))


@given(st.lists(OBJECTS | TEXTS), st.integers(1, 9), st.sampled_from([None, 1]))
def test_a_json_list_reads_the_same_however_it_is_cut(values, size, indent):
    lines = enumerate(json.dumps(values, indent=indent).splitlines(keepends=True), 1)
    pieces = [(n, line[at : at + size]) for n, line in lines for at in range(0, len(line), size)]
    assert [value for _, value in read_values(pieces, "a.json")] == values


def test_a_fault_far_along_a_line_has_its_column(tmp_path):
    good = "[" + '{"words": ["a"]}, ' * 9000 + '{"words" '
    (tmp_path / "a.json").write_text(good + "!}]")
    with pytest.raises(InputError, match=f"line 1: .* at column {len(good) + 1}"):
        list(read_records(tmp_path / "a.json"))
