"""The how-to in docs/tables.md, run as it is written."""

import re
import shlex
from pathlib import Path

import pytest

from sgsrl.cli.main import main

PAGE = (Path(__file__).parents[1] / "docs" / "tables.md").read_text(encoding="utf-8")


def follow(model):
    """Run the page's blocks in the working directory, and give the names that its Python sets."""
    names = {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE):
        code = code.replace("models/english", model.as_posix())
        if language == "csv":
            Path("news.csv").write_text(code, encoding="utf-8")
        elif language == "sh":
            assert main(shlex.split(code)[1:]) == 0
        else:
            exec(code, names)
    return names


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_command_and_python_give_one_table(saved_model):
    names = follow(saved_model)
    assert names["frames"].id.unique().tolist() == ["001", "002", "003", "004"]
    assert list(names["frames"]) == ["id", "date", *names["table"]]


def test_the_english_model_finds_who_did_what(ready_model):
    commonest = follow(ready_model)["commonest"].to_dict()
    assert commonest == {("council", "approve"): 2, ("union", "reject"): 1}
