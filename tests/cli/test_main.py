"""Choosing a subcommand, and how the command ends."""

import ast
import logging
import os
import subprocess
import sys
from pathlib import Path

import pytest

import sgsrl
from scoring_cases import record, write_jsonl
from sgsrl.cli import score
from sgsrl.cli.main import COMMANDS, main
from sgsrl.core.errors import InputError


def run_python(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([sys.executable, *arguments], encoding="utf-8", **options)


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"sgsrl {sgsrl.__version__}\n"


@pytest.mark.parametrize("argv", [[], ["train"]])
def test_a_missing_or_unknown_command_gets_the_usage(argv, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(argv)
    assert capsys.readouterr().err.startswith("usage: sgsrl")


def test_each_help_line_is_its_modules_first_line():
    paths = [path for path in Path(score.__file__).parent.glob("*.py") if path.stem in COMMANDS]
    lines = {
        path.stem: ast.get_docstring(ast.parse(path.read_bytes())).splitlines()[0] for path in paths
    }
    assert lines == {name: COMMANDS[name] for name in lines}


@pytest.mark.parametrize("command", ["--help", "score"])
def test_help_and_score_import_nothing_heavy(command, tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", [record("B-A0 B-V")])
    done = run_python("-X", "importtime", "-m", "sgsrl", command, gold, gold)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "sgsrl.cli.main" in imported
    assert not imported & {"torch", "transformers", "datasets", "numpy", "seqeval", "jinja2"}


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (InputError("a, line 2: bad"), 1, "sgsrl: error: a, line 2: bad\n"),
        (PermissionError(13, "Permission denied", "a"), 1, "sgsrl: error: a: Permission denied\n"),
        (OSError("no model"), 1, "sgsrl: error: no model\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_an_error_ends_in_one_message(error, status, message, monkeypatch, capsys):
    def fail(args):
        raise error

    monkeypatch.setattr(score, "run", fail)
    assert main(["score", "a", "b"]) == status
    assert capsys.readouterr() == ("", message)


def test_notes_go_to_standard_error_once(monkeypatch, capsys):
    monkeypatch.setattr(score, "run", lambda args: logging.getLogger("sgsrl.data").info("a note"))
    for _ in range(2):
        assert main(["score", "a", "b"]) == 0
        assert capsys.readouterr() == ("", "a note\n")


def test_a_closed_pipe_ends_quietly(tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", [record("B-A0 B-V")])
    reader, writer = os.pipe()
    os.close(reader)
    done = run_python("-m", "sgsrl", "score", gold, gold, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_output_is_utf8_in_any_locale(tmp_path):
    gold = write_jsonl(tmp_path / "gold.jsonl", [record("B-施事 B-V")])
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "施事" in run_python("-m", "sgsrl", "score", gold, gold, env=environment).stdout
