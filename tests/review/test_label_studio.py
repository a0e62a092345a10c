"""Tasks for Label Studio, and its export. `.ci/label-studio` tries both in the real editor."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.data.jsonl import write_jsonl
from sgsrl.data.sources import read_records
from support import frame

TEXT = "They're sure we don't sell vans."
WORDS = ["They", "'re", "sure", "we", "do", "n't", "sell", "vans", "."]


@pytest.fixture
def tasks(tmp_path):
    """The blank dev tasks of `'re`, the auxiliary `do` and `sell`."""
    frames = [frame(1, "be.01"), frame(4, "do.01"), frame(6, "sell.01")]
    record = {"text": TEXT, "words": WORDS, "frames": frames, "predicted": [], "review_part": "dev"}
    write_jsonl(drafts := tmp_path / "drafts.jsonl", [record])
    output = tmp_path / "tasks.json"
    assert main(["convert", str(drafts), "--format", "label-studio", "--output", str(output)]) == 0
    return json.loads(output.read_bytes())


@pytest.fixture
def read(tmp_path):
    def read(*tasks):
        (tmp_path / "export.json").write_text(json.dumps(tasks))
        return [
            (f.get("sense"), [(span["role"], span["text"]) for span in f["spans"]])
            for record in read_records(tmp_path / "export.json")
            for f in record["frames"]
        ]

    return read


def submitted(task, *spans, number=1, more=()):
    values = (
        {"start": (at := TEXT.index(text)), "end": at + len(text), "text": text, "labels": [role]}
        for role, text in spans
    )
    result = [*({"type": "labels", "value": value} for value in values), *more]
    return task | {"id": number, "annotations": [{"result": result}]}


def test_the_editor_selects_letters_names_each_span_and_says_what_to_do(tasks, tmp_path):
    config = ElementTree.parse(tmp_path / "tasks.xml")
    text = config.find(".//Text[@name='text']")
    assert (text.get("granularity"), text.get("showLabels")) == ("symbol", "true")
    assert config.find("Header[@value='$instruction']") is not None
    asks = ["Mark every argument" in task["data"]["instruction"] for task in tasks]
    assert asks == [True, False, True]


@pytest.mark.parametrize(
    ("drawn", "meant"),
    [
        ("n't", "n't"),
        ("'t", "n't"),
        ("They", "They"),
        ("They'", "They"),
        ("hey", "They"),
        ("e we don", "we do"),
        (" van", "vans"),
    ],
)
def test_a_drawn_span_becomes_the_words_that_it_mostly_covers(tasks, read, drawn, meant):
    ((_, spans),) = read(submitted(tasks[2], ("V", "sell"), ("ARG0", drawn)))
    assert dict(spans)["ARG0"] == meant


def test_a_blank_dev_task_is_a_label_only_if_it_has_no_arguments(tasks, read, caplog):
    auxiliary, blank = (
        submitted(tasks[1], ("V", "do")),
        submitted(tasks[2], ("V", "sell"), number=9),
    )
    ticked = submitted(tasks[0], ("V", "'re"), more=[{"type": "choices"}])
    assert [sense for sense, _ in read(ticked, auxiliary, blank)] == ["be.01", "do.01"]
    assert "submitted blank: task 9" in caplog.text


def test_all_bad_tasks_are_listed_by_id_predicate_and_words(tasks, read):
    good = ("V", "sell"), ("ARG1", "vans")
    with pytest.raises(InputError, match="these 5 task") as refusal:
        read(
            submitted(tasks[2], *good, ("ARG2", "sell vans"), number=27),
            submitted(tasks[2], *good, number=28),
            submitted(tasks[2], *good, ("ARG0", "we"), number=29),
            submitted(tasks[0], ("ARG1", "They"), number=30),
            submitted(tasks[0], ("V", "'re"), ("V", "sell"), number=31),
            submitted(tasks[0], ("V", "'re"), ("ARG1", "T"), number=32),
        )
    first, *others = str(refusal.value).splitlines()[1:]
    assert first == f"task 27, 'sell' in {TEXT!r}: the spans V 'sell' and ARG2 'sell vans' overlap"
    assert [fault[:7] for fault in others] == [f"task {number}" for number in range(29, 33)]


def test_a_span_or_a_task_that_is_there_twice_counts_once(tasks, read):
    spans = [("V", "sell"), ("ARG1", "vans")]
    twice = submitted(tasks[2], *spans * 2), submitted(tasks[2], ("ARG1", " vans"), spans[0])
    assert read(*twice) == [("sell.01", spans)]


def test_a_moved_predicate_loses_the_drafted_sense(tasks, read):
    assert read(submitted(tasks[2], ("ARG1", "They"), ("V", "sure")))[0][0] is None


def test_a_short_export_is_refused_with_the_right_ones_name(tasks, read, tmp_path):
    for data in tasks[0]["data"], {"text": TEXT, "label": [], "annotation_id": 1}:
        with pytest.raises(InputError, match="Export the project as JSON"):
            read(data | {"id": 1, "roles": []})
    (path := tmp_path / "export.csv").write_text("annotation_id,predicate,roles,sentence\n1,go,,1")
    with pytest.raises(InputError, match="Export the project as JSON"):
        list(read_records(path))


def test_a_real_export_gives_its_submitted_tasks(read):
    tasks = json.loads(Path(__file__).with_name("label_studio_export.json").read_bytes())
    assert [spans for _, spans in read(*tasks)] == [
        [("ARG0", "Zoë"), ("V", "sold"), ("ARG1", "the van")],
        [("ARGM-DIS", "😀"), ("ARG0", "Zoë"), ("V", "left")],
    ]
    with pytest.raises(InputError, match="no task has been submitted"):
        read(*(task | {"annotations": []} for task in tasks))
