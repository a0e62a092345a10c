"""The join of EWT's two halves, and their download from a local server."""

import hashlib
import logging

import pytest

from corpus_samples import CONLLU, HEADS, PROPBANK, RECORDS, counts, labels, only
from public_corpora import pack, serve
from sgsrl.core.errors import InputError
from sgsrl.data.corpora import ewt
from sgsrl.data.corpora.public import public_files
from sgsrl.data.sources import read_records

TREEBANK = "en_ewt-ud-dev.conllu"
SKELETONS = {
    "whole": PROPBANK,
    "short": PROPBANK.rpartition("\n\na.xml 2")[0],
    "uneven": PROPBANK.replace("a.xml 0 5 . . *)) - - * *\n", ""),
}


def archive(skeletons, extra=""):
    members = {f"data/google/ewt/web/00/{n}.xml.gold_skel": text for n, text in skeletons.items()}
    return pack({"README": extra} | members)


@pytest.fixture
def server(monkeypatch):
    """A server of a four-document corpus, to which the URLs and checksums are pointed."""
    treebank = "".join(CONLLU.replace("first", f"web-{name}") for name in [*SKELETONS, "absent"])
    skeletons = {f"web-{name}": text.encode() for name, text in SKELETONS.items()}
    files = {TREEBANK: treebank.encode(), ewt.PROPBANK_ARCHIVE: archive(SKELETONS)}
    with serve(files, monkeypatch) as server:
        for name in ("UD_URL", "PROPBANK_URL"):
            monkeypatch.setattr(ewt, name, server.url)
        monkeypatch.setitem(ewt.UD_SHA256, "dev", hashlib.sha256(treebank.encode()).hexdigest())
        monkeypatch.setattr(ewt, "PROPBANK_SHA256", ewt.skeletons_sha256(skeletons))
        yield server


def test_the_join_skips_what_does_not_line_up_and_says_so(server, tmp_path, caplog):
    caplog.set_level(logging.INFO, "sgsrl")
    records = ewt.read_ewt("dev", tmp_path)
    assert [frame.pop("pos") for record in records for frame in record["frames"]] == ["VERB"] * 4
    assert only(records) == RECORDS + RECORDS[1:]
    assert [record["heads"] for record in records] == HEADS + HEADS[1:]
    assert records[3]["paragraph_start"]
    for reason in ("PropBank lacks", "sentence counts differ", "word counts differ"):
        assert reason in caplog.text


def test_only_missing_files_are_downloaded(server, tmp_path):
    folder = tmp_path / "new"
    first = ewt.read_ewt("dev", folder)
    (folder / TREEBANK).unlink()
    assert ewt.read_ewt("dev", folder) == first
    assert server.requests == [TREEBANK, ewt.PROPBANK_ARCHIVE, TREEBANK]


def test_the_default_folder_is_in_the_hugging_face_cache(server, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    ewt.read_ewt("dev")
    assert (tmp_path / "sgsrl" / "ewt" / TREEBANK).is_file()


@pytest.mark.parametrize("says_length", [True, False])
@pytest.mark.parametrize("name", [TREEBANK, ewt.PROPBANK_ARCHIVE])
def test_a_cut_off_download_leaves_nothing_and_a_repeat_works(server, tmp_path, name, says_length):
    server.cuts, server.says_length = {name: 100}, says_length
    with pytest.raises(InputError, match="Run the command again"):
        ewt.read_ewt("dev", tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {TREEBANK} - {name}
    server.cuts = {}
    assert len(ewt.read_ewt("dev", tmp_path)) == 5


def test_a_dropped_connection_is_tried_again(server, tmp_path):
    server.cuts = {TREEBANK: 2}
    assert len(ewt.read_ewt("dev", tmp_path)) == 5
    assert server.requests.count(TREEBANK) == 3


def test_the_hub_token_is_not_sent(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    ewt.read_ewt("dev", tmp_path)
    assert len(server.headers) == 2
    assert not any("hf_made_up" in str(headers) for headers in server.headers)


@pytest.mark.parametrize("given", ["corpora", "corpora/ewt", "corpora/masc"])
def test_files_are_found_in_the_folder_below_it_or_beside_it(server, tmp_path, given):
    first = ewt.read_ewt("dev", tmp_path / "corpora" / "ewt")
    assert ewt.read_ewt("dev", tmp_path / given) == first
    assert len(server.requests) == 2
    assert {path.parent.name for path in public_files("ewt:dev", tmp_path / given)} == {"ewt"}


def test_the_archive_is_checked_by_its_skeletons_and_not_its_bytes(server, tmp_path):
    server.files[ewt.PROPBANK_ARCHIVE] = archive(SKELETONS | {"whole": PROPBANK.lower()})
    with pytest.raises(InputError, match="not the pinned version"):
        ewt.read_ewt("dev", tmp_path)
    server.files[ewt.PROPBANK_ARCHIVE] = archive(dict(reversed(SKELETONS.items())), "other")
    assert len(ewt.read_ewt("dev", tmp_path)) == 5


@pytest.mark.parametrize("name", [TREEBANK, ewt.PROPBANK_ARCHIVE])
def test_a_changed_local_file_is_refused_and_kept(server, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name}: the file is damaged"):
        ewt.read_ewt("dev", tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_a_failed_request_says_where_the_file_belongs(server, tmp_path):
    del server.files[TREEBANK]
    with pytest.raises(
        InputError, match=f"could not download .*404.* save that file as .*{TREEBANK}"
    ):
        ewt.read_ewt("dev", tmp_path)


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        ("train", (12_515, 204_096, 40_391, 81_360)),
        ("dev", (1_940, 24_646, 4_913, 9_506)),
        ("test", (2_058, 24_944, 4_795, 9_337)),
    ],
)
def test_the_real_corpus_has_the_known_counts(shared, split, expected):
    records = list(read_records(f"ewt:{split}", data_dir=shared / "ewt", trees="thesis"))
    assert counts(records) == expected
    assert all(record["heads"].count(0) == 1 and record["text"] for record in records)


def test_dev_has_the_labels_of_the_official_scorers_gold_file(shared):
    gold = read_records(shared / "scoring" / "ewt-dev.gold.props")
    assert labels(ewt.read_ewt("dev", shared / "ewt")) == labels(gold)


def test_frames_have_the_lemma_with_its_particle_and_the_tag(shared):
    found = {
        (record["words"][frame["predicate"]], frame["sense"], frame.get("lemma"), frame.get("pos"))
        for record in ewt.read_ewt("dev", shared)
        for frame in record["frames"]
    }
    assert {
        ("was", "be.01", "be", "AUX"),
        ("agreement", "agree.01", "agreement", "NOUN"),
        ("locked", "lock_up.04", "lock up", "VERB"),
        ("better", "good.02", "good", "ADJ"),
    } <= found
    assert {pos for *_, pos in found} == {"VERB", "AUX", "NOUN", "ADJ", None}
