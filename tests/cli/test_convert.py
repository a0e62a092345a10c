"""`sgsrl convert`: formats, round trips and heads."""

import argparse
import csv

import pytest

from corpus_samples import CONLLU, FILES, HEADS, PASTED, RECORDS, cut, labels, only
from sgsrl.cli import convert
from sgsrl.core.errors import InputError
from sgsrl.data.jsonl import format_jsonl
from sgsrl.data.sources import read_records


def run(*arguments):
    parser = argparse.ArgumentParser()
    convert.add_arguments(parser)
    convert.run(parser.parse_args([str(argument) for argument in arguments]))


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def dev(shared, tmp_path_factory):
    path = tmp_path_factory.mktemp("ewt") / "dev.jsonl"
    run("ewt:dev", "--data_dir", shared / "ewt", "--output", path)
    records = list(read_records(path))
    for frame in (frame for record in records for frame in record["frames"]):
        for key in ("lemma", "pos"):  # Only JSON holds these.
            frame.pop(key, None)
    return path, records


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        (["out.gold_conll"], ["document", "words", "constituents", "frames"]),
        (
            ["out.gold_conll", "--format", "propbank"],
            ["document", "words", "constituents", "frames"],
        ),
        (["out.conll05.gz"], ["words", "constituents", "frames"]),
        (["out.conllu"], ["id", "document", "text", "words", "heads"]),
        (["out.props"], []),
    ],
    ids=["conll2012", "propbank", "conll2005", "conllu", "props"],
)
def test_ewt_is_written_in_each_format_and_read_back_unchanged(dev, options, keys):
    path, records = dev
    run(path, "--output", *options)
    back = list(read_records(options[0]))
    assert only(back, keys) == only(records, keys)
    assert "heads" in keys or labels(back) == labels(records)


def test_allennlps_format_keeps_ewts_verbs_and_counts_the_rest(dev, caplog):
    records = list(read_records(path := dev[0]))
    run(path, "--output", "out.jsonl", "--format", "allennlp")
    back, others = list(read_records("out.jsonl")), 0
    assert only(back, ["words"]) == only(records, ["words"])
    for record, read in zip(records, back, strict=True):
        verbs = [frame for frame in record["frames"] if frame.get("pos") not in ("NOUN", "ADJ")]
        others += len(record["frames"]) - len(verbs)
        for verb, frame in zip(verbs, read["frames"], strict=True):
            assert frame["predicate"] == verb["predicate"]
            if not any(span["role"] == "ARGM-PRR" for span in verb["spans"]):
                assert frame["spans"] == verb["spans"]
    assert f"Left out {others} noun(s)" in caplog.text


def test_several_sources_go_into_one_file_in_order(caplog):
    caplog.set_level("INFO")
    run("a.conll05", "a.gold_conll", "--output", "new/out.jsonl.gz")
    assert only(read_records("new/out.jsonl.gz")) == RECORDS * 2
    assert caplog.messages[-1].startswith("Wrote 6 sentence(s) with 6 predicate(s)")


def test_a_file_that_is_read_beside_the_named_one_is_an_input_too(tmp_path):
    (tmp_path / "a.words").write_text(cut(PASTED, slice(1)), encoding="utf-8")
    with pytest.raises(InputError, match="also an input"):
        run("a.words", "--output", "a.props")


def test_gold_frames_make_a_table(tmp_path):
    run("a.jsonl", "--output", "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    found = [(row["sense"], row["A0"], row["A1"]) for row in rows]
    assert found == [
        ("hope.01", "Zoë", "to sell vans"),
        ("sell.01", "Zoë", "vans"),
        ("go.02", "", "# 5"),
    ]


def test_ewts_props_have_the_lemmas_that_the_official_scorer_was_given(dev, shared, tmp_path):
    run(dev[0], "--output", "out.props")
    ours, official = tmp_path / "out.props", shared / "scoring" / "ewt-dev.gold.props"
    assert cut(ours.read_text("utf-8"), slice(1)) == cut(official.read_text("utf-8"), slice(1))


def test_a_dash_is_standard_output(capsys):
    run("a.jsonl", "--output", "-")
    assert capsys.readouterr().out == FILES["a.jsonl"]


def test_heads_come_from_a_conllu_file():
    run("a.jsonl", "--heads_from", "a.conllu", "--output", "out.jsonl")
    expected = [record | {"heads": heads} for record, heads in zip(RECORDS, HEADS, strict=True)]
    converted = list(read_records("out.jsonl"))
    relations = [record.pop("relations") for record in converted]
    assert converted == expected and relations[1] == ["root", "punct"]


def test_heads_come_from_a_saved_model_and_the_labels_stay(saved_model):
    run("a.jsonl", "--heads_from", saved_model, "--output", "out.jsonl")
    converted = list(read_records("out.jsonl"))
    assert [record["frames"] for record in converted] == [record["frames"] for record in RECORDS]
    assert [record["heads"].count(0) for record in converted] == [1] * len(RECORDS)


def test_a_parsers_trees_can_be_turned(tmp_path):
    (tmp_path / "b.jsonl").write_text('{"words": ["at", "home"]}')
    (tmp_path / "b.conllu").write_text("1 at _ ADP _ _ 2 case _ _\n2 home _ NOUN _ _ 0 root _ _")
    run("b.jsonl", "--heads_from", "b.conllu", "--trees", "thesis", "--output", "out.jsonl")
    assert next(read_records("out.jsonl"))["heads"] == [0, 1]


@pytest.mark.parametrize(
    ("parses", "message"),
    [
        (CONLLU.replace("Oh", "Ah"), "line 12: word 1 is 'Ah', but at a.jsonl, line 2 it is 'Oh'"),
        (CONLLU.replace("2 ! _ PUNCT _ _ 1 punct _ _\n", ""), "line 12: word 2 is missing"),
        (CONLLU.partition("# newpar")[0], "a.jsonl, line 3: b.conllu ends before"),
        (CONLLU * 2, "b.conllu, line 24: this sentence comes after"),
    ],
    ids=["other word", "fewer words", "fewer sentences", "more sentences"],
)
def test_parses_of_other_words_are_refused_and_nothing_is_written(tmp_path, parses, message):
    (tmp_path / "b.conllu").write_text(parses, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        run("a.jsonl", "--heads_from", "b.conllu", "--output", "out.jsonl")
    assert list(tmp_path.glob("*out*")) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.jsonl --output out.ods", "does not say which format"),
        ("a.jsonl --output ./a.jsonl", "also an input"),
        ("a.jsonl --heads_from a.conllu --output a.conllu", "also an input"),
        (". --output new.jsonl", "would be read"),
        ("a.jsonl --trees thesis --output out.jsonl", "cannot turn the heads of records"),
        ("a.conllu --output out.props", "a.conllu, line 4: the sentence is unlabelled"),
        ("a.props --output out.conllu", "a.props, line 1: the source has no words"),
        ("a.props --heads_from a.conllu --output out.jsonl", "has no words"),
        ("a.jsonl --heads_from a.conllu --output out.props", "holds no heads"),
        ("a.jsonl --heads_from gone.conllu --output out.jsonl", "no such file"),
    ],
)
def test_what_cannot_be_done_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        run(*arguments.split())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"words": ["New York", "b", "c"]}, "cannot be a cell"),
        ({"constituents": [[0, 2], [1, 3]]}, "crosses another"),
        ({"frames": [{"predicate": 0, "spans": [{"role": "a b", "start": 0, "end": 1}]}]}, "role"),
    ],
)
def test_columns_refuse_what_they_would_not_give_back(tmp_path, changes, message):
    (tmp_path / "b.jsonl").write_text(format_jsonl(RECORDS[2] | changes))
    with pytest.raises(InputError, match=rf"b\.jsonl, line 1: .*{message}"):
        run("b.jsonl", "--output", "out.gold_conll")
