"""The code blocks of docs/adapting.md, as written, with a tiny export as the ready model."""

import re
import shlex
import textwrap

from runs import ROOT, results, starter
from sgsrl import run_srl
from sgsrl.cli.main import main
from sgsrl.data.sources import read_records

BLOCK = re.compile(r"^ *```(sh|python)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


def test_every_step_of_the_how_to_works(int8_export, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("models", "sample"):
        (tmp_path / name).mkdir()
    (tmp_path / "models" / "english").symlink_to(int8_export)
    sentences = [" ".join(record["words"][:4]) + " now." for record in starter("train", 10)]
    for name, part in {"sample/a": [0, 1, 2], "sample/b": [3, 4], "sample/c": [5, 6]}.items():
        (tmp_path / f"{name}.txt").write_text("\n\n".join(sentences[n] for n in part))
    (tmp_path / "raw.txt").write_text("\n\n".join(sentences[7:]))

    page = (ROOT / "docs" / "adapting.md").read_text(encoding="utf-8")
    for language, block in BLOCK.findall(page):
        if language == "python":
            exec(textwrap.dedent(block), {})
            continue
        match shlex.split(block.replace("\\\n", "")):
            case ["sgsrl", *words]:
                assert main(words) == 0
            case ["accelerate", "launch", "run_srl.py", *words]:
                assert run_srl.main([*words, "--num_train_epochs", "1", "--use_cpu"]) == 0
            case other:
                raise AssertionError(f"not a command of sgsrl's: {other}")

    train, dev = ({r["document"] for r in read_records(f"{n}.jsonl")} for n in ("train", "dev"))
    assert (len(train), len(dev), train & dev) == (2, 1, set())
    assert results(tmp_path / "outputs" / "adapted")["eval_f1"] > 0
    assert "adapted" in (tmp_path / "report.html").read_text(encoding="utf-8")
