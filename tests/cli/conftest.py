import io
import sys

import pytest

from sgsrl.cli.main import main


@pytest.fixture
def predict(saved_model, capsys, monkeypatch):
    """Run `sgsrl predict` in this process, and give what it printed."""
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()  # The command's own way works only before transformers is imported.

    def predict(*arguments, model=saved_model, stdin="", status=0):
        stream = io.BufferedReader(io.BytesIO(stdin.encode()))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
        capsys.readouterr()
        returned = main(["predict", str(model), *map(str, arguments), "--device", "cpu"])
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return predict
