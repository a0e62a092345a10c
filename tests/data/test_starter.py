"""The starter corpus is well formed, and says who labelled it."""

import json
from importlib.resources import files

import pytest

from sgsrl.core.tags import is_core_role
from sgsrl.evaluation.violations import span_agrees
from sgsrl.records_sgsrl import check_record

STARTER = files("sgsrl.data") / "starter"


def read_part(name):
    lines = (STARTER / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture(scope="module", params=["train", "dev"])
def records(request):
    return read_part(request.param)


def test_records_are_valid(records):
    assert records
    for record in records:
        check_record(record)


def test_each_sentence_has_one_root(records):
    for record in records:
        assert record["heads"].count(0) == 1, record["id"]


def test_each_frame_has_a_sense_and_one_v_at_its_predicate(records):
    for record in records:
        for frame in record["frames"]:
            starts = [span["start"] for span in frame["spans"] if span["role"] == "V"]
            assert frame["sense"], record["id"]
            assert starts == [frame["predicate"]], record["id"]


def test_no_frame_has_a_core_role_twice(records):
    for record in records:
        for frame in record["frames"]:
            core = [span["role"] for span in frame["spans"] if is_core_role(span["role"])]
            assert len(core) == len(set(core)), record["id"]


def test_arguments_agree_with_the_heads(records):
    for record in records:
        for frame in record["frames"]:
            for span in frame["spans"]:
                if span["role"] != "V":
                    assert span_agrees(record, span["start"], span["end"], "heads"), record["id"]


def test_no_sentence_or_id_repeats_within_or_across_the_parts():
    both = read_part("train") + read_part("dev")
    assert len({" ".join(record["words"]).lower() for record in both}) == len(both)
    assert len({record["id"] for record in both}) == len(both)


def test_dev_has_documents_of_its_own():
    train = {record["document"] for record in read_part("train")}
    assert train.isdisjoint(record["document"] for record in read_part("dev"))


def test_records_are_marked_model_labelled(records):
    assert {record["labelled_by"] for record in records} == {"model"}


def test_readme_says_model_labelled():
    assert "model-labelled" in (STARTER / "README.md").read_text(encoding="utf-8")
