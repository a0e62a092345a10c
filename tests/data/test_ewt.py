"""The join of EWT's two halves, and their download from a local server."""

import hashlib
import io
import logging
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from corpus_samples import CONLLU, HEADS, PROPBANK, RECORDS, counts, labels, only
from sgsrl.data import ewt
from sgsrl.data.sources import read_records
from sgsrl.records_sgsrl import InputError

TREEBANK = "en_ewt-ud-dev.conllu"
SKELETONS = {
    "whole": PROPBANK,
    "short": PROPBANK.rpartition("\n\na.xml 2")[0],
    "uneven": PROPBANK.replace("a.xml 0 5 . . *)) - - * *\n", ""),
}


def archive(skeletons, extra=b""):
    members = {"top/README": extra} | {
        f"top/data/google/ewt/web/00/{name}.xml.gold_skel": text.encode()
        for name, text in skeletons.items()
    }
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.requests.append(name)
        if name not in self.server.files:
            return self.send_error(404)
        content = self.server.files[name]
        self.send_response(200)
        if self.server.says_length:
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if name == self.server.cuts else content)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    """A server of a four-document corpus, to which the URLs and checksums are pointed."""
    treebank = "".join(CONLLU.replace("first", f"web-{name}") for name in [*SKELETONS, "absent"])
    skeletons = {f"web-{name}": text.encode() for name, text in SKELETONS.items()}
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {TREEBANK: treebank.encode(), ewt.PROPBANK_ARCHIVE: archive(SKELETONS)}
        server.requests, server.cuts, server.says_length = [], None, True
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("UD_URL", "PROPBANK_URL"):
            monkeypatch.setattr(ewt, name, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setitem(ewt.UD_SHA256, "dev", hashlib.sha256(treebank.encode()).hexdigest())
        monkeypatch.setattr(ewt, "PROPBANK_SHA256", ewt.skeletons_sha256(skeletons))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_join_skips_what_does_not_line_up_and_says_so(server, tmp_path, caplog):
    caplog.set_level(logging.INFO, "sgsrl")
    records = ewt.read_ewt("dev", tmp_path)
    assert [frame.pop("pos") for record in records for frame in record["frames"]] == ["VERB"] * 4
    assert only(records) == RECORDS + RECORDS[1:]
    assert [record["heads"] for record in records] == HEADS + HEADS[1:]
    assert records[3]["paragraph_start"]
    for reason in ("PropBank lacks", "sentence counts differ", "word counts differ"):
        assert reason in caplog.text


def test_only_missing_files_are_downloaded_with_progress(server, tmp_path, capsys):
    folder = tmp_path / "new"
    first = ewt.read_ewt("dev", folder)
    assert "100%" in capsys.readouterr().err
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
    server.cuts, server.says_length = name, says_length
    with pytest.raises(InputError, match="cut off"):
        ewt.read_ewt("dev", tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {TREEBANK} - {name}
    server.cuts = None
    assert len(ewt.read_ewt("dev", tmp_path)) == 5


def test_the_archive_is_checked_by_its_skeletons_and_not_its_bytes(server, tmp_path):
    server.files[ewt.PROPBANK_ARCHIVE] = archive(SKELETONS | {"whole": PROPBANK.lower()})
    with pytest.raises(InputError, match="not the pinned version"):
        ewt.read_ewt("dev", tmp_path)
    server.files[ewt.PROPBANK_ARCHIVE] = archive(dict(reversed(SKELETONS.items())), b"other")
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
