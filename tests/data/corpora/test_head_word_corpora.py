"""The named corpora with roles on head words: their counts, and how they are downloaded."""

import gzip
import hashlib
from pathlib import Path

import pytest

from public_corpora import serve
from sgsrl.core.errors import InputError
from sgsrl.core.tags import is_predicate_role
from sgsrl.data.corpora import head_word_corpora
from sgsrl.data.corpora.head_word_corpora import HEAD_WORD_CORPORA, SHA256
from sgsrl.data.corpora.public import public_files, read_public
from sgsrl.data.sources import read_records

FILES = {
    "zh_gsd-up-dev.conllup": "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS\n"
    "# sent_id = a\n1\t_\t_\t_\n2\tgo.02\tA0:1\tA0:1-1\n\n",
    "zh_gsd-ud-dev.conllu": "# sent_id = a\n1\t我\t我\tPRON\t_\t_\t2\tnsubj\t_\t_\n"
    "2\t去\t去\tVERB\t_\t_\t0\troot\t_\t_\n\n",
}


@pytest.mark.parametrize(
    ("source", "language", "counts"),
    [
        # The English files have 28 and 15 more sentences, which nobody labelled.
        ("up-english:dev", "en", (2002 - 28, 4977, 9662)),
        ("up-english:test", "en", (2077 - 15, 4799, 9419)),
        ("finnish-propbank:dev", "fi", (716, 1589, 4136)),
        ("finnish-propbank:test", "fi", (648, 1548, 4098)),
        ("up-vietnamese:test", "vi", (378, 762, 1770)),
        ("up-portuguese:train", "pt", (7018, 11149, 23862)),
        ("up-portuguese:dev", "pt", (1172, 1836, 3930)),
        ("up-portuguese:test", "pt", (1167, 1827, 3905)),
        ("up-chinese:dev", "zh", (500, 675, 976)),
        ("up-chinese:test", "zh", (500, 653, 1022)),
    ],
)
def test_each_corpus_has_its_counts(shared, source, language, counts):
    records = list(read_records(source, data_dir=shared))
    frames = [frame for record in records for frame in record["frames"]]
    roles = [span["role"] for frame in frames for span in frame["spans"]]
    assert (len(records), len(frames), sum(not is_predicate_role(role) for role in roles)) == counts
    assert {(record["language"], record["argument_kind"]) for record in records} == {
        (language, "heads")
    }
    assert len({record["id"] for record in records}) == len(records)
    assert {"ARG0", "ARGM-TMP"} <= set(roles)
    if source.endswith(":test"):  # The same file is recognised without the corpus's name.
        by_file = read_records(public_files(source, shared)[0])
        assert [frame for record in by_file for frame in record["frames"]] == frames


def test_only_three_training_parts_lack_a_checksum():
    unchecked = {
        f"{name}:{split}"
        for name, corpus in HEAD_WORD_CORPORA.items()
        for split in corpus.splits
        for file in corpus.files
        if Path(file.format(split=split)).name not in SHA256
    }
    assert unchecked == {"up-english:train", "up-chinese:train", "finnish-propbank:train"}


@pytest.fixture
def server(monkeypatch):
    files = {name: text.encode() for name, text in FILES.items()}
    for name, content in files.items():
        monkeypatch.setitem(SHA256, name, hashlib.sha256(content).hexdigest())
    files |= {name.replace("dev", "train"): content for name, content in files.items()}
    paths = HEAD_WORD_CORPORA["up-chinese"].files
    urls = [path.format(split=split) for path in paths for split in ("dev", "train")]
    with serve({url: files[Path(url).name] for url in urls}, monkeypatch) as server:
        monkeypatch.setattr(head_word_corpora, "RAW_URL", server.url)
        yield server


@pytest.mark.parametrize("source", ["up-chinese:dev", "up-chinese:train"])
def test_both_files_are_downloaded_once_and_may_then_be_gzipped(server, tmp_path, source):
    (record,) = read_public(source, tmp_path)
    assert record["words"] == ["我", "去"] and record["frames"][0]["spans"][0]["role"] == "ARG0"
    assert set(public_files(source, tmp_path)) == set(tmp_path.iterdir())
    words = public_files(source, tmp_path)[1]
    Path(f"{words}.gz").write_bytes(gzip.compress(words.read_bytes()))
    words.unlink()
    assert read_public(source, tmp_path) == [record] and len(server.requests) == 2


@pytest.mark.parametrize("name", [*FILES, "zh_gsd-up-dev.conllup.gz"])
def test_a_changed_file_is_refused(server, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name}: the file is damaged"):
        read_public("up-chinese:dev", tmp_path)
