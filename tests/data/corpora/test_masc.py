"""The join of MASC's words to PropBank's roles."""

import pytest

from corpus_samples import PROPBANK, RECORDS, counts, labels
from public_corpora import pack, serve
from sgsrl.core.errors import InputError
from sgsrl.data.corpora import ewt, masc
from sgsrl.data.corpora.download import sha256_of
from sgsrl.data.corpora.public import public_files, read_public

WORDS = ["-LRB-", *[word for record in RECORDS for word in record["words"]][1:]]
TREES = "".join(f"( (S (NP (-NONE- *PRO*))\n\t(NN {word})))\n" for word in WORDS).encode()


@pytest.fixture
def server(monkeypatch):
    archive = pack({"data/oanc/masc/written/00/letter.gold_skel": PROPBANK})
    with serve({"letter.mrg": TREES, ewt.PROPBANK_ARCHIVE: archive}, monkeypatch) as server:
        monkeypatch.setattr(ewt, "PROPBANK_URL", server.url)
        monkeypatch.setattr(masc, "MASC_URL", server.url)
        documents = {"dev": {"letter": sha256_of([("NN", word) for word in WORDS])}}
        monkeypatch.setattr(masc, "DOCUMENTS", documents)
        sha256 = ewt.skeletons_sha256({"letter": PROPBANK.encode()})
        monkeypatch.setattr(masc, "SKELETONS_SHA256", sha256)
        yield server


def test_the_words_are_downloaded_and_dealt_to_the_skeletons_sentences(server, tmp_path):
    records = read_public("masc:dev", tmp_path)
    assert labels(records) == labels(RECORDS)
    assert [word for record in records for word in record["words"]] == ["(", *WORDS[1:]]
    assert all(record["partial"] for record in records)
    assert set(public_files("masc:dev", tmp_path)) == set(tmp_path.iterdir())


def test_trees_are_checked_by_their_words_and_not_their_layout(server, tmp_path):
    (tmp_path / "letter.mrg").write_bytes(b"\xef\xbb\xbf" + TREES.replace(b"\n", b"\r\n"))
    assert len(read_public("masc:dev", tmp_path)) == len(RECORDS)
    (tmp_path / "letter.mrg").write_bytes(TREES.replace(b"vans", b"cars"))
    with pytest.raises(InputError, match=r"letter\.mrg: the file is damaged"):
        read_public("masc:dev", tmp_path)


def test_there_is_no_training_split():
    with pytest.raises(InputError, match="benchmark only"):
        read_public("masc:train")


@pytest.mark.parametrize(
    ("split", "expected"),
    [("dev", (866, 16_424, 2_261, 5_035)), ("test", (1_199, 31_150, 3_924, 8_591))],
)
def test_the_real_corpus_has_the_known_counts(shared, split, expected):
    assert counts(read_public(f"masc:{split}", shared)) == expected
