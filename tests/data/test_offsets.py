"""Spans by character offset: in records, and in doccano's export."""

import json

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
        ([span("V", "join"), span("ARG1", "join the")], "V 'join' and ARG1 'join the' overlap"),
        ([span("V", "join", end=99)], "not in the text"),
        ([span("V", "oin ") | {"text": "join"}], "code points"),
    ],
)
def test_offsets_that_cannot_be_meant_are_refused(read, spans, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read({"text": TEXT, "frames": [{"spans": spans}]})


SOLD = [[0, 4, "ARG0"], [5, 9, "V"]]
ENTITIES = [{"id": 1, "label": role, "start_offset": s, "end_offset": e} for s, e, role in SOLD]


@pytest.mark.parametrize(
    "labels",
    [
        {"label": SOLD, "Comments": []},
        {"labels": SOLD * 2},
        {"entities": ENTITIES, "relations": [{"id": 1, "from_id": 1, "to_id": 2, "type": "of"}]},
    ],
)
@pytest.mark.parametrize("key", ["text", "data"])
def test_each_form_of_doccanos_export_is_read(read, tmp_path, labels, key):
    (record,) = read({"id": 1, key: "Ravi sold the van.", **labels})
    assert phrases(record) == [[("ARG0", "Ravi"), ("V", "sold")]] and record["partial"]
    assert [record for _, record in read_sentences(str(tmp_path / "in.json"))] == [record]


@pytest.mark.parametrize("width", [1, 2])
def test_doccanos_offsets_may_count_an_emoji_as_one_or_as_two(read, width):
    labels = [[start + width + 1, end + width + 1, role] for start, end, role in SOLD]
    (record,) = read({"text": "😀 Ravi sold the van.", "label": labels})
    assert phrases(record) == [[("ARG0", "Ravi"), ("V", "sold")]]


@pytest.mark.parametrize(
    ("text", "labels", "message"),
    [
        ("Ravi sold and left.", [*SOLD, [14, 18, "V"]], "this one has 2"),
        ("Ravi sold it.", SOLD[:1], "this one has 0"),
        ("Ravi sold it.", ["positive"], "a start, an end and a role"),
        ("😀😀😀 go up", [[7, 9, "V"]], "has an emoji"),
    ],
)
def test_doccanos_labels_that_make_no_one_frame_are_refused(read, text, labels, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read({"text": text, "label": labels})


def test_a_text_with_other_labels_is_still_a_text_to_label(tmp_path):
    value = {"text": "Ravi left. Mia sang.", "label": [[0, 4, "PERSON"]]}
    (path := tmp_path / "in.jsonl").write_text(json.dumps(value))
    assert [record["label"] for _, record in read_sentences(str(path))] == [value["label"]] * 2


def test_the_models_language_splits_the_words(tmp_path):
    frames = [{"spans": [{"role": "V", "start": 3, "end": 6}]}]
    (path := tmp_path / "in.json").write_text(
        json.dumps({"text": "Er ist im Haus", "frames": frames})
    )
    ((_, record),) = read_sentences(str(path), language=Language("de"))
    assert record["words"] == ["Er", "ist", "im", "Haus"]
