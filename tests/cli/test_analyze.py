"""`sgsrl analyze`, from files to the report and its figures."""

import json
from pathlib import Path

import pytest

from scoring_cases import record, write_jsonl
from sgsrl.cli.main import main


@pytest.fixture
def gold(tmp_path):
    return write_jsonl(tmp_path / "gold.jsonl", [record("B-A0 B-V B-A1", heads=[2, 0, 2])])


def test_the_report_and_the_json_hold_the_same_figures(gold, tmp_path, capsys):
    first = write_jsonl(tmp_path / "none" / "dev.jsonl", [record("B-A0 B-V O")])
    second = write_jsonl(tmp_path / "path" / "dev.jsonl", [record("B-A0 B-V B-A1")])
    report = tmp_path / "report.html"
    assert main(["analyze", gold, first, second, "--output", str(report), "--json"]) == 0
    figures, page = json.loads(capsys.readouterr().out), report.read_text(encoding="utf-8")
    scores = {name: system["f1"] for name, system in figures["systems"].items()}
    assert scores == {"none/dev.jsonl": 2 / 3, "path/dev.jsonl": 1}
    assert figures["comparisons"][0]["f1_difference"]["value"] == pytest.approx(1 / 3)
    assert "66.67" in page
    assert "+33.33" in page
    assert tmp_path.name not in page


def test_a_file_given_twice_is_two_systems(gold, capsys):
    assert main(["analyze", gold, gold, gold, "--json", "--resamples", "5"]) == 0
    assert list(json.loads(capsys.readouterr().out)["systems"]) == [
        "gold.jsonl (1)",
        "gold.jsonl (2)",
    ]


def test_files_that_do_not_line_up_leave_no_report(gold, tmp_path, capsys):
    short = write_jsonl(tmp_path / "short.jsonl", [record("B-A0 B-V")])
    assert main(["analyze", gold, gold, short, "--output", str(tmp_path / "report.html")]) == 1
    assert "short.jsonl, line 1 do not line up" in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"gold.jsonl", "short.jsonl"}


@pytest.mark.parametrize("in_folder", [False, True])
def test_the_report_never_replaces_an_input(gold, tmp_path, capsys, in_folder):
    before = Path(gold).read_bytes()
    source = str(tmp_path) if in_folder else gold
    assert main(["analyze", source, source, "--output", gold]) == 1
    assert "write it elsewhere" in capsys.readouterr().err
    assert Path(gold).read_bytes() == before
    assert main(["analyze", source, source, "--output", str(tmp_path / "report.html")]) == 0


@pytest.mark.parametrize(
    ("flags", "message"), [([], "--output"), (["--json", "--resamples", "0"], "at least one")]
)
def test_flags_that_give_no_result_are_refused(flags, message, gold, capsys):
    assert main(["analyze", gold, gold, *flags]) == 1
    assert message in capsys.readouterr().err
