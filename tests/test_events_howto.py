"""docs/events.md and docs/tables.md, run as they are written."""

import re
import shlex
from pathlib import Path

from sgsrl.cli.main import main

DOCS = Path(__file__).parents[1] / "docs"


def test_the_pages_count_what_happened_and_show_real_output(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pages, names = (
        "".join((DOCS / name).read_text("utf-8") for name in ("events.md", "tables.md")),
        {},
    )
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", pages, re.DOTALL | re.MULTILINE):
        if language == "csv":
            Path("news.csv").write_text(code, encoding="utf-8")
        elif language == "sh":
            assert not any(main(shlex.split(line)[1:]) for line in code.splitlines())
        elif language == "console":
            command, shown = code.split("\n", 1)
            assert main(shlex.split(command)[2:]) == 0 and capsys.readouterr().out == shown
        elif language == "python":
            exec(code, names)
    commonest = names["commonest"].to_dict()
    assert commonest["city council", "approve"] == 2
    assert not {"raise", "resign"} & {action for _, action in commonest}
    written = list(names["pd"].read_csv("frames.csv"))
    assert written == ["id", "date", *names["table"], "table", "row"]
