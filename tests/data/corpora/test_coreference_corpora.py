"""GUM, LitBank, GAP and Re-DocRED: their downloads, their words and their mentions."""

from dataclasses import replace

import pytest

from public_corpora import pack, serve
from sgsrl.core.entities.mentions import mention_span
from sgsrl.core.errors import InputError
from sgsrl.core.syntax import ParsedSentence
from sgsrl.data.corpora import coreference, repositories
from sgsrl.data.corpora.download import sha256_of
from sgsrl.data.corpora.public import public_files, read_public
from sgsrl.data.sources import read_records

GAP_HEADER = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL"
PASSAGE = "``Hi,'' Ann Lee told Mia-Jo. Then she left."


@pytest.fixture
def publish(monkeypatch):
    """Serve some files as a corpus's repository, and pin them."""
    with serve({}, monkeypatch) as server:
        monkeypatch.setattr(repositories, "GITHUB_URL", server.url)
        monkeypatch.setattr(repositories, "RAW_URL", f"{server.url}/raw")

        def publish(name, files):
            real = getattr(coreference, name)
            pinned = replace(real, sha256=sha256_of(dict(sorted(files.items()))))
            monkeypatch.setattr(coreference, name, pinned)
            if real.list_paths is None:
                archive = pack(files | {"README.md": "This is not needed."})
                server.files[f"{real.name}/archive/{real.commit}.tar.gz"] = archive
            for path, text in files.items():
                server.files[f"raw/{real.name}/{real.commit}/{path}"] = text.encode()
            return server

        yield publish


def phrases(records):
    return [
        (" ".join(record["words"][mention["start"] : mention["end"]]), mention["entity"])
        for record in records
        for mention in record["mentions"]
    ]


def gum_files():
    splits = "## dev\n* GUM_news_a\n* GUM_fiction_b\n## test2\n## train\n* GUM_court_carpet\n"
    header = "# newdoc id = GUM_news_a\n# global.Entity = GRP-etype\n# sent_id = a-1\n"
    row = "1\tRex\t_\tPROPN\t_\t_\t0\troot\t_\tEntity=(1-animal)\n"
    return {"splits.md": splits, "dep/GUM_news_a.conllu": header + row}


def test_only_gums_open_documents_are_downloaded_and_only_once(publish, tmp_path):
    server = publish("GUM", gum_files())
    (record,) = read_public("gum:dev", tmp_path)
    assert record["mentions"] == [
        {"start": 0, "end": 1, "entity": 0, "head": 0, "type": "other", "form": "name"}
    ]
    assert set(server.requests) == set(server.files)
    server.files.clear()
    assert read_public("gum:dev", tmp_path) == [record]
    assert public_files("gum:dev", tmp_path) == list(tmp_path.iterdir())


@pytest.mark.parametrize("content", [None, b"Another text."])
def test_a_missing_or_changed_file_leaves_nothing_behind(publish, tmp_path, content):
    server = publish("GUM", gum_files())
    path = next(path for path in server.files if path.endswith(".conllu"))
    del server.files[path]
    server.files |= {path: content} if content else {}
    with pytest.raises(InputError, match="not the pinned" if content else "could not download"):
        read_public("gum:dev", tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kept", [0, 20, 100])
def test_a_damaged_archive_is_named(publish, tmp_path, kept):
    publish("GUM", gum_files())
    read_public("gum:dev", tmp_path)
    (archive,) = tmp_path.iterdir()
    archive.write_bytes(archive.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"gum-72ce5ac\.tar\.xz: the file is damaged"):
        read_public("gum:dev", tmp_path)


def test_litbank_gets_our_words_and_links_a_predicative(publish, tmp_path):
    annotations = [
        "MENTION T1 0 0 0 0 Ann PER PROP",
        "MENTION T2 0 6 0 7 a_saloon-keeper PER NOM",
        "MENTION T3 1 0 1 0 Her PER PRON",
        "MENTION T4 1 0 1 1 Her_cart VEH NOM",
        "COP T2 T1",
        "COREF T1 Ann-0",
        "COREF T3 Ann-0",
        "COREF T4 cart-1",
    ]
    text = "Ann was n't _ just _ a saloon-keeper .\nHer cart 's here\n"
    labels = "\n".join(annotations).replace(" ", "\t")
    publish("LITBANK", {"coref/tsv/a.ann": labels, "quotations/tsv/a.txt": text})
    records = read_public("litbank:dev", tmp_path)
    assert [" ".join(record["words"]) for record in records] == [
        "Ann was n't just a saloon - keeper .",
        "Her cart 's here",
    ]
    assert phrases(records) == [("Ann", 0), ("a saloon - keeper", 0), ("Her cart", 1), ("Her", 0)]
    assert [mention["type"] for mention in records[1]["mentions"]] == ["other", "person"]


@pytest.mark.parametrize(
    ("answers", "entity"), [(("TRUE", "FALSE"), 0), (("FALSE", "TRUE"), 1), (("FALSE",) * 2, 2)]
)
def test_gaps_pronoun_joins_the_name_that_it_refers_to(publish, tmp_path, answers, entity):
    row = ["x", PASSAGE, "she", "34", "Ann Lee", "8", answers[0], "Mia-Jo", "21", answers[1], "-"]
    table = "\t".join(GAP_HEADER.split()) + "\n" + "\t".join(row)
    publish("GAP", {f"gap-{part}.tsv": table for part in ("development", "validation", "test")})
    records = read_public("gap:dev", tmp_path)
    assert [record["text"] for record in records] == [
        '"Hi," Ann Lee told Mia-Jo.',
        "Then she left.",
    ]
    assert phrases(records) == [("Ann Lee", 0), ("Mia - Jo", 1), ("she", entity)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("gum:train", (116, 114_549, 32_950)),
        ("gum:dev", (18, 16_241, 4_544)),
        ("litbank:dev", (10, 22_422, 3_105)),
        ("gap:dev", (454, 38_023, 3 * 454)),
        ("re-docred:train", (1_000, 200_648, 26_102)),
    ],
)
def test_the_real_corpora_have_the_known_counts(shared, source, expected):
    records = list(read_records(source, data_dir=shared))
    documents = len({record["document"] for record in records})
    words, mentions = (sum(len(each[key]) for each in records) for key in ("words", "mentions"))
    assert (documents, words, mentions) == expected


def test_most_of_gums_spans_follow_from_their_heads(shared):
    is_same = [
        mention_span(sentence, mention["head"]) == range(mention["start"], mention["end"])
        for sentence in map(ParsedSentence, read_public("gum:dev", shared))
        for mention in sentence.record["mentions"]
    ]
    assert sum(is_same) / len(is_same) > 0.91
