"""The benchmark of entities shows a model no answers, and prints the scorers' figures."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import sgsrl
from sgsrl.data.corpora.public import read_public


def test_a_model_that_knows_the_answers_gets_full_marks(shared, monkeypatch, capsys):
    corpora = (read_public(f"{name}:dev", shared) for name in ("gum", "gap"))

    def label(records):
        keys = {key for record in records for key in record}
        assert keys == {"words", "document", "paragraph_start", "frames"}
        return next(corpora)

    monkeypatch.setattr(sgsrl, "load", lambda _: SimpleNamespace(label=label))
    monkeypatch.setattr("sys.argv", ["entities.py", "oracle", "--data_dir", str(shared)])
    runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "entities.py")["main"]()
    figures = [line.split(" | ")[1] for line in capsys.readouterr().out.splitlines()[2:]]
    # Gold mentions have no `name`, so no pronoun is given one.
    assert figures == ["100.0 |", "100.0; 1.00 |", "0.0%, 0.0% |"]
