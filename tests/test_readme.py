"""The README's code blocks, run as they are written. `.ci/plain-install` runs its installation."""

import io
import re
import shlex
import sys
from pathlib import Path

import pytest

from sgsrl.cli.main import main
from sgsrl.training.settings.recipes import parse_arguments

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.DOTALL | re.MULTILINE)


def commands(start):
    steps = (step.strip() for block in blocks("sh") for step in re.split("&&|\n", block))
    matching = [step for step in steps if start in step]
    assert matching
    return matching


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """Run `sgsrl`, perhaps after `echo ... |`, in a folder that has the README's files."""
    (tmp_path / "models").symlink_to(ROOT / "models")
    (tmp_path / "news.csv").write_text("id,body\n1,Mia left.\n")
    monkeypatch.chdir(tmp_path)

    def run(command):
        *piped, words = (shlex.split(part, comments=True) for part in command.split(" | "))
        text = piped[0][1] if piped else ""
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(text.encode())))
        )
        with monkeypatch.context() as patch:
            patch.setenv("NO_COLOR", "1")
            patch.setattr(sys.stdout, "isatty", lambda: True)
            assert main(words[1:]) == 0
        return capsys.readouterr().out

    return run


def test_the_example_is_the_ready_models_own_output(shell):
    (example,) = blocks("console")
    command, shown = example.removeprefix("$ ").split("\n", 1)
    assert shell(command).strip() == shown.strip()


def test_the_commands_label(shell):
    printed = "".join(map(shell, commands("sgsrl predict")))
    assert "sell.01" in printed
    assert "leave" in Path("frames.csv").read_text()


def test_the_python_gives_frames(shell):
    names = {}
    for block in blocks("python"):
        exec(block, names)
        assert names.pop("records")[0]["frames"][0]["lemma"] == "sell"


def test_the_python_prints_what_is_shown(capsys):
    exec(blocks("python")[0], {})
    assert capsys.readouterr().out == blocks("text")[0]


def test_the_training_commands_are_accepted():
    for command in commands("accelerate launch run_srl.py"):
        assert parse_arguments(shlex.split(command, comments=True)[3:]).training.do_train


def test_every_link_between_the_pages_leads_somewhere():
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
            name, _, anchor = target.partition("#")
            path = page.parent / name if name else page
            assert path.exists(), f"{page.name}: {target}"
            if anchor:
                titles = re.findall("^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
                anchors = [
                    re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles
                ]
                assert anchor in anchors, f"{page.name}: {target}"
