"""PropBank's frame files."""

import pytest

from public_corpora import pack, serve
from sgsrl.core.errors import InputError
from sgsrl.data.corpora import frame_files as frames
from sgsrl.data.corpora.download import sha256_of

XML = """<!DOCTYPE frameset SYSTEM "frameset.dtd">
<frameset><predicate lemma="zorb_out"><roleset id="zorb_out.01" name="roll
    away">
  <aliases><alias pos="v">zorb_out</alias><alias pos="n"> zorbing </alias></aliases>
  <roles><role n="0" f="pag" descr="roller"><vnrole vncls="51.3-1" vntheta="Agent"/></role>
    <role n="m" f="loc" descr="hill"/>
    <role n="2" descr="ball &amp; rider"/></roles>
  EXAMPLE
</roleset></predicate></frameset>"""
ROLESETS = {
    "zorb_out.01": (
        ("roll away", {0: ("PAG", "roller"), 2: ("", "ball & rider")}),
        (("zorb_out", "v"), ("zorbing", "n")),
        ((0, "51.3-1", "agent"),),
    )
}


@pytest.fixture
def server(monkeypatch):
    with serve({}, monkeypatch) as server:
        monkeypatch.setattr(frames, "FRAMES_URL", f"{server.url}/v3.1.tar.gz")
        monkeypatch.setattr(frames, "FRAMES_SHA256", sha256_of(ROLESETS))
        yield server


@pytest.mark.parametrize("example", ["", '<example><arg n="3">downhill</arg></example>'])
def test_rolesets_are_read_and_checked_without_their_examples(server, tmp_path, example):
    members = {"frames/zorb.xml": XML.replace("EXAMPLE", example), "frames/frameset.dtd": "<!"}
    server.files["v3.1.tar.gz"] = pack(members)
    assert frames.read_rolesets(tmp_path) == ROLESETS


@pytest.mark.parametrize("xml", [XML.replace("roller", "rider"), XML[:-5]])
def test_other_frame_files_are_refused(server, tmp_path, xml):
    server.files["v3.1.tar.gz"] = pack({"frames/zorb.xml": xml})
    with pytest.raises(InputError, match="not the pinned version"):
        frames.read_rolesets(tmp_path)
    assert not list(tmp_path.iterdir())
