"""Spans by character offset: in records, and in Label Studio's export."""

import json
from pathlib import Path

import pytest

from sgsrl.core.errors import InputError
from sgsrl.core.text.language import Language
from sgsrl.data.sources import read_records
from sgsrl.inference.batch.reading import read_sentences

TEXT = "😀 Zoë didn't join the pro-Russian club."


@pytest.fixture
def read(tmp_path):
    def read(value):
        (tmp_path / "in.json").write_text(json.dumps(value))
        return list(read_records(tmp_path / "in.json"))

    return read


def span(role, text, key="", **more):
    start = TEXT.index(text)
    return {"role": role, f"{key}start": start, f"{key}end": start + len(text)} | more


def phrases(record):
    return [
        [
            (span["role"], " ".join(record["words"][span["start"] : span["end"]]))
            for span in f["spans"]
        ]
        for f in record["frames"]
    ]


@pytest.mark.parametrize("key", ["", "char_"])
def test_offsets_become_words(read, key):
    given = [("ARG0", " Zoë "), ("ARGM-NEG", "n't"), ("V", "join"), ("ARG1", "Russian club")]
    (record,) = read({"text": TEXT, "frames": [{"spans": [span(*case, key) for case in given]}]})
    assert phrases(record) == [[(role, text.strip()) for role, text in given]]
    assert record["words"][record["frames"][0]["predicate"]] == "join"


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([span("V", "joi")], "inside the word 'join'"),
        ([span("ARG0", "Zoë")], "needs a span of the role 'V'"),
        ([span("V", "join", end=99)], "not in the text"),
        ([span("V", "oin ") | {"text": "join"}], "code points"),
    ],
)
def test_offsets_that_cannot_be_meant_are_refused(read, spans, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read({"text": TEXT, "frames": [{"spans": spans}]})


def test_a_real_export_of_label_studio_gives_its_submitted_tasks(read):
    tasks = json.loads(Path(__file__).with_name("label_studio_export.json").read_bytes())
    (record,) = read(tasks)
    assert phrases(record) == [
        [("ARG0", "Zoë"), ("V", "sold"), ("ARG1", "the van")],
        [("ARGM-DIS", "😀"), ("ARG0", "Zoë"), ("V", "left")],
    ]
    with pytest.raises(InputError, match="no task has been submitted"):
        read([task | {"annotations": []} for task in tasks])


def test_the_models_language_splits_the_words(tmp_path):
    frames = [{"spans": [{"role": "V", "start": 3, "end": 6}]}]
    (path := tmp_path / "in.json").write_text(
        json.dumps({"text": "Er ist im Haus", "frames": frames})
    )
    ((_, record),) = read_sentences(str(path), language=Language("de"))
    assert record["words"] == ["Er", "ist", "im", "Haus"]
