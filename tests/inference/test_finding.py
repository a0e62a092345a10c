"""The ready model is in the package, and goes by its name wherever a model does."""

import json
import shutil
import socket

import pytest

import sgsrl
from runs import flags, results, starter, write_records
from sgsrl import run_srl
from sgsrl.cli.main import main
from sgsrl.inference.finding import fetch_model

TEXT = "Ravi sold the van."


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """Work outside the checkout, where a name that went to the Hub would fail the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: pytest.fail(f"asked {host}"))
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").write_text(TEXT)


def senses(printed):
    return [frame["sense"] for line in printed.splitlines() for frame in json.loads(line)["frames"]]


def test_it_is_the_default_and_a_folder_of_its_name_wins(ready_model, saved_model):
    expected = sgsrl.load(ready_model)(TEXT)
    assert sgsrl.load()(TEXT) == sgsrl.load("english")(TEXT) == expected
    shutil.copytree(saved_model, "english")
    assert sgsrl.load("english")(TEXT) == sgsrl.load(saved_model)(TEXT) != expected
    assert sgsrl.load()(TEXT) == expected


@pytest.mark.parametrize(
    ("words", "count"),
    [("notes/a.txt", 1), ("notes", 1), ("english notes", 1), ("notes/a.txt notes", 2)],
)
def test_predict_needs_no_model(words, count, capsys):
    assert main(["predict", *words.split()]) == 0
    assert senses(capsys.readouterr().out) == ["sell.01"] * count


def test_a_missing_file_is_not_looked_for_on_the_hub(capsys):
    assert main(["predict", "notes/b.txt"]) == 1
    assert "no such file" in capsys.readouterr().err


def test_a_model_that_has_lost_a_file_is_not_taken_for_input(saved_model, capsys):
    shutil.copytree(saved_model, "mine", ignore=shutil.ignore_patterns("config.json"))
    assert main(["predict", "mine", "notes"]) == 1
    assert "holds no model" in capsys.readouterr().err


def test_convert_parses_with_it(tmp_path, capsys):
    write_records(tmp_path / "a.jsonl", [{"words": ["Mia", "left"]}])
    assert main(["convert", "a.jsonl", "--heads_from", "english", "--output", "-"]) == 0
    assert json.loads(capsys.readouterr().out)["heads"] == [2, 0]


def test_the_spacy_component_needs_no_config():
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("sgsrl")
    assert [frame["sense"] for frame in nlp(TEXT)._.frames] == ["sell.01"]


def test_a_run_goes_on_from_it(tmp_path):
    corpus = write_records(tmp_path / "a.jsonl", starter("train", 4))
    settings = {"train_file": corpus, "validation_file": corpus, "save_strategy": "no"}
    assert run_srl.main(flags(model_name_or_path="english", max_steps=1, **settings)) == 0
    assert results(tmp_path / "outputs/model")["eval_f1"] > 0.5
    card = (tmp_path / "outputs/model/README.md").read_text()
    assert "--model_name_or_path english" in card and "base_model: english" not in card


def test_the_large_model_is_small_and_names_a_pinned_encoder():
    folder, config = fetch_model("english-large")
    assert config["encoder_name"] == "FacebookAI/roberta-large"
    assert len(config["encoder_revision"]) == 40
    assert sum(file.stat().st_size for file in folder.glob("*.*")) < 40e6
